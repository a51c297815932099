"""Keeps the processes of a one-machine install alive, and no longer than their parent."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Self

SUPERVISED = "USTRACK_SUPERVISED"


class Supervisor:
    def __init__(self, commands: Sequence[Sequence[str]]) -> None:
        self._commands = commands
        self._children: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        self._children = [start(command) for command in self._commands]
        return self

    def __exit__(self, *_: object) -> None:
        # Nothing needs an orderly end: saves are transactions, and the sweeper resends interrupted jobs.
        for child in self._children:
            child.kill()
        for child in self._children:
            child.wait()

    def stopped(self) -> list[int]:
        return [index for index, child in enumerate(self._children) if child.poll() is not None]

    def restart_stopped(self) -> None:
        for index in self.stopped():
            print(f"ustrack {' '.join(self._commands[index])} stopped; starting it again.", file=sys.stderr)
            self._children[index] = start(self._commands[index])


def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "ustrack_web", *command],
        stdin=subprocess.PIPE,
        env={**os.environ, SUPERVISED: "1"},
        # Not a new session: Linux shares the processor evenly between those, however nice they are.
        process_group=0,
    )


def exit_with_supervisor() -> None:
    """The supervisor holds our standard input open, so its end means that the supervisor is gone."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if SUPERVISED in os.environ:
        threading.Thread(target=watch, daemon=True).start()
