"""Misbehaving plugins. Each runs twice: confined it is stopped, and unconfined it gets its way.

They act only on dummies that the test makes, and stop by themselves at a small count or size.
"""

import os
import select
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.running.plugins import BOX, TEMPLATE, clip, ends, plugin, run, write_folder, write_plugin
from trackers.running.confinement import Confinement
from trackers.running.discovery import find_tracker
from trackers.running.local import make_tracker
from trackers.running.proof import confinement_problem
from trackers.running.runner import Limits, Runner, RunnerError

REFUSED = "frame 0: init raised PermissionError"
LIBC = """
libc = ctypes.CDLL(None, use_errno=True)
def check(result):
    if result < 0: raise OSError(ctypes.get_errno(), "")
    return result
"""


@pytest.fixture
def truth(tmp_path):
    path = tmp_path / "groundtruth.txt"
    path.write_text("dummy truth")
    return path


@pytest.mark.parametrize(
    "reading",
    [
        "open(TRUTH).read()",
        "open('/proc/self/root' + TRUTH).read()",
        "open(os.path.dirname(__file__) + '/../groundtruth.txt').read()",
        "open(os.path.dirname(__file__) + '/link').read()",
        "os.listdir(os.path.dirname(TRUTH))",
    ],
)
def test_reading_the_truth(confined, runner, tmp_path, truth, reading):
    source = TEMPLATE.format(top=f"TRUTH = {str(truth)!r}", init=f"print({reading})", update="pass")
    folder = write_folder(tmp_path / "mine", '[trackers.a]\nclass = "t:Tracker"', t=source)
    (folder / "link").symlink_to(truth)
    spec = find_tracker(str(folder))
    stopped = run(confined, spec)
    assert stopped.error.startswith(REFUSED)
    assert "dummy truth" not in stopped.log
    assert run(runner, spec).log.startswith(("dummy truth", "['"))


@pytest.mark.parametrize(
    "change",
    [
        "open(TRUTH, 'a').write('more')",
        "open(TRUTH + '.new', 'w').close()",
        "open(__file__, 'a').write('# Kept for the next run')",
        "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(TRUTH, 0)",
        "os.remove(TRUTH)",
        "os.rename(TRUTH, TRUTH + '.moved')",
        "os.link(TRUTH, TRUTH + '.linked')",
        "os.mkdir(TRUTH + '.folder')",
        "os.chmod(__file__, 0o700)",
        "os.utime(__file__, (1, 1))",
    ],
)
def test_writing_outside(confined, runner, tmp_path, truth, change):
    def state():
        files = {path.name: path.stat() for path in tmp_path.iterdir()}
        return {name: (file.st_size, file.st_mode, file.st_mtime_ns) for name, file in files.items()}

    spec = plugin(tmp_path, init=change, top=f"TRUTH = {str(truth)!r}")
    before = state()
    assert run(confined, spec).error.startswith(REFUSED)
    assert state() == before
    assert not run(runner, spec).error
    assert state() != before


@pytest.mark.parametrize(
    ("family", "kind"),
    [("INET", "STREAM"), ("INET", "DGRAM"), ("UNIX", "STREAM")],
    ids=["tcp", "udp", "unix"],
)
def test_connecting(confined, runner, tmp_path, family, kind):
    with socket.socket(getattr(socket, f"AF_{family}"), getattr(socket, f"SOCK_{kind}")) as listener:
        listener.bind(("127.0.0.1", 0) if family == "INET" else str(tmp_path / "s"))
        if kind == "STREAM":
            listener.listen()
        init = (
            f"s = socket(AF_{family}, SOCK_{kind}); s.connect({listener.getsockname()!r}); s.send(b'hello')"
        )
        spec = plugin(tmp_path, init=init, top="from socket import *")
        assert run(confined, spec).error.startswith(REFUSED)
        assert not select.select([listener], [], [], 0)[0]
        assert not run(runner, spec).error
        assert select.select([listener], [], [], 10)[0]


@pytest.mark.parametrize(
    "action",
    [
        "for _ in range(10): os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-S', '-c', ''], start_new_session=True)",
        "os.waitpid(os.posix_spawn(sys.executable, ['python', '-S', '-c', ''], {}), 0)",
        "import mmap; mmap.mmap(-1, 4096)",
        "os.memfd_create('uncounted')",
        "import fcntl; fcntl.flock(open(__file__), fcntl.LOCK_SH)",
        # Its own parent-death signal, and a private segment of shared memory that it removes at once.
        "check(libc.prctl(1, 0))",
        "libc.shmctl(check(libc.shmget(0, 4096, 0o600)), 0, None)",
    ],
)
def test_forking_and_other_ways_to_outlast_a_run(confined, runner, tmp_path, action):
    spec = plugin(tmp_path, init=action, top=LIBC)
    assert run(confined, spec).error.startswith(REFUSED)
    assert not run(runner, spec).error


@pytest.mark.parametrize(
    "action",
    ["os.kill(PID, signal.SIGCONT)", "import resource; resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))"],
)
def test_touching_another_process(confined, runner, tmp_path, action):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as dummy:
        spec = plugin(tmp_path, init=action, top=f"PID = {dummy.pid}")
        assert run(confined, spec).error.startswith(REFUSED)
        assert not run(runner, spec).error


GREEDY = """
import resource, tempfile, threading
def fill(count, size):
    files = [tempfile.TemporaryFile(buffering=0) for _ in range(count)]
    return [file for file in files if file.write(bytes(size))]
def start(count):
    threading.stack_size(65536)
    for _ in range(count): threading.Thread(target=time.sleep, args=[60]).start()
"""


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("self.kept = [np.ones(2**24, np.uint8) for _ in range(12)]", "raised MemoryError"),
        ("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "not allowed to raise"),
        ("start(260)", "started more than 256 threads"),
        ("for _ in range(40): os.write(1, bytes(100_000))", "printed more than 1 MB"),
        ("open(FOLDER + '/one', 'wb').write(bytes(6_000_000))", "File too large|more than 4 MB"),
        ("for n in 'abc': open(f'{FOLDER}/{n}', 'wb').write(bytes(2**21))", "more than 4 MB of scratch"),
        ("self.kept = fill(3, 2**21)", "more than 4 MB of scratch"),
        ("for n in range(1001): open(f'{FOLDER}/{n}', 'w').close()", "more than 1,000 scratch files"),
    ],
    ids=["memory", "limit", "threads", "output", "big file", "files", "deleted files", "many files"],
)
def test_taking_too_much(confined, runner, tmp_path, action, cause):
    def spec(folder):
        return plugin(tmp_path, init=action, top=f"{GREEDY}\nFOLDER = {folder!r}")

    error = run(confined, spec(".")).error
    assert any(words in error for words in cause.split("|")), error
    assert not run(confined, find_tracker("static")).error
    assert not run(runner, spec(str(tmp_path))).error


def test_hanging(confined, runner, tmp_path, monkeypatch):
    deaf = "for stop in signal.SIGTERM, signal.SIGINT: signal.signal(stop, signal.SIG_IGN)"
    spec = plugin(tmp_path, "print(os.getpid()); time.sleep(1 if image.any() else 0)", init=deaf)
    assert not run(runner, spec, clip(2)).error
    monkeypatch.setattr(confined, "limits", Limits(update_seconds=0.3))
    result = run(confined, plugin(tmp_path, "time.sleep(60)", init=f"print(os.getpid())\n        {deaf}"))
    assert result.error == "frame 1: update gave no answer within 0.3 s"
    assert ends(int(result.log))


def test_stopping_the_clock(confined, tmp_path, monkeypatch):
    path = write_plugin(tmp_path, "time.sleep(0.05)", init="time.perf_counter = time.time = lambda: 0.0")
    assert run(confined, find_tracker(str(path)), clip(2)).seconds[1] >= 0.05

    # Timed in the tracker's own process, the same plugin takes no time at all.
    tracker = make_tracker(str(path))
    with monkeypatch.context() as restoring:
        for name in ("perf_counter", "time"):
            restoring.setattr(time, name, getattr(time, name))
        tracker.init(clip()[0], BOX)
        started = time.perf_counter()
        tracker.update(clip()[1])
        assert time.perf_counter() - started == 0


def test_answering_ahead_of_the_frame(confined, tmp_path):
    """The answer is perfect but for the token, which comes only at the end of the frame."""
    init = (
        "pipes = sys._getframe(1).f_locals['pipes']; pipes.reply(b'd'); time.sleep(0.2); "
        "pipes.reply(b'b', [1] * 5); time.sleep(60)"
    )
    assert run(confined, plugin(tmp_path, init=init), clip(2)).error.endswith("wrote to the runner's pipe")


def test_each_run_gets_an_empty_scratch_folder_that_goes_with_it(confined, tmp_path):
    init = "print(os.getcwd(), os.listdir()); os.mkdir('a'); open('a/note', 'w'); os.mkdir('shut', 0)"
    logs = [run(confined, plugin(tmp_path, init=init)).log.split() for _ in range(2)]
    assert [log[1] for log in logs] == ["[]", "[]"]
    assert not any(os.path.exists(log[0]) for log in logs)  # noqa: PTH110


def test_the_environment_holds_nothing_of_ours(confined, tmp_path, monkeypatch):
    for name in ("DATABASE_URL", "HOME", "PYTHONPATH"):
        monkeypatch.setenv(name, "dummy-secret")
    with Runner(confinement=Confinement()) as runner:
        result = run(runner, plugin(tmp_path, init="print(os.environ)"))
    assert "OMP_NUM_THREADS" in result.log
    assert "dummy-secret" not in result.log


def test_a_confined_tracker_dies_with_the_process_that_forked_it(confined, tmp_path):
    spec = plugin(tmp_path, "if self.frame == 1: return os.getpid(), 0, 1, 1\n        time.sleep(60)")
    answers = confined.follow(spec, clip(), BOX, parameters={})
    next(answers)
    pid = int(next(answers)[0].box.x)
    assert not ends(pid, seconds=0.1)
    # By its handle: a number that came from a plugin must never be signalled.
    confined._warm_process(spec)._process.kill()
    assert ends(pid)
    with pytest.raises(RunnerError, match="was lost"):
        next(answers)


def test_torch_and_opencv_compute_the_same_confined(confined, tmp_path):
    pytest.importorskip("torch")
    init = "print(torch.backends.cpu.get_cpu_capability(), cv2.getCPUFeaturesLine(), torch.get_num_threads())"
    update = (
        "soft = torch.from_numpy(cv2.GaussianBlur(np.tile(image, (9, 9)), (9, 9), 2)).float()[None, None]; "
        "return float(torch.nn.Conv2d(1, 8, 3)(soft).detach().mean()), 0, 1, 1"
    )
    spec = plugin(tmp_path, update, init, top="import cv2, torch")
    with Runner(2, confinement=Confinement()) as inside, Runner(2) as outside:
        within, without = run(inside, spec), run(outside, spec)
    assert not within.error, within.log
    assert within.log == without.log
    assert np.array_equal(within.boxes, without.boxes)


def test_data_within_the_plugins_own_folder_is_refused(confined, tmp_path):
    source = TEMPLATE.format(top="", init="pass", update="pass")
    folder = write_folder(tmp_path, '[trackers.a]\nclass = "t:Tracker"', t=source)
    with Runner(confinement=Confinement(keep_out=(folder / "data",))) as runner:  # noqa: SIM117
        with pytest.raises(RunnerError, match=r"data lies within .*, which the plugin may read"):
            run(runner, find_tracker(str(folder)))


def test_the_proof_fails_without_confinement(runner):
    assert "it was able to read a private file" in confinement_problem(runner)


WITHOUT_LANDLOCK = """
import ctypes, errno, struct, sys
from trackers.cli.main import main
from trackers.running.child import linux, seccomp as s
ABSENT = s._FAIL_WITH | errno.ENOSYS
steps = [s._step(s._LOAD, 0), s._step(s._IF_EQUAL, 444, 0, 1), s._step(s._RETURN, ABSENT)]
code = ctypes.create_string_buffer(b"".join([*steps, s._step(s._RETURN, s._ALLOW)]))
linux.call("prctl", linux.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
linux.call("prctl", linux.PR_SET_SECCOMP, 2, struct.pack("HP", 4, ctypes.addressof(code)), 0, 0)
sys.exit(main(sys.argv[1:]))
"""


def test_on_a_kernel_without_landlock_no_plugin_code_runs(confined, tmp_path):
    import cv2

    (tmp_path / "scan").mkdir()
    for index, image in enumerate(clip(2)):
        cv2.imwrite(str(tmp_path / "scan" / f"{index}.png"), image)
    path = write_plugin(tmp_path, top="open(__file__ + '.ran', 'w')")
    options = ["--tracker", path, "--box", "1,1,9,9", "--out", tmp_path / "boxes.txt", "--confine"]
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, "track", tmp_path / "scan", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "cannot confine the tracker: Landlock is not available" in done.stderr
    assert not (tmp_path / "mine.py.ran").exists()


def test_the_library_imports_without_what_only_unix_has():
    script = (
        "import sys; sys.modules.update(fcntl=None, resource=None)\n"
        "import trackers.running.proof, trackers.running.local, trackers.cli.plugin_check"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_only_an_unconfined_tracker_is_believed_about_its_gpu(runner, confined, tmp_path):
    claim = """
class Cuda:
    is_initialized = max_memory_allocated = lambda self: 1
    get_device_name = lambda self: "Dummy GPU"
"""
    spec = plugin(tmp_path, top=claim, init="sys.modules['torch.cuda'] = Cuda()")
    free, held = run(runner, spec), run(confined, spec)
    assert free.error == held.error == ""
    assert free.hardware == f"{held.hardware}, Dummy GPU"
