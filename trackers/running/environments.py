"""The Python environments that plugins may pick by name."""

import os
import sys
from pathlib import Path

from trackers.errors import InputError


def registered_environments() -> dict[str, Path]:
    """From USTRACK_ENVIRONMENTS, as in `contrib=/opt/contrib/bin/python,jax=/opt/jax/bin/python`."""
    settings = (item.partition("=") for item in os.environ.get("USTRACK_ENVIRONMENTS", "").split(","))
    return {name.strip(): Path(python.strip()).expanduser() for name, _, python in settings if name.strip()}


def python_of(environment: str) -> Path:
    if not environment:
        return Path(sys.executable)
    registered = registered_environments()
    if environment not in registered:
        raise InputError(
            f"it needs the Python environment {environment}, which USTRACK_ENVIRONMENTS does not name "
            f"(it names {', '.join(registered) or 'none'})"
        )
    if not registered[environment].is_file():
        raise InputError(f"USTRACK_ENVIRONMENTS must give {environment} the path of a python program")
    return registered[environment]
