"""The script that starts the warm process."""

import sys

if __name__ == "__main__":
    # This script's folder must not shadow what plugins import.
    del sys.path[0]

    from importlib import import_module
    from pathlib import Path
    from types import ModuleType

    # The library is found by its place, so this Python need not have it installed.
    sys.modules["trackers"] = ModuleType("trackers")
    sys.modules["trackers"].__path__ = [str(Path(__file__).parents[2])]
    import_module("trackers.running.child.warm").serve(int(sys.argv.pop()))
