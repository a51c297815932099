"""Which of a benchmark's targets a leaderboard covers, and how finely this user may see them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.core.exceptions import PermissionDenied

from ustrack_web.accounts.models import User
from ustrack_web.runs.models import Benchmark

OPEN, HIDDEN = "open", "hidden"
FEWEST_HIDDEN_PATIENTS = 5


class Case(NamedTuple):
    """One target of a benchmark."""

    target: int
    structure: str
    patient: int
    pseudonym: str
    study: str
    hidden: bool
    simulated: bool


@dataclass(frozen=True)
class Selection:
    """`structures` and `patients` are the groups that this user may filter and break the split down by."""

    split: str
    splits: list[str]
    structures: list[str]
    patients: dict[int, str]
    cases: list[Case]
    withheld: str = ""


def select(
    user: User, benchmark: Benchmark, split: str = "", structure: str = "", patient: int | None = None
) -> Selection:
    by_split = cases_by_split(benchmark)
    splits = [name for name in (HIDDEN, OPEN) if by_split[name]]
    too_few = not user.sees_hidden and count_patients(by_split[HIDDEN]) < FEWEST_HIDDEN_PATIENTS
    # The hidden split cannot have been tuned on, so it gives the headline wherever it can be shown.
    split = split or (HIDDEN if by_split[HIDDEN] and not (too_few and by_split[OPEN]) else OPEN)
    cases = by_split[split]
    structures = sorted({case.structure for case in cases})
    patients = patient_names(cases)

    if split == HIDDEN and not user.sees_hidden:
        patients = {}
        # All groups or none: the overall mean less the groups shown would give away one that is not.
        groups = [[case for case in cases if case.structure == name] for name in structures]
        if any(count_patients(group) < FEWEST_HIDDEN_PATIENTS for group in groups):
            structures = []
        if patient is not None or (structure and not structures):
            raise PermissionDenied(
                f"Hidden patients are shown only {FEWEST_HIDDEN_PATIENTS} or more together."
            )
        if too_few:
            reason = f"Results on hidden patients are shown once there are {FEWEST_HIDDEN_PATIENTS} of them."
            return Selection(split, splits, [], {}, [], reason)

    chosen = [case for case in cases if structure in ("", case.structure) and patient in (None, case.patient)]
    return Selection(split, splits, structures, patients, chosen)


def cases_by_split(benchmark: Benchmark) -> dict[str, list[Case]]:
    rows = benchmark.targets.values_list(
        "pk",
        "structure__name",
        "scan__patient",
        "scan__patient__pseudonym",
        "scan__patient__study__name",
        "scan__patient__hidden",
        "scan__simulated",
    )
    by_split: dict[str, list[Case]] = defaultdict(list)
    for case in map(Case._make, rows):
        by_split[HIDDEN if case.hidden else OPEN].append(case)
    return by_split


def count_patients(cases: list[Case]) -> int:
    return len({case.patient for case in cases})


def patient_names(cases: list[Case]) -> dict[int, str]:
    """Two studies may use one pseudonym for different people."""
    several_studies = len({case.study for case in cases}) > 1
    return {
        case.patient: f"{case.study}: {case.pseudonym}" if several_studies else case.pseudonym
        for case in sorted(cases, key=lambda case: (case.study, case.pseudonym))
    }
