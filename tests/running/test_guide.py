import re
from pathlib import Path

import numpy as np
import pytest

from tests.running.plugins import BOX, run, write_folder
from trackers.contract import Box
from trackers.running.discovery import find_tracker

GUIDE = Path(__file__).parents[2] / "docs" / "plugins.md"


def first_example(language):
    return re.search(f"```{language}\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]


@pytest.mark.parametrize("place", ["tracker.py", ""], ids=["file", "folder"])
def test_the_guides_tracker_finds_a_bright_spot(runner, tmp_path, place):
    write_folder(tmp_path, first_example("toml"), tracker=first_example("python"))
    image = np.zeros((48, 64), np.uint8)
    image[15, 25] = 255
    result = run(runner, find_tracker(str(tmp_path / place)), [image] * 2, parameters={"gain": 1})
    assert tuple(result.boxes[1]) == Box.around(25.5, 15.5, BOX.w, BOX.h)
