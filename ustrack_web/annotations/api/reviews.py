import math
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.tracks.consensus import agreement
from trackers.tracks.marks import marks_of
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS, User
from ustrack_web.annotations import review
from ustrack_web.annotations.access import reviewable_targets
from ustrack_web.annotations.api.fields import TARGET_IN_PATH, MarksField, SourceSerializer, validated
from ustrack_web.annotations.api.references import ReferenceSerializer
from ustrack_web.annotations.api.tracks import TrackMarksSerializer
from ustrack_web.studies.models import Target


class ReviewedTrackSerializer(TrackMarksSerializer):
    name = serializers.CharField(source="annotator.username")

    class Meta(TrackMarksSerializer.Meta):
        fields = [*TrackMarksSerializer.Meta.fields, "name"]


class ReviewSerializer(serializers.Serializer[Any]):
    tracks = ReviewedTrackSerializer(many=True)
    agreement = serializers.ListField(
        child=serializers.FloatField(allow_null=True),
        help_text="For each frame, the least overlap of any two tracks; null unless two are labelled.",
    )


class ChoiceSerializer(serializers.Serializer[Any]):
    sources = serializers.ListField(
        child=SourceSerializer(), max_length=1000, help_text="Where they overlap, the later one wins."
    )


class PreviewSerializer(serializers.Serializer[Any]):
    marks = MarksField(read_only=True)


def review_data(reviewer: User, target: Target) -> dict[str, Any]:
    tracks = list(review.tracks_to_review(reviewer, target))
    overlaps = agreement([track.track for track in tracks]).tolist() if tracks else []
    known = [None if math.isnan(overlap) else round(overlap, 4) for overlap in overlaps]
    return ReviewSerializer({"tracks": tracks, "agreement": known}).data


@extend_schema(parameters=[TARGET_IN_PATH])
class Reviews(viewsets.GenericViewSet[Target]):
    """A target's tracks side by side, and references made from them."""

    queryset = Target.objects.none()
    serializer_class = ReviewSerializer
    lookup_url_kwarg = "target"
    readers = writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Target]:
        return reviewable_targets(user_of(self.request)).select_related("scan")

    def retrieve(self, request: Request, target: str) -> Response:
        return Response(review_data(user_of(request), self.get_object()))

    @extend_schema(request=ChoiceSerializer, responses=PreviewSerializer)
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, target: str) -> Response:
        """What approving these sources would make. Nothing is stored."""
        choice = validated(ChoiceSerializer, request)
        track, _ = review.combine(user_of(request), self.get_object(), **choice)
        return Response({"marks": marks_of(track)})

    @extend_schema(request=ChoiceSerializer, responses={201: ReferenceSerializer})
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, target: str) -> Response:
        choice = validated(ChoiceSerializer, request)
        reference = review.approve_review(user_of(request), self.get_object(), **choice)
        return Response(ReferenceSerializer(reference).data, status=201)
