"""Small plugins and clips for the tests to run."""

import textwrap
import time
from pathlib import Path

import numpy as np

from trackers.contract import Box
from trackers.running.discovery import find_tracker

BOX = Box(10.5, 8, 20, 12)

TEMPLATE = """\
import ctypes, os, random, signal, subprocess, sys, time
import numpy as np
{top}

class Tracker:
    def init(self, image, box):
        self.box, self.frame = box, 0
        {init}

    def update(self, image):
        self.frame += 1
        {update}
        return self.box
"""


def write_plugin(folder, update="pass", init="pass", top="", name="mine"):
    path = folder / f"{name}.py"
    path.write_text(TEMPLATE.format(top=top, init=init, update=update))
    return path


def plugin(folder, *args, **kwargs):
    return find_tracker(str(write_plugin(folder, *args, **kwargs)))


def write_folder(folder, manifest, **modules):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "plugin.toml").write_text(textwrap.dedent(manifest))
    for name, source in modules.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(source))
    return folder


def clip(frames=5, shape=(48, 64)):
    return [np.full(shape, index, np.uint8) for index in range(frames)]


def run(runner, spec, images=None, start=0, parameters=None, **options):
    images = clip() if images is None else images
    frames = start + len(images)
    return runner.run(spec, images, BOX, start=start, frames=frames, parameters=parameters or {}, **options)


def ends(pid, seconds=10):
    """Whether the process is gone, or only waits to be reaped, within the time."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.02)
    return False
