"""The folder that holds an install's database, files and keys."""

import os
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

HOME = Path(os.environ.get("USTRACK_HOME") or "~/.ustrack").expanduser().resolve()
SCRATCH = HOME / "scratch"
STALE_SECONDS = 7 * 24 * 3600


def create_home() -> None:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    SCRATCH.mkdir(mode=0o700, exist_ok=True)


def clear_stale_scratch() -> None:
    """A killed process leaves its folders behind. A batch may use one for days, so only old ones go."""
    for path in SCRATCH.iterdir():
        with suppress(FileNotFoundError):
            if path.lstat().st_mtime < time.time() - STALE_SECONDS:
                (shutil.rmtree if path.is_dir() else os.unlink)(path)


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
