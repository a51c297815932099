"""One measured figure, and how a set of them is printed."""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """Give `at_most` or `at_least` where there is a target or a floor."""

    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def distance(self) -> float:
        """How many times worse than its target: above 1 is a miss, and 0 means that it has none."""
        if self.at_most is not None:
            return self.value / self.at_most if self.at_most else 2 * self.value
        if self.at_least is not None:
            return self.at_least / self.value if self.value > 0 else float("inf")
        return 0

    def row(self) -> str:
        target = ""
        if self.at_most is not None:
            target = f"at most {self.at_most:g}"
        elif self.at_least is not None:
            target = f"at least {self.at_least:g}"
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        missed = " (**missed**)" if self.distance > 1 else ""
        return f"| {self.name} | {f'{value} {self.unit}'.strip()} | {target}{missed} |"


def show(figures: Iterable[Figure]) -> list[Figure]:
    """Prints a Markdown table, a row as each figure arrives."""
    print("| What | Measured | Target |\n|---|---|---|", flush=True)
    shown = []
    for figure in figures:
        print(figure.row(), flush=True)
        shown.append(figure)
    return shown


def median_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def times_as_fast(ours: Callable[[], object], theirs: Callable[[], object], rounds: int) -> float:
    """The median ratio of turns taken side by side, as a shared machine keeps changing its speed."""
    return statistics.median(seconds(theirs) / seconds(ours) for _ in range(rounds))


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
