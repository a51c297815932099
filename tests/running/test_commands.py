import json

import av
import cv2
import numpy as np
import pytest

from tests.running.plugins import write_plugin
from trackers.cli.main import main
from trackers.running import evaluation
from trackers.scans.reading import open_scan

FRAMES = 40
SHIFT = """
class Shift:
    def __init__(self, by=0.0): self.by = by
    def init(self, image, box): self.box = box
    def update(self, image): return self.box + [self.by, 0, 0, 0]
"""


@pytest.fixture
def dataset(tmp_path):
    """Sequences a, b and c, of odd size, whose frames are numbered by their brightness."""
    for name in "abc":
        (tmp_path / "data" / name / "img").mkdir(parents=True)
        for index in range(FRAMES):
            image = np.full((49, 65), index, np.uint8)
            cv2.imwrite(str(tmp_path / "data" / name / "img" / f"{index}.png"), image)
        (tmp_path / "data" / name / "groundtruth.txt").write_text("10,8,20,12\n" * FRAMES)
    return tmp_path / "data"


@pytest.fixture
def ustrack(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(command):
        status = main(command.split())
        return status, *capsys.readouterr()

    return call


def rows(path):
    return np.loadtxt(path, delimiter=",")


def test_trackers_lists_broken_plugins_too(ustrack, tmp_path, monkeypatch):
    write_plugin(tmp_path, top="def (")
    monkeypatch.setenv("USTRACK_PLUGINS", str(tmp_path))
    available = {row["id"]: row["available"] for row in json.loads(ustrack("trackers --json")[1])}
    assert (available["static"], available["mine"]) == (True, False)
    assert "Unavailable: mine.py, line 3" in ustrack("trackers")[1]
    (tmp_path / "shift.py").write_text(SHIFT)
    assert "by=0.0 (float)" in ustrack("trackers shift.py")[1]


def test_eval_prints_what_score_prints_and_decodes_once(ustrack, dataset, tmp_path, monkeypatch):
    (dataset / "b/groundtruth.txt").write_text("-\nnan,nan,nan,nan\n" + "10,8,20,12\n" * (FRAMES - 2))
    (tmp_path / "shift.py").write_text(SHIFT)
    write_plugin(tmp_path, "return None if self.frame == 3 else (image[0, 0], 1 / 3, 20, 12)")
    opened = []
    monkeypatch.setattr(evaluation, "open_scan", lambda path: opened.append(path) or open_scan(path))

    status, table, errors = ustrack(
        "eval data --tracker static mine.py --tracker shift.py --out out --param by=2.5 --seed 7"
    )
    assert (status, errors, len(opened)) == (0, "", 3)
    assert ustrack("score data out") == (0, table, "")
    boxes = rows("out/mine/b.txt")
    assert np.flatnonzero(np.isnan(boxes[:, 0])).tolist() == [0, 1, 5]
    assert boxes[6:].tolist() == [[index, 1 / 3, 20, 12] for index in range(6, FRAMES)]
    assert rows("out/shift/a.txt")[1, 0] == 12.5
    assert (rows("out/static/times/a_time.txt") > 0).sum() == FRAMES
    record = json.loads((tmp_path / "out/shift/run.json").read_text())
    assert (record["status"], record["parameters"], record["seed"]) == ("succeeded", {"by": 2.5}, 7)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("video.mp4", "not a video", "video.mp4 is not a scan"),
        ("img/30.png", "not an image", "30.png"),
        ("groundtruth.txt", "10,8,20,12\n" * 39, "has 39 rows, but the scan has 40 frames"),
        ("groundtruth.txt", "10,8,20,12\n" * 41, "has 41 rows, but the scan has 40 frames"),
        ("groundtruth.txt", "10,8,20,12\n" * 39 + "99,8,20,12", "of frame 39 is outside the 65x49 frame"),
        ("groundtruth.txt", "10,8,20,12\n10,8\n", "groundtruth.txt, line 2"),
    ],
    ids=["no scan", "damaged", "short truth", "long truth", "box outside", "bad truth"],
)
def test_a_bad_sequence_spares_the_rest_and_leaves_no_old_result(
    ustrack, dataset, tmp_path, file, text, message
):
    write_plugin(tmp_path)
    assert ustrack("eval data --tracker static mine.py --out out")[0] == 0
    (dataset / "b" / file).write_text(text)
    status, table, errors = ustrack("eval data --tracker static mine.py --out out")
    assert status == 1
    assert errors.count(message) == 1
    assert ustrack("score data out")[1] == table
    for tracker in ("static", "mine"):
        assert sorted(path.name for path in (tmp_path / "out" / tracker).glob("*.txt")) == ["a.txt", "c.txt"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"update": "1 / (self.frame - 2)"}, "mine failed on c: frame 2: update raised ZeroDivisionError"),
        ({"update": "time.sleep(60)"}, "mine failed on c: frame 1: update gave no answer within 0.5 s"),
        ({"top": "def ("}, "tracker mine is unavailable: mine.py, line 3"),
    ],
)
def test_a_bad_tracker_scores_zero_and_spares_the_others(ustrack, dataset, tmp_path, fault, message):
    write_plugin(tmp_path, **fault)
    status, table, errors = ustrack("eval data --tracker mine.py static --out out --update-timeout 0.5")
    assert status == 1
    assert message in errors
    assert ustrack("score data out")[1] == table
    lines = [line.split() for line in table.splitlines()[1:]]
    assert [(line[0], line[1], line[-1]) for line in lines] == [
        ("static", "0.952", "0/3"),
        ("mine", "0.000", "3/3"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tracker statik", "there is no tracker 'statik'"),
        ("--tracker gone.py", "gone.py: there is no such plugin"),
        ("--tracker static ./static.py", "are both called static"),
        ("--tracker static --param rate=1", "has no parameter 'rate'"),
        ("--tracker static --param rate", "write NAME=VALUE"),
        ("--tracker static --param other.rate=1", "other is not among the trackers"),
        ("--tracker static --preset paper", "has no preset 'paper'"),
    ],
)
def test_a_mistyped_eval_does_nothing(ustrack, dataset, tmp_path, options, message):
    write_plugin(tmp_path, name="static")
    status, _, errors = ustrack(f"eval data --out out {options}")
    assert status == 1
    assert message in errors
    assert not (tmp_path / "out").exists()


def test_track_writes_a_row_per_frame_and_draws_them(ustrack, dataset, tmp_path):
    write_plugin(tmp_path, "if self.frame == 2: return None")
    command = "track data/a/img --tracker mine.py --box 10,8,20,12.5 --start 1 --out new/b.txt --render b.mp4"
    assert ustrack(command)[0] == 0
    lines = (tmp_path / "new/b.txt").read_text().splitlines()
    assert lines == ["-", *["10,8,20,12.5"] * 2, "nan,nan,nan,nan", *["10,8,20,12.5"] * (FRAMES - 4)]
    with av.open("b.mp4") as video:
        reds = [frame.to_ndarray(format="rgb24")[8, 20, 0] for frame in video.decode(video=0)]
    assert [red > 128 for red in reds] == ["." in line for line in lines]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--box 99,8,20,12", "img, frame 0: the box 99,8,20,12 is outside the 65x49 frame"),
        ("--box 1,2,3", "write four numbers"),
        ("--box 1,2,nan,4", "needs finite numbers"),
        ("--start 40", "are 0 to 39"),
        ("--tracker mine.py", "mine failed on data/a/img: frame 30: update raised ZeroDivisionError"),
        ("--tracker mine.py --out mine.py", "would overwrite"),
        ("--render b.txt", "would overwrite"),
        ("--out data", "is not a plain file"),
    ],
)
def test_a_failed_track_leaves_nothing(ustrack, dataset, tmp_path, options, message):
    write_plugin(tmp_path, "1 / (self.frame - 30)")
    command = f"track data/a/img --tracker static --box 10,8,20,12 --out b.txt --render b.mp4 {options}"
    status, _, errors = ustrack(command)
    assert status == 1
    assert message in errors
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "mine.py"]


def test_eval_gives_the_same_boxes_with_any_number_of_jobs(ustrack, dataset, tmp_path):
    write_plugin(tmp_path, "return image.mean(), random.random(), 5, 5")
    boxes = []
    for jobs in (1, 3):
        ustrack(f"eval data --tracker mine.py static --jobs {jobs} --out out{jobs}")
        folder = tmp_path / f"out{jobs}"
        boxes.append({path.relative_to(folder): path.read_text() for path in folder.glob("*/*.txt")})
    assert len(boxes[0]) > 2
    assert boxes[0] == boxes[1]
