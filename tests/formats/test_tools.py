"""The files of annotation tools: CVAT, Label Studio and COCO."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.formats.helpers import ABSENT, SIZE, UNLABELLED, Read, track_of
from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Size
from trackers.formats.reading import Question
from trackers.formats.registry import write_annotation

LABEL_STUDIO = (Path(__file__).parent / "samples" / "label_studio.json").read_text()


def at(x):
    return [x, 10, 20, 30]


def box(frame, x, **more):
    fields = {"frame": frame, "xtl": x, "ytl": 10, "xbr": x + 20, "ybr": 40, "outside": 0, "keyframe": 1}
    return "<box " + " ".join(f'{name}="{value}"' for name, value in (fields | more).items()) + "/>"


def cvat(*boxes, meta="<size>8</size>", more=""):
    track = f'<track id="0" label="nerve">{"".join(boxes)}</track>'
    return f"<annotations><meta><task>{meta}</task></meta>{track}{more}</annotations>"


def coco(names, boxes):
    images = [{"id": 100 - index, "file_name": name} for index, name in enumerate(names)]
    items = [{"image_id": 100 - index, "category_id": 1, "bbox": at(x)} for index, x in boxes.items()]
    return json.dumps({"images": images, "annotations": items})


def written(name):
    track = track_of([ABSENT, at(64), at(96), ABSENT, ABSENT, at(32)])
    return next(iter(write_annotation(Annotation(track, "nerve", SIZE), name).files.values()))


def test_cvat_interpolates_up_to_an_outside_box_and_holds_the_last():
    text = cvat(box(1, 0), box(2, 99, keyframe=0), box(4, 30, outside=1), box(6, 50, occluded=1))
    assert Read(text).frames == [UNLABELLED, at(0), at(10), at(20), ABSENT, ABSENT, at(50), at(50)]


def test_cvat_frames_that_the_task_skipped_are_unlabelled():
    meta = "<start_frame>1</start_frame><stop_frame>5</stop_frame><frame_filter>step=2</frame_filter>"
    read = Read(cvat(box(1, 0), box(5, 40), box(7, 40, outside=1), meta=meta), frames=7)
    assert read.frames == [UNLABELLED, at(0), UNLABELLED, at(20), UNLABELLED, at(40), UNLABELLED]
    assert "left out 4 frames" in read.notes


def test_a_cvat_track_is_chosen_by_id_or_label():
    text = cvat(box(7, 0), more=f'<track id="4" label="Artery">{box(7, 5)}</track>')
    with pytest.raises(Question) as asked:
        Read(text)
    assert asked.value.choices == {"0": "nerve", "4": "Artery"}
    assert Read(text, track="4").frames[7] == Read(text, track="artery").frames[7] == at(5)


def test_rotated_boxes_turn_about_each_tools_own_pivot():
    assert Read(cvat(box(7, 0, rotation=90))).frames[7] == [-5, 15, 30, 20]
    key = {"frame": 1, "x": 50, "y": 10, "width": 20, "height": 30, "rotation": 90}
    text = json.dumps({"result": [{"type": "videorectangle", "value": {"sequence": [key]}}]})
    read = Read(text, size=Size(100, 100))
    assert read.frames == [[20, 10, 30, 20]]
    assert "Rotated" in read.notes


def test_cvat_is_written_with_corners_and_an_outside_box_where_an_absence_starts():
    boxes = ElementTree.fromstring(written("cvat")).findall("track/box")
    assert [[float(box.get(name)) for name in ("frame", "outside", "keyframe", "xbr")] for box in boxes] == [
        [0, 1, 1, 84],
        [1, 0, 1, 84],
        [2, 0, 1, 116],
        [3, 1, 1, 116],
        [5, 0, 1, 52],
    ]


def test_a_real_label_studio_export():
    frames = Read(LABEL_STUDIO, size=SIZE).frames
    assert len(frames) == 600
    assert frames[0] == [270.5, 218, 100, 64]
    assert frames[74] == [374, 253, 100, 64]
    assert frames[199:261] == [[249.5, 178, 100, 64], *[ABSENT] * 60, [159.5, 251, 100, 64]]
    assert frames[299] == frames[599] == [154.5, 266, 100, 64]


def test_label_studio_is_written_in_percent_from_frame_1():
    keys = json.loads(written("label-studio"))[0]["annotations"][0]["result"][0]["value"]["sequence"]
    assert [(key["frame"], key["enabled"], key["x"], key["height"]) for key in keys] == [
        (2, True, 10, 6.25),
        (3, False, 15, 6.25),
        (6, True, 5, 6.25),
    ]


def test_coco_is_written_with_every_labelled_frame_as_an_image():
    document = json.loads(written("coco"))
    frames = {image["id"]: image["frame_id"] for image in document["images"]}
    assert list(frames.values()) == list(range(6))
    boxes = {frames[item["image_id"]]: item["bbox"] for item in document["annotations"]}
    assert boxes == {1: at(64), 2: at(96), 5: at(32)}


def test_coco_images_without_frame_ids_are_placed_by_their_names():
    text = coco(["f_3.png", "f_0.png", "f_1.png"], {0: 3, 1: 0})
    assert Read(text).frames == [at(0), ABSENT, UNLABELLED, at(3)]
    assert Read(coco(["2.jpg", "1.jpg"], {0: 3})).frames == [ABSENT, at(3)]
    assert Read(coco(["a10b.png", "a2b.png"], {0: 3}), frames=2).frames == [ABSENT, at(3)]
    text = coco(["2.png", "4.png"], {0: 3})
    with pytest.raises(Question, match="counted from 0 or from 1"):
        Read(text)
    assert Read(text, first_frame=1).frames == [UNLABELLED, at(3), UNLABELLED, ABSENT]


ENTITY = '<!DOCTYPE annotations [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><annotations>&b;</annotations>'
OTHER_SIZE = "<original_size><width>320</width><height>240</height></original_size>"


@pytest.mark.parametrize(
    ("text", "known", "message"),
    [
        (ENTITY, {}, "XML entities"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "other.xml">]><annotations>&b;</annotations>', {}, "XML entities"),
        (cvat(box(0, 0))[:-9], {}, "not valid XML: .* line 1"),
        ("<annotations><image/></annotations>", {}, "CVAT for video"),
        (cvat('<points frame="0"/>'), {}, "has no boxes"),
        (cvat('<box frame="0"/>'), {}, "a box lacks 'xtl'"),
        (cvat(box(0, 0, xbr=0)), {}, "frame 0: 0,10,0,30 is not a box"),
        (cvat(box(0, 0), box(0, 1)), {}, "two keyframes"),
        (cvat(box(0, 0), box(-1, 1, outside=1)), {}, "-1 is not a frame"),
        (cvat(box(0, 0), meta=f"<size>{10**12}</size>"), {}, "the limit is 50,000 frames"),
        (cvat(box(0, 0)), {"frames": 5}, "has 8 frames, but the scan has 5"),
        (cvat(box(0, 0), meta=OTHER_SIZE), {"size": SIZE}, "picture of 320x240, but the scan is 640x480"),
        (cvat(box(0, 0), meta=OTHER_SIZE.replace("320", "0")), {}, "no picture has the size 0x240"),
        (LABEL_STUDIO, {}, "the scan is needed"),
        (LABEL_STUDIO, {"size": SIZE, "frames": 750}, "counts 600 frames, but the scan has 750.*frameRate"),
        (LABEL_STUDIO.replace('"x":42.265625,', ""), {"size": SIZE}, "a keyframe lacks 'x'"),
        (LABEL_STUDIO.replace('"was_cancelled":false', '"was_cancelled":true'), {}, "has no boxes"),
        ('{"images": [],\n"annotations": [}', {}, "line 2: not valid JSON"),
        ('{"a":' * 100_000, {}, "nested too deeply"),
        ('{"images": 3}', {}, "wrong kind"),
        (coco(["a.png", "b.png"], {0: 1}), {}, "no frame_id"),
        (coco(["0.png"], {5: 1}), {}, "no image has the id 95"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_what_is_wrong_is_named(text, known, message):
    with pytest.raises(InputError, match=message):
        Read(text, **known)
