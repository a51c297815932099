"""Which trackers can be trained, and whose scans a trained one has seen. No plugin code is imported."""

import json
from collections.abc import Iterable
from pathlib import Path

from trackers.errors import InputError
from trackers.running.spec import TrackerSpec

RECIPE = "training"
PATIENTS = "trained-on.json"


def is_trainable(spec: TrackerSpec) -> bool:
    return (spec.path / f"{RECIPE}.py").is_file()


def check_trainable(spec: TrackerSpec) -> None:
    if not is_trainable(spec):
        raise InputError(f"tracker {spec.id} cannot be trained: its folder has no {RECIPE}.py")
    spec.check_available()


def trained_patients(spec: TrackerSpec) -> frozenset[str]:
    path = spec.path / PATIENTS
    if not path.is_file():
        return frozenset()
    try:
        patients = json.loads(path.read_bytes())
    except ValueError:
        patients = None
    if not isinstance(patients, list) or not all(isinstance(patient, str) for patient in patients):
        raise InputError(f'{path} must list the patients that {spec.id} was trained on, as ["p1", "p2"]')
    return frozenset(patients)


def write_patients(folder: Path, patients: Iterable[str]) -> None:
    (folder / PATIENTS).write_text(json.dumps(sorted(patients), indent=2) + "\n")
