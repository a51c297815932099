import tempfile
from typing import Any

from django.http import FileResponse, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.errors import InputError
from trackers.report.overlay import strip_png, write_clip
from trackers.report.playback import Outline, strip_frames
from trackers.report.plotting import numbers
from trackers.scans.scan import Frame
from ustrack_web.accounts.access import user_of
from ustrack_web.home import SCRATCH
from ustrack_web.leaderboards.filters import benchmark_for
from ustrack_web.leaderboards.playback import Playback
from ustrack_web.studies.files import frames_of

# A clip is made while the request waits.
LONGEST_CLIP = 1500
MOST_IN_STRIP = 12


class OutlineSerializer(serializers.Serializer[dict[str, Any]]):
    boxes = serializers.ListField(help_text="For each frame, x, y, w and h, or null.")
    iou = serializers.ListField(
        help_text="For each frame, the overlap with the reference, or null if unscored."
    )
    worst_frame = serializers.IntegerField()


class DrawingSerializer(serializers.Serializer[dict[str, Any]]):
    entry = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Trackers to draw."
    )


class ClipSerializer(DrawingSerializer):
    first = serializers.IntegerField(min_value=0, default=0)
    last = serializers.IntegerField(min_value=0, required=False, help_text="Default: the scan's last frame.")


class StripSerializer(DrawingSerializer):
    frame = serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        max_length=MOST_IN_STRIP,
        default=list,
        help_text="One frame, to go among others from the whole scan, or all the frames. Default: the worst.",
    )


def outline_json(outline: Outline) -> dict[str, Any]:
    boxes = [box if None not in box else None for box in numbers(outline.boxes, 2)]
    return {"boxes": boxes, "iou": numbers(outline.iou, 3), "worst_frame": outline.worst_frame}


def _open(request: Request, pk: int, target: int) -> Playback:
    return Playback.open(user_of(request), benchmark_for(request, pk), target)


def _options(serializer: type[DrawingSerializer], request: Request) -> dict[str, Any]:
    options = serializer(data=request.query_params)
    options.is_valid(raise_exception=True)
    return dict(options.validated_data)


class Boxes(views.APIView):
    @extend_schema(responses=OutlineSerializer)
    def get(self, request: Request, pk: int, target: int, entry: int) -> Response:
        """An entry's boxes on a target, and their IoU. Of several seeds, the weakest."""
        return Response(outline_json(_open(request, pk, target).outline(entry)))


class Clip(views.APIView):
    @extend_schema(parameters=[ClipSerializer], responses={(200, "video/mp4"): bytes})
    def get(self, request: Request, pk: int, target: int) -> FileResponse:
        """The scan with the reference and trackers drawn on it, up to 1,500 frames at a time."""
        playback, options = _open(request, pk, target), _options(ClipSerializer, request)
        scan, outlines = playback.reference.target.scan, playback.outlines(options["entry"])
        first, last = options["first"], options.get("last", scan.frames - 1)
        if not first <= last < scan.frames:
            raise InputError(f"Frames {first} to {last} are not a range within 0 to {scan.frames - 1}.")
        if last - first >= LONGEST_CLIP:
            raise InputError(f"A clip has at most {LONGEST_CLIP:,} frames. Choose its first and last.")
        store = frames_of(scan)
        times = store.info.times
        frames = (
            Frame(image, times[frame] - times[first] if times else None)
            for frame, image in enumerate(store.images(first, last + 1), start=first)
        )
        file = tempfile.TemporaryFile(dir=SCRATCH)  # noqa: SIM115 (the response closes it)
        write_clip(file, frames, first, outlines, scan.simulated)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"target-{target}.mp4")


class Strip(views.APIView):
    @extend_schema(parameters=[StripSerializer], responses={(200, "image/png"): bytes})
    def get(self, request: Request, pk: int, target: int) -> HttpResponse:
        """Frames side by side, with the reference and trackers drawn on them."""
        playback, options = _open(request, pk, target), _options(StripSerializer, request)
        scan, outlines = playback.reference.target.scan, playback.outlines(options["entry"])
        frames = options["frame"] or [outlines[:2][-1].worst_frame]
        if max(frames) >= scan.frames:
            raise InputError(f"This scan has frames 0 to {scan.frames - 1}.")
        store = frames_of(scan)
        frames = frames if len(frames) > 1 else strip_frames(playback.truth, frames[0])
        images = {frame: image for frame in frames for image in store.images(frame, frame + 1)}
        headers = {"Content-Disposition": f'attachment; filename="target-{target}.png"'}
        return HttpResponse(strip_png(images, outlines, scan.simulated), "image/png", headers=headers)
