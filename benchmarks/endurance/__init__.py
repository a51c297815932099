"""Whether anything is lost when things go wrong, on PostgreSQL and Redis and again on one machine."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from benchmarks.endurance import annotators, chaos, full_disk, fuzz
from benchmarks.endurance.rig import OneMachine, Rig, TeamRig, standing
from benchmarks.figure import Figure

TRIALS: dict[str, Callable[[Rig], Iterable[Figure]]] = {
    "chaos": chaos.measure,
    "annotators": annotators.measure,
    "full-disk": full_disk.measure,
    "fuzz": fuzz.measure,
}
MODES: dict[str, type[Rig]] = {"team": TeamRig, "one-machine": OneMachine}


def measure(trials: Iterable[str] = TRIALS, modes: Iterable[str] = MODES) -> Iterator[Figure]:
    for mode in modes:
        for trial in trials:
            with standing(MODES[mode], small_disk=trial == "full-disk") as rig:
                for figure in TRIALS[trial](rig):
                    yield replace(figure, name=f"{mode}: {figure.name}")
