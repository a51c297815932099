"""A table with a header, and a row for each frame that it has anything to say about."""

import math
import re

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Written
from trackers.formats.box_rows import UNLABELLED, format_box
from trackers.formats.boxes import ORIGIN_WORDS, ORIGINS_BY_WORD
from trackers.formats.number_rows import NUMBER, check_decimal_marks, plain_number, to_float
from trackers.formats.reading import Reading, from_corners, put_box
from trackers.formats.tables import Record, Sheet, read_table
from trackers.tracks.track import Label, Origin, Track

FILE = "boxes.csv"
SPELLINGS = {
    "frame": "frame_id frame_index frame_idx frame_number frame_no frame_no. frame_nr frame_num",
    "x": "left x1 xmin x_min xtl bb_left bbox_x",
    "y": "top y1 ymin y_min ytl bb_top bbox_y",
    "w": "width bb_width bbox_w bbox_width",
    "h": "height bb_height bbox_h bbox_height",
    "x2": "right xmax x_max xbr",
    "y2": "bottom ymax y_max ybr",
    "cx": "x_center x_centre center_x centre_x",
    "cy": "y_center y_centre center_y centre_y",
    "track": "track_id target target_id object_id",
    "structure": "class",
    "state": "status",
    "visible": "present",
    "absent": "outside",
}
ALIASES = {alias: name for name, aliases in SPELLINGS.items() for alias in aliases.split()}
# Corners come first: beside them, width and height are usually the picture's.
LAYOUTS = [("x", "y", "x2", "y2"), ("x", "y", "w", "h"), ("cx", "cy", "w", "h")]
STATES = {label.name.lower(): label for label in Label} | {"unlabeled": Label.UNLABELLED}
FRAME = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]+)?")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
YES, NO = ("1", "true", "yes"), ("0", "false", "no")
WORDS = {
    "state": STATES,
    "visible": dict.fromkeys(YES, Label.VISIBLE) | dict.fromkeys(NO, Label.ABSENT),
    "absent": dict.fromkeys(YES, Label.ABSENT) | dict.fromkeys(NO, Label.VISIBLE),
}


def read(reading: Reading) -> Annotation:
    sheet = read_table(reading.source, "frame", ALIASES)
    layout = next((names for names in LAYOUTS if set(names) <= set(sheet.columns)), None)
    if not layout:
        raise InputError(
            f"{reading.source} needs the columns x, y, w and h in pixels, or x1, y1, x2 and y2; "
            f"it has {', '.join(sheet.columns)[:120]}"
        )
    if not sheet.records:
        raise InputError(f"{reading.source} has no boxes")
    _check_numbers(sheet, layout)
    records, structure = _chosen_records(reading, sheet)
    numbers = [to_float(cells["frame"]) for _, cells in sheet.records]
    lowest = numbers.index(min(numbers))
    first = 0
    if numbers[lowest] == 1 or reading.first_frame is not None:
        first = reading.number_of_first_frame(
            sheet.records[lowest].place, int(min(numbers)), int(max(numbers))
        )
    elif numbers[lowest] > 1:
        reading.notes.append("The file has no frame 0; its frames were taken to count from 0 all the same.")

    frames = [reading.frame(place, to_float(cells["frame"]), first) for place, cells in records]
    track = Track.unlabelled(reading.length(max(frames) + 1))
    stated: dict[int, Label] = {}
    for frame, record in zip(frames, records, strict=True):
        label, box = _content(record, layout)
        if stated.setdefault(frame, label) is not label:
            raise InputError(f"{record.place}: this frame is already {stated[frame].name.lower()}")
        if label is Label.VISIBLE:
            put_box(track, frame, box, record.place)
        if label is not Label.UNLABELLED:
            track.labels[frame], track.origins[frame] = int(label), int(_origin(record))
    return Annotation(track, structure)


def write(annotation: Annotation) -> Written:
    track = annotation.track
    states = [label.name.lower() for label in Label]
    rows = zip(track.boxes.tolist(), track.labels.tolist(), track.origins.tolist(), strict=True)
    lines = [
        f"{frame},{format_box(box) if states[label] == 'visible' else ',,,'},{states[label]},"
        f"{ORIGIN_WORDS[origin] if origin else 'none'}\n"
        for frame, (box, label, origin) in enumerate(rows)
    ]
    return Written({FILE: "frame,x,y,w,h,state,origin\n" + "".join(lines)}, [])


def _check_numbers(sheet: Sheet, columns: tuple[str, ...]) -> None:
    spelled = []
    for place, cells in sheet.records:
        frame = cells.get("frame", "")
        if THOUSANDS.fullmatch(frame):
            raise InputError(f"{place}: {frame} is ambiguous; write frames without a separator or decimals")
        if not FRAME.fullmatch(frame):
            raise InputError(f"{place}: the frame is {frame[:30]!r}, and must be a number")
        for column in columns:
            cell = cells.get(column, UNLABELLED)
            if cell != UNLABELLED and not NUMBER.fullmatch(cell):
                cell = cells[column] = plain_number(cell)
                if not NUMBER.fullmatch(cell):
                    raise InputError(f"{place}: {column} is {cell[:30]!r}, and must be a number of pixels")
            spelled.append((place, cell))
    check_decimal_marks(spelled, semicolons=sheet.delimiter == ";")


def _chosen_records(reading: Reading, sheet: Sheet) -> tuple[list[Record], str]:
    """A table may hold several targets, or the targets of several scans."""
    columns: list[str] = [
        name for name in ("sequence", "scan", "video", "track", "structure") if name in sheet.columns
    ]
    frames = [cells["frame"] for _, cells in sheet.records]
    # These may instead number or describe single rows.
    if len(set(frames)) < len(frames):
        columns += [name for name in ("id", "label") if name in sheet.columns]
    # A column with one value parts nothing, though rows without a box may leave it empty.
    values = {name: {cells[name] for _, cells in sheet.records if name in cells} for name in columns}
    columns = [name for name in columns if len(values[name]) > 1]
    groups: dict[str, list[Record]] = {}
    for record in sheet.records:
        if empty := [name for name in columns if name not in record.cells]:
            raise InputError(f"{record.place}: the {empty[0]} is missing, and the table has several")
        groups.setdefault("/".join([record.cells[name] for name in columns]), []).append(record)
    labels = {key: max(cells.get("structure", "") for _, cells in records) for key, records in groups.items()}
    key = reading.choose(labels) if columns else ""
    return groups[key], labels[key]


def _content(record: Record, layout: tuple[str, ...]) -> tuple[Label, list[float]]:
    place, cells = record
    label = _stated_label(record)
    if label in (Label.ABSENT, Label.UNLABELLED):
        return label, []
    sides = [cells.get(column, "") for column in layout]
    if "" not in sides and UNLABELLED not in sides:
        box = [to_float(side) for side in sides]
        if label is None and all(map(math.isnan, box)):
            return Label.ABSENT, []
        if "x2" in layout:
            box = from_corners(*box)
        elif "cx" in layout:
            box[:2] = round(box[0] - box[2] / 2, 10), round(box[1] - box[3] / 2, 10)
        return Label.VISIBLE, box
    if label is None and set(sides) - {""} == {UNLABELLED}:
        return Label.UNLABELLED, []
    if any(sides):
        raise InputError(f"{place}: part of the box is missing")
    raise InputError(
        f"{place}: the box is empty, which could mean absent or unlabelled; "
        "write nan in its cells for absent, or leave the row out for unlabelled"
    )


def _stated_label(record: Record) -> Label | None:
    for column, words in WORDS.items():
        if word := record.cells.get(column, "").lower():
            if word not in words:
                raise InputError(
                    f"{record.place}: {column} is {word[:30]!r}; write one of {', '.join(words)}"
                )
            return words[word]
    return STATES.get(record.cells.get("label", "").lower())


def _origin(record: Record) -> Origin:
    word = record.cells.get("origin", "").lower()
    return Origin.NONE if word == "none" else ORIGINS_BY_WORD.get(word, Origin.IMPORTED)
