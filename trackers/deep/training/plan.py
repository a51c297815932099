"""Everything that one training needs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from trackers.deep.training.footage import Footage
from trackers.running.spec import TrackerSpec


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The new tracker is named after `out`. Where `steps` or `rate` is None, the plugin's recipe decides."""

    spec: TrackerSpec
    footage: Sequence[Footage] = field(repr=False)
    out: Path
    fine_tune: bool
    patients: frozenset[str] = frozenset()
    steps: int | None = None
    rate: float | None = None
    seed: int = 0
    device: str = "auto"
    threads: int = 1
    data: str = ""
    credit: str = ""
    command: str = ""

    @property
    def workshop(self) -> Path:
        """Holds the unfinished folder and its checkpoint. It is hidden, so it is never listed as a plugin."""
        return self.out.with_name(f".{self.out.name}.training")

    def fingerprint(self) -> str:
        """Differs between any two plans that must not share a checkpoint."""
        settings = self.spec.id, self.spec.version, self.fine_tune, self.steps, self.rate, self.seed
        digest = hashlib.sha256(repr(settings).encode())
        for target in self.footage:
            digest.update(target.boxes.tobytes())
            for frame in target.frames:
                digest.update(frame.tobytes())
        return digest.hexdigest()[:16]
