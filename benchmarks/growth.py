"""Every feature through the library, the commands, the API and the pages, as the input grows tenfold.

One simulated study is taken from its making to its backup, and again with longer and with more scans.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import growth_offline, growth_site
from benchmarks.figure import Figure, show

SCANS, FRAMES = 2, 100
# Ten, and the fifth by which timings vary.
MOST_GROWTH = 12


def measure() -> Iterator[Figure]:
    small = costs(SCANS, FRAMES)
    for what, large in (("frames", costs(SCANS, 10 * FRAMES)), ("scans", costs(10 * SCANS, FRAMES))):
        for (name, unit), value in large.items():
            before = small[name, unit]
            label = f"{name}: {before:,.0f} {unit}, and {value:,.0f} on ten times the {what}"
            yield Figure(label, value / before, "x", at_most=MOST_GROWTH)


def costs(scans: int, frames: int) -> dict[tuple[str, str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        found = [*growth_offline.costs(folder, scans, frames), *growth_site.costs(folder, frames)]
    return {(cost.name, cost.unit): cost.value for cost in found}


if __name__ == "__main__":
    show(measure())
