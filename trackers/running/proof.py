"""Proves that this machine confines plugins, by running one that tries to get out."""

import socket
import tempfile
from pathlib import Path

import numpy as np

from trackers.contract import Box
from trackers.running.connection import RunnerError
from trackers.running.discovery import find_tracker
from trackers.running.runner import Runner

PROBE = Path(__file__).with_name("probe.py")


def confinement_problem(runner: Runner) -> str:
    """Empty if this runner's plugins are confined; otherwise it completes "This machine ..."."""
    root = runner.confinement.scratch_root if runner.confinement else None
    with tempfile.TemporaryDirectory(dir=root) as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        dummy = Path(folder, "dummy")
        dummy.touch()
        parameters = {"dummy": str(dummy), "port": listener.getsockname()[1]}
        image, spec = np.zeros((2, 2), np.uint8), find_tracker(str(PROBE))
        try:
            result = runner.run(spec, [image], Box(0, 0, 1, 1), start=0, frames=1, parameters=parameters)
        except RunnerError as error:
            return str(error)
    return result.error and f"cannot confine the tracker: in a test, {result.error}"
