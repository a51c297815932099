from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.report.selection import FEWEST_TOGETHER, Filters
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import EVERYONE
from ustrack_web.leaderboards.filters import FilterSerializer, benchmark_for
from ustrack_web.leaderboards.models import Snapshot
from ustrack_web.leaderboards.snapshots import content_for, freeze, visible_snapshots


class SnapshotSerializer(serializers.ModelSerializer[Snapshot]):
    id = serializers.CharField(source="key", read_only=True)
    link = serializers.SerializerMethodField()
    created_by = serializers.CharField(read_only=True)

    class Meta:
        model = Snapshot
        fields = ["id", "link", "title", "benchmark", "publishable", "published", "created_by", "created_at"]
        read_only_fields = ["title", "benchmark", "publishable"]

    def get_link(self, snapshot: Snapshot) -> str:
        return reverse("snapshot", args=[snapshot.key])

    def validate_published(self, published: bool) -> bool:
        if published and isinstance(self.instance, Snapshot) and not self.instance.publishable:
            raise serializers.ValidationError(
                f"This snapshot could single out a patient. Take one of {FEWEST_TOGETHER} or more patients, "
                "and filter hidden ones by structure alone."
            )
        return published


class FrozenSerializer(SnapshotSerializer):
    content = serializers.SerializerMethodField(help_text="As much of its views as you may see, or null.")

    class Meta(SnapshotSerializer.Meta):
        fields = [*SnapshotSerializer.Meta.fields, "content"]

    def get_content(self, snapshot: Snapshot) -> dict[str, Any] | None:
        content = content_for(user_of(self.context["request"]), snapshot)
        return dict(content) if content else None


class NewSnapshotSerializer(FilterSerializer):
    benchmark = serializers.IntegerField()
    title = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Default: its name."
    )


class Snapshots(mixins.UpdateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Snapshot]):
    """Frozen leaderboards. Any member takes one; only an administrator publishes or deletes one."""

    queryset = Snapshot.objects.none()
    lookup_field = "key"
    parents = {"benchmark": "benchmark"}
    writers = EVERYONE

    def get_queryset(self) -> QuerySet[Snapshot]:
        return visible_snapshots(user_of(self.request))

    def get_serializer_class(self) -> type[SnapshotSerializer]:
        return FrozenSerializer if self.action == "retrieve" else SnapshotSerializer

    def check_object_permissions(self, request: Request, obj: Snapshot) -> None:
        if request.method not in SAFE_METHODS and not user_of(request).administers:
            raise PermissionDenied("Only an administrator can publish or delete a snapshot.")

    @extend_schema(request=NewSnapshotSerializer, responses={201: SnapshotSerializer})
    def create(self, request: Request) -> Response:
        given = NewSnapshotSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        filters = dict(given.validated_data)
        benchmark, title = benchmark_for(request, filters.pop("benchmark")), filters.pop("title")
        snapshot = freeze(user_of(request), benchmark, title, Filters(**filters))
        return Response(SnapshotSerializer(snapshot).data, status=201)
