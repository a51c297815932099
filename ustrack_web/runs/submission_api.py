from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import ADMINISTRATORS, RESEARCHERS
from ustrack_web.runs.access import visible_benchmarks, visible_entries
from ustrack_web.runs.api import command
from ustrack_web.runs.serializers import FilesSerializer
from ustrack_web.runs.submitting import received, set_trust, submit
from ustrack_web.studies.serializers import Visible
from ustrack_web.submissions.access import visible_submissions
from ustrack_web.submissions.models import Submission
from ustrack_web.submissions.services import check_again


class FindingSerializer(serializers.Serializer[dict[str, Any]]):
    clip = serializers.CharField()
    error = serializers.CharField()
    advice = serializers.CharField()
    log = serializers.CharField()
    auc = serializers.FloatField()
    milliseconds = serializers.FloatField(allow_null=True)


class PlaceSerializer(serializers.Serializer[dict[str, int]]):
    id = serializers.IntegerField()
    benchmark = serializers.IntegerField()


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    tracker = serializers.CharField(source="version.tracker")
    version = serializers.CharField(source="version.digest")
    trained_on_deleted = serializers.BooleanField(source="version.trained_on_deleted")
    findings = FindingSerializer(many=True)
    entries = serializers.SerializerMethodField()

    class Meta:
        model = Submission
        fields = [
            *[
                "id",
                "tracker",
                "version",
                "owner",
                "created_at",
                "described",
                "trained_on_deleted",
                "trusted",
            ],
            *["status", "progress", "error", "rejected", "findings", "entries"],
        ]

    @extend_schema_field(PlaceSerializer(many=True))
    def get_entries(self, submission: Submission) -> list[Any]:
        entries = visible_entries(self.context["request"].user)
        return list(entries.filter(configuration__version=submission.version_id).values("id", "benchmark"))


class NewSubmissionSerializer(FilesSerializer):
    tracker = serializers.CharField(default="", allow_blank=True, help_text="Which one, if it holds several.")
    benchmarks = Visible(rows=visible_benchmarks, many=True, required=False)


class TrustSerializer(serializers.Serializer[dict[str, bool]]):
    trusted = serializers.BooleanField()


class Submissions(viewsets.ReadOnlyModelViewSet[Submission]):
    """Your tracker versions, with the outcome of their check. Administrators see everyone's."""

    queryset = Submission.objects.none()
    serializer_class = SubmissionSerializer
    parser_classes = [MultiPartParser, JSONParser]
    readers = writers = RESEARCHERS

    def get_queryset(self) -> QuerySet[Submission]:
        return visible_submissions(user_of(self.request))

    @extend_schema(
        request={"multipart/form-data": NewSubmissionSerializer}, responses={201: SubmissionSerializer}
    )
    def create(self, request: Request) -> Response:
        """Send a .py file, a zip file or a folder's files. It is checked, then run on `benchmarks`."""
        given = NewSubmissionSerializer(data=request.data, context={"request": request})
        given.is_valid(raise_exception=True)
        values = given.validated_data
        with received(values["named_files"]) as path:
            submission = submit(path, user_of(request), values["tracker"], values.get("benchmarks", []))
        return Response(self.get_serializer(submission).data, status=201)

    @command
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Repeat a check that failed."""
        check_again(self.get_object())
        return Response(status=204)

    @extend_schema(request={"application/json": TrustSerializer}, responses={204: None})
    @action(detail=True, methods=["post"])
    def trust(self, request: Request, pk: str) -> Response:
        """For administrators: let this version run unconfined on workers that cannot confine it."""
        require_role(request, ADMINISTRATORS)
        given = TrustSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        set_trust(self.get_object(), given.validated_data["trusted"])
        return Response(status=204)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def files(self, request: Request, pk: str) -> FileResponse:
        """Exactly the files that run, as a zip file."""
        submission = self.get_object()
        name = f"{submission.version.tracker}-{submission.version.digest}.zip"
        return FileResponse(default_storage.open(submission.archive), as_attachment=True, filename=name)
