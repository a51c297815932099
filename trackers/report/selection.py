"""Which targets a leaderboard covers, and how finely its reader may see them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trackers.errors import InputError

OPEN, HIDDEN = "open", "hidden"
FEWEST_TOGETHER = 5


class TooFine(InputError):
    """The filters could single out hidden patients."""


class Case(NamedTuple):
    """One target. `reference` is the number or checksum of the ground truth that it is scored against."""

    target: int
    name: str
    structure: str
    patient: int
    pseudonym: str
    hidden: bool = False
    simulated: bool = False
    scanner: str = ""
    tags: Sequence[str] = ()
    fps: float | None = None
    reference: int | str = ""
    assisted_by: Sequence[str] = ()


@dataclass(frozen=True)
class Filters:
    """`unseen` leaves out every patient whom one of the trackers was trained on."""

    split: str = ""
    structure: str = ""
    patient: int | None = None
    scanner: str = ""
    tag: str = ""
    unseen: bool = False

    def admit(self, case: Case, trained_on: Collection[int]) -> bool:
        return (
            self.structure in ("", case.structure)
            and self.patient in (None, case.patient)
            and self.scanner in ("", case.scanner)
            and (not self.tag or self.tag in case.tags)
            and not (self.unseen and case.patient in trained_on)
        )


@dataclass(frozen=True)
class Selection:
    """`structures`, `patients`, `scanners` and `tags` are the groups that the reader may ask for."""

    filters: Filters
    splits: list[str]
    cases: list[Case] = field(default_factory=list)
    structures: list[str] = field(default_factory=list)
    patients: dict[int, str] = field(default_factory=dict)
    scanners: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    aggregates_only: bool = False
    withheld: str = ""

    def describe(self) -> str:
        filters, targets, patients = self.filters, len(self.cases), count_patients(self.cases)
        parts = [
            f"{counted(targets, 'target')} of {counted(patients, f'{filters.split} patient')}",
            filters.structure,
            f"patient {self.patients[filters.patient]}" if filters.patient in self.patients else "",
            filters.scanner and f"scanner {filters.scanner}",
            filters.tag and f"tag {filters.tag}",
            "unseen in training" if filters.unseen else "",
            "with simulated scans" if any(case.simulated for case in self.cases) else "",
        ]
        return ", ".join(filter(None, parts))


def select(
    everything: Sequence[Case], filters: Filters, sees_hidden: bool, trained_on: Collection[int] = ()
) -> Selection:
    by_split = {
        HIDDEN: [case for case in everything if case.hidden],
        OPEN: [case for case in everything if not case.hidden],
    }
    too_few = not sees_hidden and count_patients(by_split[HIDDEN]) < FEWEST_TOGETHER
    # The hidden split cannot have been tuned on, so it gives the headline wherever it can be shown.
    headline = HIDDEN if by_split[HIDDEN] and not (too_few and by_split[OPEN]) else OPEN
    filters = replace(filters, split=filters.split or headline)
    cases = by_split[filters.split]
    selection = Selection(
        filters,
        splits=[split for split, members in by_split.items() if members],
        cases=cases,
        structures=sorted({case.structure for case in cases}),
        patients=patients_of(cases),
        scanners=sorted({case.scanner for case in cases} - {""}),
        tags=sorted({tag for case in cases for tag in case.tags}),
    )
    if filters.split == HIDDEN and not sees_hidden:
        selection = aggregated(selection)
        # Only one way to divide them is offered: two overlapping groups could differ by one patient.
        if filters != Filters(HIDDEN, filters.structure if selection.structures else ""):
            raise TooFine(f"Hidden patients are shown only {FEWEST_TOGETHER} or more together.")
    return replace(selection, cases=[case for case in selection.cases if filters.admit(case, trained_on)])


def aggregated(selection: Selection) -> Selection:
    """The same targets, for a reader who gets only means over several patients."""
    bare = Selection(selection.filters, selection.splits, aggregates_only=True)
    if count_patients(selection.cases) < FEWEST_TOGETHER:
        patients = f"{selection.filters.split} patients"
        return replace(
            bare, withheld=f"Results on {patients} are shown once there are {FEWEST_TOGETHER} of them."
        )
    # All groups or none: the overall mean less the groups shown would give away one that is not.
    divisible = every_structure_is_large(selection.cases)
    return replace(bare, cases=selection.cases, structures=selection.structures if divisible else [])


def may_average(selection: Selection, part: Sequence[Case]) -> bool:
    """Whether the reader may see a mean over only these of the targets, such as those with a scale."""
    if not selection.aggregates_only:
        return True
    return every_structure_is_large(part) if selection.structures else count_patients(part) >= FEWEST_TOGETHER


def every_structure_is_large(cases: Sequence[Case]) -> bool:
    patients: dict[str, set[int]] = {}
    for case in cases:
        patients.setdefault(case.structure, set()).add(case.patient)
    return all(len(group) >= FEWEST_TOGETHER for group in patients.values())


def patients_of(cases: Sequence[Case]) -> dict[int, str]:
    return {case.patient: case.pseudonym for case in sorted(cases, key=lambda case: case.pseudonym)}


def count_patients(cases: Sequence[Case]) -> int:
    return len({case.patient for case in cases})


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
