"""Lets a tracker that was written for the got10k toolkit load where the toolkit is not installed."""

import sys
from importlib.util import find_spec
from types import ModuleType


class Tracker:
    def __init__(self, name: str, is_deterministic: bool = False) -> None:
        self.name = name
        self.is_deterministic = is_deterministic


def provide_got10k_base() -> None:
    if "got10k" not in sys.modules and find_spec("got10k") is None:
        package, trackers = ModuleType("got10k"), ModuleType("got10k.trackers")
        vars(trackers).update(Tracker=Tracker)
        vars(package).update(trackers=trackers, __path__=[])
        sys.modules.update({module.__name__: module for module in (package, trackers)})
