"""The shapes that several endpoints share."""

import math
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from trackers.tracks.marks import LABELS, ORIGINS

TARGET_IN_PATH = OpenApiParameter("target", int, "path", description="The target's id.")


def validated(kind: type[serializers.Serializer[Any]], request: Request) -> Any:
    serializer = kind(data=request.data, context={"request": request})
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


class FiniteField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


def box_field(**options: Any) -> serializers.ListField:
    help_text = "x, y, w, h in pixels, from the top-left corner of the frame."
    return serializers.ListField(
        child=FiniteField(), min_length=4, max_length=4, help_text=help_text, **options
    )


class MarkSerializer(serializers.Serializer[Any]):
    """What a track says about one frame."""

    frame = serializers.IntegerField(help_text="Counted from 0.")
    label = serializers.ChoiceField(LABELS)  # type: ignore[assignment]
    origin = serializers.ChoiceField(ORIGINS, default="drawn")
    box = box_field(required=False)
    assisted_by = serializers.ListField(
        child=serializers.CharField(max_length=100), max_length=20, required=False
    )
    doubt = FiniteField(min_value=0, max_value=1, required=False, help_text="How unsure the assist is.")
    provisional = serializers.BooleanField(
        required=False, help_text="The editor is to fill this frame again."
    )
    ends_absence = serializers.BooleanField(required=False)

    def validate(self, mark: dict[str, Any]) -> dict[str, Any]:
        return {**mark, "origin": "none"} if mark["label"] == "unlabelled" else mark


class SourceSerializer(serializers.Serializer[Any]):
    """Frames `first` to `last` of one track, or of the mean of several."""

    first = serializers.IntegerField(min_value=0)
    last = serializers.IntegerField(min_value=0)
    tracks = serializers.ListField(child=serializers.IntegerField(), allow_empty=False, max_length=50)
    revisions = serializers.ListField(child=serializers.IntegerField(), help_text="Of each of the tracks.")


@extend_schema_field(MarkSerializer(many=True))
class StoredMarks(serializers.ReadOnlyField):
    """Sent as they are: they were checked on the way in, and a serializer takes long over 10,000."""
