"""Times every feature, and lists the figures that are furthest from their targets first."""

import argparse
from importlib import import_module

from benchmarks.figure import Figure, show

AREAS = [
    "starting",
    "growth",
    "list_pages",
    "ingest",
    "formats",
    "editor",
    "fill",
    "runner",
    "site_runs",
    "evaluation",
    "scoring",
    "leaderboard",
    "trackers",
    "sono",
]
WORST_SHOWN = 15

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=AREAS, default=AREAS, metavar="AREA", help=", ".join(AREAS))

figures: list[Figure] = []
for area in parser.parse_args().only:
    print(f"\n## {area}\n")
    figures += show(import_module(f"benchmarks.{area}").measure())
print("\n## Furthest from their targets\n")
show(sorted(figures, key=lambda figure: figure.distance, reverse=True)[:WORST_SHOWN])
