"""Label Studio's video rectangles: keyframes in percent of the picture, on frames counted from 1."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Size, Written, unlabelled_as_absent
from trackers.formats.keyframed import ROTATED, Keyframe, needed_keyframes, track_between, upright
from trackers.formats.reading import Reading, put_absence

FILE = "label-studio.json"
SIDES = ("x", "y", "width", "height")
NEEDS_SCAN = "Label Studio's boxes are in percent of the picture, so the scan is needed: add --scan"


def read(reading: Reading) -> Annotation:
    with reading.expecting("a task or its result"):
        regions = {str(number): region for number, region in enumerate(_regions(reading.json), start=1)}
        labels = {number: label for number, (label, _) in regions.items()}
        region = regions[reading.choose(labels)][1]
        size = reading.size or _stated_size(region)
        if not size:
            raise InputError(f"{reading.source}: {NEEDS_SCAN}")
        value = region["value"]
        stated = round(float(value.get("framesCount") or 0))
        structure = _structure(region)
    # Label Studio numbers frames by the rate in its settings, which is 24 unless it was changed.
    if stated and reading.frames and abs(stated - reading.frames) > 1:
        raise InputError(
            f"{reading.source} counts {stated} frames, but the scan has {reading.frames}: "
            "it is of another video, or Label Studio's frameRate was not the video's"
        )
    with reading.expecting("a keyframe"):
        keyframes = [_keyframe(reading, key, size) for key in value["sequence"]]
        if any(float(key.get("rotation") or 0) % 360 for key in value["sequence"]):
            reading.notes.append(ROTATED)
    track = track_between(keyframes, reading.frames or reading.length(max(stated, max(keyframes).frame + 1)))
    put_absence(track, slice(track.start))
    return Annotation(track, structure, size)


def write(annotation: Annotation) -> Written:
    track, size = annotation.track, annotation.size
    if not size:
        raise InputError(NEEDS_SCAN)
    percents = (track.boxes * 100 / np.tile(size, 2)).tolist()
    # The last frame has no gap after it.
    goes_on = [*track.visible[1:].tolist(), True]
    sequence = [
        {"frame": frame + 1, "enabled": goes_on[frame], "rotation": 0}
        | dict(zip(SIDES, percents[frame], strict=True))
        for frame in np.flatnonzero(needed_keyframes(track)).tolist()
    ]
    region = {
        "id": "ustrack",
        "type": "videorectangle",
        "from_name": "box",
        "to_name": "video",
        "original_width": size.width,
        "original_height": size.height,
        "value": {"labels": [annotation.label], "framesCount": len(track), "sequence": sequence},
    }
    task = {"data": {"video": "video.mp4"}, "annotations": [{"result": [region]}]}
    return Written({FILE: json.dumps([task]) + "\n"}, unlabelled_as_absent(track.labels, "Label Studio"))


def _regions(document: Any) -> Iterator[tuple[str, Any]]:
    """Each track with words to choose it by. A task's predictions count only where nobody annotated it."""
    tasks = document if isinstance(document, list) else [document]
    for task in tasks:
        annotations = [item for item in task.get("annotations") or [] if not item.get("was_cancelled")]
        # An export may list only the ids of the predictions.
        predictions = [item for item in task.get("predictions") or [] if isinstance(item, dict)]
        video = next(iter((task.get("data") or {}).values()), "") if len(tasks) > 1 else ""
        for item in annotations or predictions or [task]:
            for region in item.get("result") or []:
                if region.get("type") == "videorectangle" and region["value"]["sequence"]:
                    words = [_structure(region), video and f"in {str(video).rpartition('/')[2]}"]
                    if len(annotations) > 1:
                        words.append(f"by user {item.get('completed_by')}")
                    yield " ".join(filter(None, words)), region


def _structure(region: Any) -> str:
    return ", ".join(region["value"].get("labels") or [])


def _stated_size(region: Any) -> Size | None:
    width, height = region.get("original_width"), region.get("original_height")
    return Size(int(width), int(height)) if width and height else None


def _keyframe(reading: Reading, key: Any, size: Size) -> Keyframe:
    number = float(key["frame"])
    place = f"{reading.source}, frame {number:g}"
    box = [round(float(key[side]) * pixels / 100, 10) for side, pixels in zip(SIDES, size * 2, strict=True)]
    box = upright(box, float(key.get("rotation") or 0), 0)
    return Keyframe(reading.frame(place, number, 1), box, True, bool(key.get("enabled", True)), place)
