from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS
from ustrack_web.annotations import tracks
from ustrack_web.annotations.access import visible_tracks
from ustrack_web.annotations.api.fields import TARGET_IN_PATH, MarksField, validated
from ustrack_web.annotations.api.references import ReferenceSerializer
from ustrack_web.annotations.models import ExpertTrack, Revision
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target


class TrackSerializer(serializers.ModelSerializer[ExpertTrack]):
    class Meta:
        model = ExpertTrack
        fields = ["id", "target", "annotator", "assigned", "format", "revision", "finished_at"]


class TrackMarksSerializer(TrackSerializer):
    marks = MarksField(read_only=True)

    class Meta:
        model = ExpertTrack
        fields = [*TrackSerializer.Meta.fields, "marks"]


class SeenRevisionSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(
        min_value=0, max_value=2**31 - 2, help_text="The revision that you saw. If it is not the latest: 409."
    )


class ChangesSerializer(SeenRevisionSerializer):
    changes = MarksField()


class SavedSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(help_text="The track's latest.")


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    class Meta:
        model = Revision
        fields = ["number", "summary", "created_at"]


class EarlierTrackSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    marks = MarksField(read_only=True)


class Tracks(viewsets.ReadOnlyModelViewSet[ExpertTrack]):
    """Your tracks, and those that you may review. Change your own at `/api/my-tracks/`."""

    queryset = ExpertTrack.objects.none()
    parents = {"study": "target__scan__patient__study", "target": "target"}
    readers = ANNOTATORS

    def get_queryset(self) -> QuerySet[ExpertTrack]:
        return visible_tracks(user_of(self.request))

    def get_serializer_class(self) -> type[TrackSerializer]:
        return TrackSerializer if self.action == "list" else TrackMarksSerializer


@extend_schema(
    parameters=[TARGET_IN_PATH, OpenApiParameter("annotator", int, description="Refuse unless this is you.")]
)
class MyTracks(viewsets.GenericViewSet[Any]):
    """Your track of a target. It is empty, at revision 0, until you save changes to it."""

    queryset = Target.objects.none()
    serializer_class = TrackMarksSerializer
    lookup_url_kwarg = "target"
    readers = writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Target]:
        user = user_of(self.request)
        # On a shared computer, somebody else may have signed in since the editor was opened.
        if self.request.query_params.get("annotator", str(user.pk)) != str(user.pk):
            raise exceptions.PermissionDenied("Somebody else is signed in now.")
        return visible_targets(user).select_related("scan")

    def own_track(self) -> ExpertTrack:
        return tracks.track_by(user_of(self.request), self.get_object())

    def own_revisions(self) -> QuerySet[Revision]:
        return Revision.objects.filter(
            track__target=self.get_object(), track__annotator=user_of(self.request)
        )

    def retrieve(self, request: Request, target: str) -> Response:
        return Response(TrackMarksSerializer(self.own_track()).data)

    @extend_schema(request=ChangesSerializer, responses=SavedSerializer)
    @action(detail=True, methods=["post"])
    def changes(self, request: Request, target: str) -> Response:
        """Replace the marks of some frames, as one new revision. Sending it twice does no harm."""
        track = tracks.save_changes(
            user_of(request), self.get_object(), **validated(ChangesSerializer, request)
        )
        return Response({"revision": track.revision})

    @extend_schema(responses=RevisionSerializer(many=True), operation_id="my_tracks_revisions_list")
    @action(detail=True)
    def revisions(self, request: Request, target: str) -> Response:
        """Every save, newest first."""
        revisions: QuerySet[Any] = self.own_revisions().defer("changes", "snapshot")
        return self.get_paginated_response(
            RevisionSerializer(self.paginate_queryset(revisions), many=True).data
        )

    @extend_schema(parameters=[OpenApiParameter("number", int, "path")], responses=EarlierTrackSerializer)
    @action(detail=True, url_path=r"revisions/(?P<number>[0-9]{1,9})")
    def revision(self, request: Request, target: str, number: str) -> Response:
        """The whole track as it was. To restore it, save its marks as changes."""
        revision = get_object_or_404(self.own_revisions().only("track", "number"), number=number)
        return Response({"revision": revision.number, "marks": revision.track.marks_at(revision.number)})

    @extend_schema(request=SeenRevisionSerializer, responses=TrackSerializer)
    @action(detail=True, methods=["post"])
    def finish(self, request: Request, target: str) -> Response:
        """Take the track off your work list, and let it be reviewed."""
        track = tracks.finish(
            user_of(request), self.get_object(), **validated(SeenRevisionSerializer, request)
        )
        return Response(TrackSerializer(track).data)

    @extend_schema(request=SeenRevisionSerializer, responses={201: ReferenceSerializer})
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, target: str) -> Response:
        """Finish the track, and make it the target's reference."""
        seen = validated(SeenRevisionSerializer, request)
        reference = tracks.approve_own(user_of(request), self.get_object(), **seen)
        return Response(ReferenceSerializer(reference).data, status=201)
