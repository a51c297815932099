import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.running.plugins import BOX, TEMPLATE, clip, plugin, run, write_folder
from trackers.contract import Box
from trackers.errors import InputError
from trackers.running.discovery import find_tracker
from trackers.running.local import make_tracker
from trackers.running.runner import Runner


def test_a_late_start_gives_rows_for_the_whole_scan(runner):
    done = []
    result = run(runner, find_tracker("static"), clip(3), start=2, on_frame=done.append)
    assert not result.error
    assert np.isnan(result.boxes[:2]).all()
    assert (result.boxes[2:] == BOX).all()
    assert np.isnan(result.seconds[:2]).all()
    assert (result.seconds[2:] > 0).all()
    assert list(dict.fromkeys(done))[-3:] == [3, 4, 5]
    assert 5e6 < result.peak_memory < 5e8
    assert "1 thread" in result.hardware


@pytest.mark.parametrize(
    ("answer", "confidence"),
    [
        ("(1, 2, 3, 4.25)", 1),
        ("np.array([1, 2, 3, 4.25], np.float32)", 1),
        ("[np.int64(1), 2, 3, np.float64(4.25)], 0.5", 0.5),
        ("np.array([1, 2, 3, 4.25]), np.float32(7)", 7),
    ],
)
def test_every_form_of_answer(runner, tmp_path, answer, confidence):
    result = run(runner, plugin(tmp_path, f"return {answer}"))
    assert result.boxes[1].tolist() == [1, 2, 3, 4.25]
    assert result.confidences[1] == confidence


def test_none_means_not_visible(runner, tmp_path):
    result = run(runner, plugin(tmp_path, "if self.frame == 2: return None"))
    assert not result.error
    assert np.isnan(result.boxes[:, 0]).tolist() == [False, False, True, False, False]


def test_frames_larger_than_the_pipe_arrive_whole_and_are_the_trackers_to_keep(runner, tmp_path):
    images = list(np.random.default_rng(0).integers(0, 256, (3, 1500, 2200), np.uint8)[:, :, ::2])
    update = "last, self.last = self.last, image; last[0, 0] = 0; return last.sum(), image.sum(), 1, 1"
    result = run(runner, plugin(tmp_path, update, init="self.last = image"), images)
    assert result.boxes[2, :2].tolist() == [images[1].sum() - images[1][0, 0], images[2].sum()]


@pytest.mark.parametrize(
    ("form", "from_colour", "from_gray"),
    [
        ("gray", [124], [9]),
        ("rgb", [200, 100, 50], [9, 9, 9]),
        ("pil", [200, 100, 50], [9, 9, 9]),
        ("bgr", [50, 100, 200], [9, 9, 9]),
    ],
)
def test_image_forms_are_the_same_in_a_child_and_in_this_process(
    runner, tmp_path, capsys, form, from_colour, from_gray
):
    show = "print(type(image).__name__, np.asarray(image)[0, 0].ravel().tolist())"
    source = TEMPLATE.format(top="", init=show, update=show)
    folder = write_folder(tmp_path, f'[trackers.a]\nclass = "t:Tracker"\nimage = "{form}"', t=source)
    images = [np.full((48, 64, 3), (200, 100, 50), np.uint8), np.full((48, 64), 9, np.uint8)]
    kind = "Image" if form == "pil" else "ndarray"
    expected = f"{kind} {from_colour}\n{kind} {from_gray}\n"
    assert run(runner, find_tracker(str(folder)), images).log == expected
    tracker = make_tracker(str(folder))
    tracker.init(images[0], BOX)
    tracker.update(images[1])
    assert capsys.readouterr().out == expected


def test_the_seed_decides_every_draw(runner, tmp_path):
    spec = plugin(
        tmp_path, "return random.random(), np.random.rand(), DRAWN, 1", top="DRAWN = random.random()"
    )
    first, again, other = (run(runner, spec, seed=seed).boxes[1:, :3] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).all()


@pytest.mark.parametrize("where", ["top", "init"])
def test_torch_is_seeded_and_limited_whenever_it_is_imported(tmp_path, where):
    pytest.importorskip("torch")
    update = "t = sys.modules['torch']; return t.initial_seed(), t.get_num_threads(), 1, 1"
    with Runner() as runner:
        result = run(runner, plugin(tmp_path, update, **{where: "import torch"}), seed=41)
        assert result.boxes[1, :2].tolist() == [41, 1]
        light = run(runner, plugin(tmp_path, "assert 'torch' not in sys.modules", name="light"))
        assert not light.error


@pytest.mark.parametrize("threads", [1, 3])
def test_opencv_threads_are_limited(tmp_path, threads):
    spec = plugin(tmp_path, "return cv2.getNumThreads(), 0, 1, 1", top="import cv2")
    with Runner(threads) as runner:
        assert run(runner, spec).boxes[1, 0] == threads


def test_nothing_survives_from_one_run_to_the_next(runner, tmp_path):
    spec = plugin(tmp_path, init="assert not hasattr(np, 'mark'); np.mark = 1")
    assert [run(runner, spec).error for _ in range(2)] == ["", ""]
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_the_environment_is_scrubbed(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "dummy-password")
    spec = plugin(tmp_path, init="print(open('/proc/self/environ').read(), os.environ)")
    with Runner() as runner:
        log = run(runner, spec).log
    assert "OMP_NUM_THREADS" in log
    assert "dummy-password" not in log


def test_time_covers_the_tracker_and_not_the_decoding(runner, tmp_path):
    def slowly():
        for image in clip(3):
            time.sleep(0.3)
            yield image

    spec = plugin(tmp_path, "if self.frame == 1: time.sleep(0.1)")
    result = runner.run(spec, slowly(), BOX, start=0, frames=3, parameters={})
    assert result.seconds[1] >= 0.1
    assert result.seconds.min() < 0.3


def test_two_streams_can_be_followed_at_once(runner, tmp_path):
    spec = plugin(tmp_path, "return image[0, 0], self.frame, 1, 1")
    forward = runner.follow(spec, clip(3), BOX, parameters={})
    backward = runner.follow(spec, clip(3)[::-1], BOX, parameters={})
    pairs = [(one.box.x, other.box.x) for (one, _), (other, _) in zip(forward, backward, strict=True)]
    assert pairs == [(BOX.x, BOX.x), (1, 1), (2, 0)]


def test_a_runner_outlives_the_thread_that_started_it():
    spec = find_tracker("static")
    with Runner() as runner:
        with ThreadPoolExecutor(1) as pool:
            assert not pool.submit(run, runner, spec).result().error
        assert not run(runner, spec).error


def test_runs_leak_no_descriptors(runner, tmp_path):
    specs = [find_tracker("static"), plugin(tmp_path, "os._exit(1)")]
    run(runner, specs[0])
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for spec in specs * 3:
        run(runner, spec)
    assert len(os.listdir("/proc/self/fd")) <= before  # noqa: PTH208


@pytest.mark.parametrize(
    ("box", "frames", "message"),
    [
        (Box(64, 0, 5, 5), 5, "frame 0: the box 64,0,5,5 is outside the 64x48 frame"),
        (Box(1, 1, 0, 5), 5, "size above zero"),
        (BOX, 6, "has 5 frames, not the 6"),
        (BOX, 4, "more than the 4 frames"),
    ],
)
def test_bad_input_is_not_blamed_on_the_tracker(runner, box, frames, message):
    with pytest.raises(InputError, match=message):
        runner.run(find_tracker("static"), clip(5), box, start=0, frames=frames, parameters={})
