"""Fine-tuning in a child process, for callers that must not import torch or a plugin."""

import json
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from trackers.deep.training.folder import check_destination
from trackers.deep.training.footage import Example, describe, gather
from trackers.deep.training.plan import Plan
from trackers.errors import InputError
from trackers.running.spec import TrackerSpec

READING_SHARE = 0.1


def fine_tune(
    spec: TrackerSpec,
    examples: Sequence[Example],
    out: Path,
    *,
    steps: int | None = None,
    seed: int = 0,
    threads: int = 1,
    on_progress: Callable[[float], object] = lambda share: None,
) -> None:
    """Makes the plugin folder `out`. The plugin's code runs unconfined, so it must be trusted.

    `on_progress` gets the share that is done. If it raises, training stops, and the same call resumes it.
    """
    check_destination(spec, out)
    read = count(1)
    footage = gather(examples, lambda: on_progress(READING_SHARE * next(read) / len(examples)))
    plan = Plan(
        spec=spec,
        footage=footage,
        out=out.absolute(),
        fine_tune=True,
        patients=frozenset(example.patient for example in examples),
        steps=steps,
        seed=seed,
        threads=threads,
        data=describe(examples, footage),
    )
    with tempfile.TemporaryFile() as orders:
        pickle.dump(plan, orders)
        orders.seek(0)
        command = [sys.executable, "-P", "-m", "trackers.deep.training.child"]
        with subprocess.Popen(command, stdin=orders, stdout=subprocess.PIPE) as child:
            try:
                for report in map(json.loads, child.stdout or ()):
                    if "error" in report:
                        raise InputError(report["error"])
                    done, total = report["steps"]
                    on_progress(READING_SHARE + (1 - READING_SHARE) * done / total)
                if status := child.wait():
                    raise RuntimeError(f"the training process ended with status {status}")
            finally:
                child.kill()
