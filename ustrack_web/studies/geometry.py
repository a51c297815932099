"""Masks and scales, as the API takes them."""

import math
from typing import Any

from rest_framework import serializers

from trackers.errors import InputError
from trackers.scans.ruler import scale_from_line
from trackers.scans.scan import MAX_SIDE

SCALE = ("mm_per_px_x", "mm_per_px_y")
LEAST_MM_PER_PX, MOST_MM_PER_PX = 0.001, 10
MOST_SHAPES = 1000


class Finite(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value


def pixels(count: int, **options: Any) -> serializers.ListField:
    coordinate = Finite(min_value=-2 * MAX_SIDE, max_value=2 * MAX_SIDE)
    return serializers.ListField(child=coordinate, min_length=count, max_length=count, **options)


class Whole(serializers.Serializer[Any]):
    """Needs its fields even inside a PATCH, where DRF would excuse them."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name, field in self.fields.items():
            if field.required and name not in attrs:
                raise serializers.ValidationError({name: field.error_messages["required"]})
        return attrs


class MaskSerializer(Whole):
    """A pixel stays if its centre is inside the outline and under no cover."""

    outline = serializers.ListField(
        child=pixels(2), min_length=3, max_length=MOST_SHAPES, help_text="A polygon's corners, as x, y."
    )
    covers = serializers.ListField(
        child=pixels(4), required=False, max_length=MOST_SHAPES, help_text="Boxes, as x, y, w, h."
    )

    def validate_covers(self, covers: list[list[float]]) -> list[list[float]]:
        if any(min(cover[2:]) <= 0 for cover in covers):
            raise serializers.ValidationError("A cover is x, y, width, height, and both must be above 0.")
        return covers


class RulerSerializer(Whole):
    """A line along the depth ruler, and its length."""

    start = pixels(2)
    end = pixels(2)
    millimetres = Finite()


class ScaleFields(serializers.Serializer[Any]):
    mm_per_px_x = Finite(required=False, allow_null=True)
    mm_per_px_y = Finite(required=False, allow_null=True)
    ruler = RulerSerializer(required=False, write_only=True, help_text="Sets both mm_per_px.")


def settle_scale(values: dict[str, Any], pixel_aspect: float) -> dict[str, Any]:
    """Both millimetres per pixel as `values` set them, or nothing if they leave them alone."""
    if "ruler" in values:
        values = dict(zip(SCALE, scale_from_line(**values["ruler"], pixel_aspect=pixel_aspect), strict=True))
    scale = {name: values[name] for name in SCALE if name in values}
    known = [value for value in scale.values() if value is not None]
    if len(scale) == 1 or len(known) == 1:
        raise InputError("Give both mm_per_px_x and mm_per_px_y, or null for both.")
    for value in known:
        if not LEAST_MM_PER_PX <= value <= MOST_MM_PER_PX:
            raise InputError(
                f"A pixel would be {value:.3g} mm, but must be {LEAST_MM_PER_PX} to {MOST_MM_PER_PX} mm. "
                "Check the length and its unit."
            )
    return scale
