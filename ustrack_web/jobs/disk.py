"""Room on the disk."""

import errno
import shutil

from ustrack_web.home import HOME

SQLITE_FULL = 13
POSTGRES_FULL = "53100"


def free_bytes() -> int:
    return shutil.disk_usage(HOME).free


def is_full(error: BaseException) -> bool:
    """Whether a file or the database could not be written for lack of room."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__
    return (
        getattr(cause, "sqlite_errorcode", None) == SQLITE_FULL
        or getattr(cause, "sqlstate", None) == POSTGRES_FULL
    )
