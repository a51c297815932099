"""OpenCV's trackers, run in an environment of their own: opencv-contrib cannot sit beside our OpenCV.

The environment is made on first use. USTRACK_PEER_PYTHON names the interpreter of one that exists.
"""

import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from trackers.contract import Box, Image
from trackers.metrics.result import RunResult

PEERS = ("CSRT", "KCF", "MedianFlow")
REQUIREMENT = "opencv-contrib-python-headless==5.1.0.95"
ENVIRONMENT = Path(__file__).resolve().parents[1] / ".venv-peers"


def run_peer(name: str, images: Sequence[Image] | Image, box: Box, start: int = 0) -> RunResult:
    """Tracks `images`, a whole scan in gray, from frame `start` on one thread.

    Where OpenCV reports a loss, the last box is kept. Times are of the calls alone.
    """
    with tempfile.TemporaryDirectory() as folder:
        frames, rows = Path(folder, "frames.npy"), Path(folder, "rows.npy")
        np.save(frames, images[start:])
        script = Path(__file__).with_name("peers_child.py")
        # -I keeps this folder off the path, where site.py and trackers.py would hide real modules.
        subprocess.run([peer_python(), "-I", script, name, frames, rows, *map(str, box)], check=True)
        table = np.vstack([np.full((start, 6), np.nan), np.load(rows)])
    return RunResult(table[:, :4], table[:, 4], table[:, 5])


@cache
def peer_python() -> Path:
    if named := os.environ.get("USTRACK_PEER_PYTHON"):
        return Path(named)
    python, installed = ENVIRONMENT / "bin" / "python", ENVIRONMENT / REQUIREMENT
    if not installed.exists():
        print(f"Installing {REQUIREMENT} in {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, clear=True, with_pip=True)
        (ENVIRONMENT / ".gitignore").write_text("*\n")
        subprocess.run([python, "-m", "pip", "install", "--quiet", REQUIREMENT], check=True)
        installed.touch()
    return python
