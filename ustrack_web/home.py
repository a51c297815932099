"""The folder that holds an install's database, files and keys."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

HOME = Path(os.environ.get("USTRACK_HOME") or "~/.ustrack").expanduser().resolve()
SCRATCH = HOME / "scratch"


def create_home() -> None:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    SCRATCH.mkdir(mode=0o700, exist_ok=True)


def stored_key(name: str) -> str:
    """A random key, made on first use and the same ever after."""
    path = HOME / name
    if not path.exists():
        # Linking a finished file is atomic, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
