"""Checks where a command is about to write."""

from collections.abc import Sequence
from pathlib import Path

from trackers.errors import InputError


def check_outputs(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    """Before the tracker runs, so that a slip costs neither its time nor the scan."""
    taken = list(inputs)
    for path in outputs:
        for other in taken:
            if path.resolve() == other.resolve() or (
                path.exists() and other.exists() and path.samefile(other)
            ):
                raise InputError(f"writing {path} would overwrite {other}; choose another name")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file; give the name of a file to write")
        taken.append(path)
    for path in outputs:
        path.parent.mkdir(parents=True, exist_ok=True)
