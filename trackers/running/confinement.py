"""What a confined run may use, and the scratch folder that it gets. docs/confinement.md has the design."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Confinement:
    """A run is refused if the plugin could read one of `keep_out`. Scratch folders go in `scratch_root`."""

    memory_bytes: int = 4096 * MEGABYTE
    scratch_bytes: int = 256 * MEGABYTE
    output_bytes: int = 64 * MEGABYTE
    keep_out: tuple[Path, ...] = ()
    scratch_root: Path | None = None

    def for_child(self, scratch: "Scratch") -> dict[str, object]:
        return {
            "scratch": str(scratch.path),
            "memory_bytes": self.memory_bytes,
            "scratch_bytes": self.scratch_bytes,
            "keep_out": [str(path.resolve()) for path in self.keep_out],
        }


class Scratch:
    """One run's folder. Only the runner looks into it: a file's name, once in the warm process's memory,
    would be inherited by the next run."""

    def __init__(self, root: Path | None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="ustrack-run-", dir=root)).resolve()

    def disk_is_full(self) -> bool:
        return shutil.disk_usage(self.path).free < MEGABYTE

    def close(self) -> None:
        try:
            self.path.rmdir()
        except OSError:
            # Unlike shutil, these cope with folders that are unreadable, or nested without end.
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, self.path], env={"PATH": os.defpath}, check=False)
