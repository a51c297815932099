"""What a tracker prints or says, made safe to store and to show."""

import re

LOG_BYTES = 64 * 1024

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(raw: bytes | bytearray) -> str:
    """Without control characters: a terminal would obey them, and PostgreSQL refuses NUL."""
    return _CONTROL_CHARACTERS.sub("", raw.decode(errors="replace"))


class CappedLog:
    """Keeps the start of the output and its end, where a traceback is."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0

    def __len__(self) -> int:
        return len(self._kept) + self._dropped

    def add(self, output: bytes) -> None:
        self._kept += output
        excess = max(len(self._kept) - LOG_BYTES, 0)
        del self._kept[LOG_BYTES // 2 : LOG_BYTES // 2 + excess]
        self._dropped += excess

    def text(self) -> str:
        if not self._dropped:
            return printable(self._kept)
        start, end = self._kept[: LOG_BYTES // 2], self._kept[LOG_BYTES // 2 :]
        return f"{printable(start)}\n[{self._dropped:,} bytes left out]\n{printable(end)}"
