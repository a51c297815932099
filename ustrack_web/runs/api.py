from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import RESEARCHERS
from ustrack_web.jobs import services as jobs
from ustrack_web.runs import access, entries, serializers
from ustrack_web.runs.benchmarks import add_new_targets
from ustrack_web.runs.models import Benchmark, Entry, Result, Run
from ustrack_web.runs.result_files import enter_results
from ustrack_web.runs.submitting import received

command = extend_schema(request=None, responses={204: None})


class OwnerChanges(viewsets.GenericViewSet[Any]):
    """Everyone who can see it may read it; its owner and administrators may change it."""

    writers = RESEARCHERS

    def check_object_permissions(self, request: Request, obj: Benchmark | Entry) -> None:
        if request.method not in SAFE_METHODS:
            access.require_owner(user_of(request), obj)


class Benchmarks(
    OwnerChanges, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Benchmark]
):
    """Sets of targets. A new one takes every approved target of its studies and structures you can see."""

    queryset = Benchmark.objects.none()
    serializer_class = serializers.BenchmarkSerializer

    def get_queryset(self) -> QuerySet[Benchmark]:
        return access.visible_benchmarks(user_of(self.request)).prefetch_related("studies", "structures")

    @transaction.atomic
    def perform_destroy(self, instance: Benchmark) -> None:
        for entry in instance.entries.all():
            entries.withdraw(entry)
        instance.delete()

    @command
    @action(detail=True, methods=["post"], url_path="add-new-targets")
    def add_new_targets(self, request: Request, pk: str) -> Response:
        """Take in the targets approved since, and run the entered trackers on them."""
        add_new_targets(self.get_object(), user_of(request))
        return Response(status=204)

    @extend_schema(request=serializers.ResultFilesSerializer, responses={201: serializers.EntrySerializer})
    @action(detail=True, methods=["post"], url_path="result-files", parser_classes=[MultiPartParser])
    def result_files(self, request: Request, pk: str) -> Response:
        """Enter boxes that were made elsewhere: a SEQUENCE.txt for each open target, loose or zipped."""
        # Anyone who may enter a tracker may do this, not only the benchmark's owner.
        benchmark = generics.get_object_or_404(self.get_queryset(), pk=pk)
        given = serializers.ResultFilesSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        with received(given.validated_data["named_files"]) as path:
            entry = enter_results(benchmark, user_of(request), given.validated_data["name"], path)
        return Response(serializers.EntrySerializer(entry).data, status=201)


class Entries(OwnerChanges, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Entry]):
    """Trackers entered in benchmarks."""

    queryset = Entry.objects.none()
    serializer_class = serializers.EntrySerializer
    parents = {"benchmark": "benchmark"}

    def get_queryset(self) -> QuerySet[Entry]:
        return access.visible_entries(user_of(self.request)).select_related("configuration__version")

    @extend_schema(
        request=serializers.NewEntriesSerializer,
        responses={201: serializers.EntrySerializer(many=True)},
        filters=False,
    )
    def create(self, request: Request) -> Response:
        """Run trackers on a benchmark. Runs that were finished before are reused."""
        given = serializers.NewEntriesSerializer(data=request.data, context={"request": request})
        given.is_valid(raise_exception=True)
        made = serializers.EntrySerializer(given.save(), many=True)
        return Response({"count": len(made.data), "results": made.data}, status=201)

    def perform_destroy(self, instance: Entry) -> None:
        entries.withdraw(instance)

    @command
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop its unfinished runs."""
        jobs.cancel(entries.runs_of(self.get_object()))
        return Response(status=204)

    @command
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Start its failed and cancelled runs again."""
        entries.resume(self.get_object(), user_of(request))
        return Response(status=204)

    @extend_schema(responses=serializers.RunSerializer(many=True), filters=False)
    @action(detail=True)
    def runs(self, request: Request, pk: str) -> Response:
        """Its runs, except those on patients who are hidden from you."""
        runs = entries.runs_of(self.get_object()) & access.visible_runs(user_of(request))
        page = self.paginate_queryset(runs.select_related("configuration"))
        return self.get_paginated_response(serializers.RunSerializer(page, many=True).data)


class Runs(viewsets.ReadOnlyModelViewSet[Run]):
    """One tracker version, its parameters and a seed, on one target."""

    queryset = Run.objects.none()
    serializer_class = serializers.RunSerializer
    parents = {"target": "target"}

    def get_queryset(self) -> QuerySet[Run]:
        return access.visible_runs(user_of(self.request)).select_related("configuration")

    @extend_schema(responses=serializers.ResultSerializer)
    @action(detail=True)
    def result(self, request: Request, pk: str) -> Response:
        """What the tracker answered, frame by frame, and its log."""
        return Response(serializers.ResultSerializer(get_object_or_404(Result, run=self.get_object())).data)
