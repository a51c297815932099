import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from tests.running.plugins import BOX, clip, ends, plugin, run, write_plugin
from trackers.running.discovery import find_tracker
from trackers.running.log import LOG_BYTES
from trackers.running.runner import Limits, Runner, TrackerError


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero"),
        ("raise ValueError('a\\n\\0b\\x1b' + 'é' * 9999)", "raised ValueError: a bé"),
        ("sys.exit(0)", "exited with sys.exit(0)"),
        ("os._exit(3)", "exited with status 3"),
        ("ctypes.string_at(0)", "crashed (Segmentation fault)"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "was killed"),
        ("os.fork() and os._exit(4); time.sleep(60)", "exited with status 4"),
        ("input()", "raised EOFError"),
        ("return [1, 2, np.nan, 4]", "returned the box 1,2,nan,4, which is not finite"),
        ("return [1, 2, -3, 4]", "returned the box 1,2,-3,4, whose size is not above zero"),
        ("return [1e300, 2, 3, 4]", "returned the box 1e+300,2,3,4, which is far beyond"),
        ("return self.box, np.inf", "returned the confidence inf"),
        ("return [1, 2, 3]", "returned [1, 2, 3], not four numbers"),
        ("return '1234'", "returned '1234', not four numbers"),
        ("return b'1234'", "returned b'1234', not four numbers"),
        ("return ['1', '2', '3', '4']", "returned ['1', '2', '3', '4'], not four numbers"),
        ("return {1, 2, 3, 4}", "returned {1, 2, 3, 4}, not four numbers"),
        ("return True, (1, 2, 3, 4)", "returned (True, (1, 2, 3, 4)), not four numbers"),
        ("return np.ones((4, 4))", "returned array("),
        ("return 7", "returned 7, not four numbers"),
    ],
)
def test_a_failure_names_frame_and_cause_and_spares_the_next_run(runner, tmp_path, action, cause):
    result = run(runner, plugin(tmp_path, f"if self.frame == 2: {action}"), start=10)
    assert result.error.startswith(f"frame 12: update {cause}")
    assert result.error.isprintable()
    assert len(result.error) < 600
    assert np.isnan(result.boxes[12:]).all()
    assert not run(runner, find_tracker("static")).error


def test_failures_before_the_first_update(runner, tmp_path):
    result = run(runner, plugin(tmp_path, top="import no_such_package"))
    assert result.error == "loading the plugin raised ModuleNotFoundError: No module named 'no_such_package'"
    result = run(runner, plugin(tmp_path, init="raise KeyError('weights')"))
    assert result.error == "frame 0: init raised KeyError: 'weights'"
    assert 'mine.py", line 8, in init' in result.log
    assert run(runner, plugin(tmp_path, top="def (")).error.startswith("unavailable: mine.py, line 3")


def test_follow_raises_a_failure_with_the_trackers_name(runner, tmp_path):
    with pytest.raises(TrackerError, match="tracker mine failed: frame 1: update raised"):
        list(runner.follow(plugin(tmp_path, "1 / 0"), clip(), BOX, parameters={}))


def test_init_and_update_have_their_own_limits(tmp_path):
    with Runner(limits=Limits(init_seconds=30, update_seconds=0.3)) as runner:
        result = run(runner, plugin(tmp_path, "while True: print('x' * 999)", init="time.sleep(0.5)"))
        assert result.error == "frame 1: update gave no answer within 0.3 s"
        runner.limits = Limits(init_seconds=0.7, update_seconds=30)
        result = run(runner, plugin(tmp_path, init="time.sleep(60)"))
        assert result.error == "frame 0: init gave no answer within 0.7 s"


def test_a_child_that_stops_reading_cannot_block_the_runner(tmp_path):
    spec = plugin(tmp_path, init="print(os.getpid(), file=open(__file__ + '.pid', 'w'))")

    def images():
        yield clip(1)[0]
        ours = {child.pid: child for child in psutil.Process().children(recursive=True)}
        ours[int((tmp_path / "mine.py.pid").read_text())].suspend()
        yield np.zeros((2000, 2000), np.uint8)

    with Runner(limits=Limits(update_seconds=0.3)) as runner:
        result = runner.run(spec, images(), BOX, start=0, frames=2, parameters={})
    assert result.error == "frame 1: update gave no answer within 0.3 s"


def test_output_is_capped_and_cannot_corrupt_the_answers(runner, tmp_path):
    update = "os.write(1, bytes(range(256)) * 4000); print('frame', self.frame, file=sys.stderr)"
    result = run(runner, plugin(tmp_path, update, init="print('first')"))
    assert (result.boxes == BOX).all()
    assert result.log.startswith("first\n")
    assert result.log.endswith("frame 4\n")
    assert "bytes left out" in result.log
    assert "\0" not in result.log
    assert len(result.log) < LOG_BYTES + 100


class Cancelled(Exception):
    pass


def test_cancelling_a_hung_tracker_kills_it_and_what_it_started(runner, tmp_path):
    pids = tmp_path / "pids"
    init = f"print(os.getpid(), subprocess.Popen(['sleep', '60']).pid, file=open({str(pids)!r}, 'w'))"
    calls = []

    def cancel_while_waiting(done):
        calls.append(done)
        if calls.count(1) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run(runner, plugin(tmp_path, "time.sleep(60)", init=init), on_frame=cancel_while_waiting)
    assert [ends(pid) for pid in pids.read_text().split()] == [True, True]
    assert not run(runner, find_tracker("static")).error


def test_a_lost_warm_process_fails_one_run_and_is_replaced(tmp_path):
    with Runner() as runner:
        spec = plugin(tmp_path, "time.sleep(60)")
        warm = runner._warm_process(spec)._process
        result = run(runner, spec, on_frame=lambda done: done and warm.kill())
        assert result.error == "frame 1: update ended when the process that started it was lost"
        assert not run(runner, find_tracker("static")).error


def test_the_child_and_the_warm_process_die_with_a_killed_runner(tmp_path):
    pids = tmp_path / "pids"
    update = f"print(os.getpid(), os.getppid(), file=open({str(pids)!r}, 'w')); time.sleep(60)"
    script = (
        "import sys, numpy; from trackers.running import discovery, runner\n"
        "spec, images = discovery.find_tracker(sys.argv[1]), numpy.zeros((2, 9, 9), 'uint8')\n"
        "list(runner.Runner().follow(spec, images, (1, 1, 2, 2), parameters={}))"
    )
    with subprocess.Popen([sys.executable, "-c", script, write_plugin(tmp_path, update)]) as parent:
        while parent.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.02)
        parent.kill()
    assert [ends(pid) for pid in pids.read_text().split()] == [True, True]
