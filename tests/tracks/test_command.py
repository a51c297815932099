"""`ustrack fill`, and keyframe files as people type them."""

import cv2
import numpy as np
import pytest

from trackers.cli.main import main
from trackers.errors import InputError
from trackers.tracks.keyframes import read_keyframes

TYPED = {
    "plain": "0,10.5,20,30,40\n5,nan,nan,nan,nan\n12,1,2,3,4\n",
    "windows": "\ufeffFrame,X,Y,W,Height\r\n0,10.5,20,30,40\r\n5,NaN,NaN,NaN,NaN\r\n12,1,2,3,4\r\n,,,,\r\n",
    "german excel": "frame;x;y;w;h\n0;10,5;20;30;40\n5;nan;nan;nan;nan\n12;1;2;3;4",
    "titled": "Left median\n\n# frame x y w h\n12  1 2 3 4\n\n 0\t10.5\t20\t30\t40\n5 nan nan nan nan",
    "other order": "y (px),x (px),h,w,frame\n20,10.5,40,30,0\nnan,nan,nan,nan,5\n2,1,4,3,12.0",
    "quoted, repeated": '"0", "10.5", "20", "30", "40"\n5,nan,nan,nan,nan\n12,1,2,3,4\n12,1,2,3,4',
    "more columns": 'who,frame,x,y,w,h,note\nA,0,10.5,20,30,40,"1,2"\n,5,nan,nan,nan,nan\nB,12,1,2,3,4,',
    "remarks": "0,10.5,20,30,40\n# probe lifted\n# 3,1,1,1,1\n5,nan,nan,nan,nan\n12,1,2,3,4",
}
UNCLEAR = {
    "frame,x1,y1,x2,y2\n0,1,2,3,4": "line 1: 'frame,x1,y1,x2,y2' is not a keyframe",
    "frame,x (mm),y (mm),w (mm),h (mm)\n0,1,2,3,4": "line 1",
    "10,20,30,40\n1,10,20,30,40": "line 1",
    "O 1 2 3 4\n7 1 2 3 4": "line 1",
    "0,1,2,3,4\n#REF!,1,2,3,4": "line 2",
    "0,1,2,3,4,5": "line 1",
    "0,1,2,3,4\n7,1,2,3": "line 2",
    "0,1,2,3,4\n0,2,2,3,4": "line 2: frame 0 already has another box",
    "1.5,1,2,3,4": "1.5 is not a frame",
    "-1,1,2,3,4": "-1 is not a frame",
    "1.200;1;2;3;4": "1.200 is ambiguous",
    "12.000;1;2;3;4": "12.000 is ambiguous",
    "3,nan,nan,nan,nan": "has no boxes",
}


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_typed_files_read_as_the_plain_one(tmp_path, text):
    (path := tmp_path / "keys.csv").write_text(text, encoding="utf-8", newline="")
    assert read_keyframes(path) == {0: (10.5, 20, 30, 40), 5: None, 12: (1, 2, 3, 4)}


@pytest.mark.parametrize(("text", "message"), UNCLEAR.items())
def test_unclear_files_name_the_cause(tmp_path, text, message):
    (path := tmp_path / "keys.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_keyframes(path)


def patch_box(frame):
    return [round(50 + 30 * np.sin(frame / 6)), 30, 32, 24]


@pytest.fixture
def fill(tmp_path):
    """Runs the command on 30 frames in which a patch swings to and fro."""
    random = np.random.default_rng(0)
    patch = random.integers(90, 255, (6, 8), np.uint8).repeat(4, 0).repeat(4, 1)
    (scan := tmp_path / "scan").mkdir()
    for frame in range(30):
        image = random.integers(20, 60, (96, 128), np.uint8)
        x, y, w, h = patch_box(frame)
        image[y : y + h, x : x + w] = patch
        cv2.imwrite(str(scan / f"{frame}.png"), image)

    def run(rows, *options, out="out.txt"):
        (keys := tmp_path / "keys.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        return main(["fill", str(scan), str(keys), "--out", str(tmp_path / out), *map(str, options)])

    return run


def test_the_command_follows_the_target_and_writes_a_row_for_every_frame(fill, tmp_path):
    rows = [[2, *patch_box(2)], [20, *patch_box(20)], [24, *["nan"] * 4], [26, *patch_box(26)]]
    assert fill(rows, "--origins", tmp_path / "origin.txt") == 0
    written = (tmp_path / "out.txt").read_text().split()
    assert written[:3] == ["-", "-", "60,30,32,24"]
    assert written[24:] == ["nan,nan,nan,nan"] * 2 + ["22,30,32,24"] + ["-"] * 3
    boxes = np.loadtxt(written[2:24], delimiter=",")
    assert np.abs(boxes - [patch_box(frame) for frame in range(2, 24)]).max() < 2
    assert (tmp_path / "origin.txt").read_text().split()[:4] == ["-", "-", "drawn", "assisted"]


@pytest.mark.parametrize(
    ("last_row", "out", "message"),
    [
        ([30, *patch_box(30)], "out.txt", "frames are 0 to 29"),
        ([9, 500, 0, 5, 5], "out.txt", "frame 9: the box is outside the 128x96 picture"),
        ([9, 1, 2, "nan", 4], "out.txt", "frame 9: a box is four finite numbers"),
        ([9, *patch_box(9)], "keys.csv", "keys.csv"),
    ],
)
def test_bad_input_writes_nothing(fill, tmp_path, capsys, last_row, out, message):
    assert fill([[0, *patch_box(0)], last_row], out=out) != 0
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.txt").exists()
    assert len((tmp_path / "keys.csv").read_text().split()) == 2
