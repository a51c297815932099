"""CVAT for video 1.1."""

import re
from html import escape
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Size, Written, count_frames, unlabelled_as_absent
from trackers.formats.keyframed import ROTATED, Keyframe, needed_keyframes, track_between, upright
from trackers.formats.reading import Reading, from_corners
from trackers.tracks.track import Label, Origin, Track

FILE = "annotations.xml"


def read(reading: Reading) -> Annotation:
    root = _parse(reading)
    tracks = root.findall("track")
    boxed = {track.get("id", ""): track for track in tracks if track.find("box") is not None}
    if others := sum(track.find("box") is None for track in tracks):
        reading.notes.append(f"{others} of the file's {len(tracks)} tracks hold no boxes, and were left out.")
    if len(boxed) + others < len(tracks):
        raise InputError(f"{reading.source} has two tracks with the same id")
    chosen = boxed[reading.choose({key: track.get("label", "") for key, track in boxed.items()})]
    with reading.expecting("a box"):
        keys = [box for box in chosen.findall("box") if box.get("keyframe", "1") == "1"]
        keyframes = [_keyframe(reading, box) for box in keys]
        if any(float(box.get("rotation", 0)) % 360 for box in keys):
            reading.notes.append(ROTATED)
        last_row = max(int(box.attrib["frame"]) for box in chosen.findall("box"))
    if not keyframes:
        raise InputError(f"{reading.source}: the track has no keyframes")
    with reading.expecting("the meta element"):
        start, stop, step = _frames_seen(root, last_row, reading.frames)
        sides = [root.findtext(f"meta//original_size/{side}") for side in Size._fields]
        size = Size(int(sides[0]), int(sides[1])) if sides[0] and sides[1] else None
    # CVAT may close a track on the frame after the last.
    keyframes = [key for key in keyframes if key.shown or key.frame <= stop] or keyframes
    last_key = max(keyframes)
    reading.frame(last_key.place, last_key.frame)
    track = track_between(keyframes, reading.length(max(stop, last_key.frame) + 1))
    _forget_unseen(
        reading, track, [*range(start, min(stop + 1, len(track)), step), *(key.frame for key in keyframes)]
    )
    return Annotation(track, chosen.get("label", ""), size)


def write(annotation: Annotation) -> Written:
    track, size = annotation.track, annotation.size
    first = int(np.flatnonzero(track.labels)[0])
    # XML cannot hold control characters.
    label = escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", annotation.label))
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<annotations>",
        "  <version>1.1</version>",
        "  <meta>",
        "    <task>",
        f"      <size>{len(track)}</size>",
        "      <mode>interpolation</mode>",
        "      <start_frame>0</start_frame>",
        f"      <stop_frame>{len(track) - 1}</stop_frame>",
        f"      <labels><label><name>{label}</name><type>rectangle</type><attributes/></label></labels>",
    ]
    if size:
        sides = f"<width>{size.width}</width><height>{size.height}</height>"
        lines.append(f"      <original_size>{sides}</original_size>")
    lines += ["    </task>", "  </meta>", f'  <track id="0" label="{label}">']
    lines += [*_box_lines(track, first), "  </track>", "</annotations>", ""]
    return Written({FILE: "\n".join(lines)}, unlabelled_as_absent(track.labels[first:], "CVAT"))


def _parse(reading: Reading) -> Element:
    try:
        root: Element = fromstring(reading.text.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(f"{reading.source} has a DOCTYPE or XML entities, which are refused") from None
    except ParseError as error:
        raise InputError(f"{reading.source} is not valid XML: {error}") from None
    if root.tag != "annotations" or (root.find("image") is not None and root.find("track") is None):
        raise InputError(f'{reading.source} has no tracks; export it as "CVAT for video 1.1"')
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise InputError(f"{reading.source} is a project of several videos; export one task")
    return root


def _keyframe(reading: Reading, box: Element) -> Keyframe:
    frame, shown = int(box.attrib["frame"]), box.get("outside", "0") == "0"
    place = f"{reading.source}, frame {frame}"
    reading.frame(place, frame if shown else min(frame, 0))
    corners = from_corners(*[float(box.attrib[name]) for name in ("xtl", "ytl", "xbr", "ybr")])
    return Keyframe(frame, upright(corners, float(box.get("rotation", 0)), 0.5), shown, shown, place)


def _frames_seen(root: Element, last_row: int, frames: int | None) -> tuple[int, int, int]:
    """The first and last frame of the video that the task showed, and the step between them."""
    start = max(0, int(root.findtext("meta//start_frame") or 0))
    stepping = re.search(r"step\s*=\s*([1-9][0-9]*)", root.findtext("meta//frame_filter") or "")
    step = int(stepping[1]) if stepping else 1
    if stop := root.findtext("meta//stop_frame"):
        return start, int(stop), step
    if count := root.findtext("meta//size"):
        return start, start + (int(count) - 1) * step, step
    return start, frames - 1 if frames else last_row, step


def _forget_unseen(reading: Reading, track: Track, seen: list[int]) -> None:
    unseen = np.setdiff1d(np.arange(len(track)), seen)
    if unseen.size:
        track.boxes[unseen], track.labels[unseen], track.origins[unseen] = (
            np.nan,
            Label.UNLABELLED,
            Origin.NONE,
        )
        reading.notes.append(f"The CVAT task left out {count_frames(unseen.size)}, taken as unlabelled.")


def _box_lines(track: Track, first: int) -> list[str]:
    boxes, visible, needed = track.boxes.tolist(), track.visible.tolist(), needed_keyframes(track).tolist()
    x, y, w, h = boxes[track.start]
    lines = []
    for frame in range(first, len(track)):
        if visible[frame]:
            x, y, w, h = boxes[frame]
        elif frame > first and not visible[frame - 1]:
            continue
        lines.append(
            f'    <box frame="{frame}" keyframe="{needed[frame] or not visible[frame]:d}" '
            f'outside="{not visible[frame]:d}" occluded="0" '
            f'xtl="{x}" ytl="{y}" xbr="{round(x + w, 10)}" ybr="{round(y + h, 10)}" z_order="0"/>'
        )
    return lines
