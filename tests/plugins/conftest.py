import sys

import pytest

from trackers.running.child.seeding import seed_everything


@pytest.fixture(autouse=True)
def _as_the_runner_would():
    seed_everything(0)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
