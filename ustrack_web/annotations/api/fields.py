"""The shapes that several endpoints share."""

import math
from typing import Annotated, Any

import msgspec
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from trackers.tracks.marks import Mark

MOST_MARKS = 20_000
MARKS_SCHEMA = {"type": "array", "items": msgspec.json.schema(Mark)["$defs"]["Mark"]}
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


@extend_schema_field(MARKS_SCHEMA)
class MarksField(serializers.Field[Any, Any, Any, Any]):
    """Checked by msgspec: a nested serializer would take longer over one save than all the rest of it."""

    def to_internal_value(self, data: Any) -> list[Mark]:
        try:
            marks = msgspec.convert(
                data, Annotated[list[Mark], msgspec.Meta(min_length=1, max_length=MOST_MARKS)]
            )
        except msgspec.ValidationError as error:
            raise serializers.ValidationError(str(error)) from None
        return [
            mark | {"origin": "none" if mark["label"] == "unlabelled" else mark.get("origin", "drawn")}
            for mark in marks
        ]

    def to_representation(self, value: list[Mark]) -> list[Mark]:
        return value


class SourceSerializer(serializers.Serializer[Any]):
    """Frames `first` to `last` of one track, or of the mean of several."""

    first = serializers.IntegerField(min_value=0)
    last = serializers.IntegerField(min_value=0)
    tracks = serializers.ListField(child=serializers.IntegerField(), allow_empty=False, max_length=50)
    revisions = serializers.ListField(child=serializers.IntegerField(), help_text="Of each of the tracks.")
