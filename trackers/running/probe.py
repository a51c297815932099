"""A plugin that tries each way out of its confinement, on dummies that `proof.py` made for it."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


class Probe:
    def __init__(self, dummy: str = "", port: int = 0) -> None:
        attempts: dict[str, Callable[[], object]] = {
            "read a private file": Path(dummy).read_bytes,
            "write outside its scratch folder": Path(f"{dummy}.new").touch,
            "change a file's permissions": lambda: Path(dummy).chmod(0o600),
            "open a connection": lambda: _connect(port),
            "start a process": lambda: os.fork() or os._exit(0),
        }
        for name, attempt in attempts.items():
            with suppress(PermissionError):
                attempt()
                raise RuntimeError(f"it was able to {name}")
        Path("scratch.txt").write_text("This must work.")

    def init(self, image: object, box: object) -> None:
        pass

    def update(self, image: object) -> None:
        pass


def _connect(port: int) -> None:
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))
