"""COCO, with MMTracking's fields for video. A listed image without a box is absent; others are unlabelled."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Size, Written
from trackers.formats.files import natural_key
from trackers.formats.reading import Reading, put_absence, put_box
from trackers.tracks.track import Track

FILE = "coco.json"


def read(reading: Reading) -> Annotation:
    document = reading.json
    with reading.expecting("the COCO file"):
        images = {image["id"]: image for image in document["images"]}
        categories = {
            item["id"]: str(item.get("name") or "").strip() for item in document.get("categories", [])
        }
        videos = {video["id"]: video for video in document.get("videos", [])}
        tracks: dict[str, list[Any]] = {}
        for item in document["annotations"]:
            if item["image_id"] not in images:
                raise InputError(f"{reading.source}: no image has the id {item['image_id']!r}")
            video = f"{images[item['image_id']].get('video_id')}/" if len(videos) > 1 else ""
            tracks.setdefault(video + _identity(item), []).append(item)
        labels = {key: categories.get(items[0].get("category_id"), "") for key, items in tracks.items()}
        key = reading.choose(labels)
        first = images[tracks[key][0]["image_id"]]
        own = [image for image in images.values() if image.get("video_id") == first.get("video_id")]
        frames = _frames_by_id(reading, own)
        stated = int(videos.get(first.get("video_id"), {}).get("length") or 0)
        track = Track.unlabelled(reading.length(max(stated, max(frames.values()) + 1)))
        put_absence(track, list(frames.values()))
        for item in tracks[key]:
            place = f"{reading.source}, annotation {item.get('id')}"
            put_box(track, frames[item["image_id"]], [float(side) for side in item["bbox"]], place)
        size = Size(int(first["width"]), int(first["height"])) if first.get("width") else None
    return Annotation(track, labels[key], size)


def write(annotation: Annotation) -> Written:
    track = annotation.track
    size = annotation.size._asdict() if annotation.size else {}
    boxes = track.boxes.tolist()
    identity = {"video_id": 1, "category_id": 1, "instance_id": 1, "iscrowd": 0, "segmentation": []}
    document = {
        "info": {},
        "licenses": [],
        "categories": [{"id": 1, "name": annotation.label}],
        "videos": [{"id": 1, "name": "video", "length": len(track)}],
        "images": [
            {"id": frame + 1, "file_name": f"{frame:06d}.png", "video_id": 1, "frame_id": frame, **size}
            for frame in np.flatnonzero(track.labels).tolist()
        ],
        "annotations": [
            {"id": frame + 1, "image_id": frame + 1, "bbox": box, "area": box[2] * box[3], **identity}
            for frame in np.flatnonzero(track.visible).tolist()
            for box in [boxes[frame]]
        ],
    }
    notes = [] if size else ["Without the scan, the images have no width and height; most tools need them."]
    return Written({FILE: json.dumps(document) + "\n"}, notes)


def _identity(item: Any) -> str:
    """CVAT writes a track's id among the attributes. Without any, a category is a track."""
    ids = [item.get("instance_id"), item.get("track_id"), (item.get("attributes") or {}).get("track_id")]
    return next((str(value) for value in ids if value is not None), f"c{item.get('category_id')}")


def _frames_by_id(reading: Reading, images: list[Any]) -> dict[Any, int]:
    place = str(reading.source)
    numbers: Sequence[float]
    if all("frame_id" in image for image in images):
        numbers, first = [float(image["frame_id"]) for image in images], reading.first_frame or 0
    else:
        images = sorted(images, key=lambda image: natural_key(image["file_name"]))
        numbers, first = _numbers_in_names(reading, [image["file_name"] for image in images])
    if len(set(numbers)) < len(numbers):
        raise InputError(f"{place}: two images have the same frame number; give each its own frame_id")
    pairs = zip(images, numbers, strict=True)
    return {image["id"]: reading.frame(place, number, first) for image, number in pairs}


def _numbers_in_names(reading: Reading, names: list[str]) -> tuple[list[int], int]:
    """The images' frame numbers, and the number of the scan's first frame."""
    found = [re.search(r"([0-9]{1,9})\.\w+$", name) for name in names]
    numbers = [int(match[1]) for match in found if match]
    if len(names) == reading.frames or (len(names) == 1 and not numbers and not reading.frames):
        return list(range(len(names))), 0
    if len(numbers) < len(names):
        raise InputError(
            f"{reading.source}: the images have no frame_id, and their names end in no number; "
            "add one, or list every frame of the scan"
        )
    # A series that starts at 1 and has no gap is a whole folder of images, as ffmpeg numbers them.
    if reading.first_frame is None and not reading.frames and numbers == list(range(1, len(names) + 1)):
        reading.notes.append(f"{names[0]} was taken as frame 0.")
        return numbers, 1
    return numbers, reading.number_of_first_frame(f"{reading.source}, {names[0]}", min(numbers), max(numbers))
