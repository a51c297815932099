"""Writes docs/results.md: every bundled tracker on the real data, beside the papers' orders.

It first runs whatever results the folder lacks.
"""

import argparse
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.clips import real_data
from benchmarks.papers import PUBLISHED, Published, duels
from trackers.formats.dataset import read_dataset
from trackers.formats.results import differing_settings, has_result, read_settings
from trackers.report.blocks import Table, cell_text, table
from trackers.report.board import Board
from trackers.report.columns import columns
from trackers.report.folders import Results
from trackers.report.selection import Filters, counted
from trackers.report.views import ranking
from trackers.running.discovery import list_trackers
from trackers.running.spec import TrackerSpec

ROOT = Path(__file__).resolve().parents[1]
MEASURES = ("rank", "name", "auc", "auc_low", "best_rank", "precision_20", "mean_iou", "drawn_iou")
COSTS = ("rmse_lateral", "rmse_axial", "rmse_total", "ms_per_frame", "model_mb", "memory_mb")
HEADINGS = {"nerve": "Brachial plexus", "carotid": "Carotid artery"}
ABOUT = {
    "nerve": 'Supraclavicular clips from Abhishek Tyagi and co-authors ("Automated Real Time Delineation of '
    'Supraclavicular Brachial Plexus in Neck Ultrasonography Videos"), labelled by their anaesthesiologists. '
    "A patient here is a group of clips that look alike.",
    "carotid": "Transverse sequences from Agata Momot (2022, doi:10.17632/d4xt63mgjm.1). The frames are 5 to "
    "34 apart, so this tests large jumps. Patients are inferred from the order of recording.",
}
PAPERS = {
    "nerve": "The nerve study compared 14 trackers in their authors' code, on median and sciatic nerves "
    "(table I, overall; table II, median nerve). Its CFNet is taken to be `cfnet-5`.",
    "carotid": "Wasih and Almekkawy compared four trackers on ten carotid sequences (table I).",
}
INTRODUCTION = """\
# Results

`python -m benchmarks.results` writes this page, given `USTRACK_REAL_DATA`. Trackers run once, with their
default parameters and seed 0. [Measures](measures.md) explains the columns and the intervals.

- The defaults of `sono` were chosen on these scans, so its scores are optimistic. Each tracker's page in
  [trackers/](trackers/) says where its defaults come from.
- On another kind of processor, rounding can decide whether a tracker loses a clip, and so move its AUC
  by 0.02.
- Neither paper's data is available, and the networks here have other weights than the authors'. Only the
  orders can be compared, and a difference may come from the data, the weights or this implementation.
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.results", description=__doc__)
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        type=Path,
        default=Path.home() / ".cache" / "ustrack-results",
        help="holds nerve/ and carotid/ results",
    )
    add("--all-nerves", action="store_true", help="all of nerve/, not only quick.csv")
    add("--no-runs", action="store_true", help="use only the results that are there")
    add("--refresh", action="store_true", help="also run the trackers whose code has changed since")
    add("--out", type=Path, default=ROOT / "docs" / "results.md")
    arguments = parser.parse_args()
    data, specs = real_data(), [spec for spec in list_trackers() if spec.bundled]
    datasets = {
        "nerve": data / "nerve" / ("" if arguments.all_nerves else "quick.csv"),
        "carotid": data / "carotid",
    }
    parts = [INTRODUCTION.rstrip()]
    for name, dataset in datasets.items():
        folder = arguments.folder / name
        for spec in [] if arguments.no_runs else specs:
            _complete(spec, dataset, folder, arguments.refresh)
        parts += _section(name, dataset, _board(dataset, folder, specs), specs)
    arguments.out.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print(f"Wrote {arguments.out}")


def _complete(spec: TrackerSpec, dataset: Path, folder: Path, refresh: bool) -> None:
    own, sequences = folder / spec.id, [entry.sequence for entry in read_dataset(dataset)]
    lacking = not all(has_result(own, name) for name in sequences) or differing_settings(own, sequences)
    if lacking or (refresh and read_settings(own, sequences[0]).get("version") != spec.version):
        print(f"Running {spec.id} on {dataset}", file=sys.stderr)
        options = ["--tracker", spec.id, "--out", str(folder), "--threads", "1"]
        subprocess.run([sys.executable, "-m", "ustrack_web", "eval", str(dataset), *options], check=False)


def _board(dataset: Path, folder: Path, specs: Sequence[TrackerSpec]) -> Board:
    results = Results(dataset, [folder], lambda problem: print(problem, file=sys.stderr))
    results.folders = {spec.id: results.folders[spec.id] for spec in specs if spec.id in results.folders}
    return results.board(Filters(), sees_hidden=True)


def _section(name: str, dataset: Path, board: Board, specs: Sequence[TrackerSpec]) -> Iterator[str]:
    rows, verdict = ranking.ranked_rows(board), ranking.verdict(board)
    versions = {standing.name: standing.contender.version for standing in board.ranked}
    hardware = sorted({kind for standing in board.ranked for kind in standing.contender.hardware})
    failed = ["failed"] if any(row["failed"] for row in rows) else []
    source = dataset.relative_to(real_data())
    yield f"## {HEADINGS[name]}"
    yield _paragraph(f"`{source}`: {board.selection.describe()}.", ABOUT[name])
    yield _paragraph(f"**{verdict['headline']}**", *verdict["lines"])
    yield _markdown(table(name, "", "", columns(*MEASURES, *failed), rows))
    yield _markdown(table(name, "", "", columns("name", *COSTS), rows))
    missing = [spec.id for spec in specs if spec.id not in versions]
    older = [spec.id for spec in specs if versions.get(spec.id, spec.version) != spec.version]
    yield _paragraph(
        f"Measured on {'; '.join(hardware)}.",
        f"No complete results: {', '.join(missing)}." if missing else "",
        f"Run with an earlier version of their code: {', '.join(older)}." if older else "",
    )
    yield "### Against the paper"
    yield _paragraph(
        PAPERS[name],
        "A pair is clear where our paired 95% interval leaves out 0; clear reversals are in bold.",
    )
    for published in PUBLISHED[name]:
        yield from _against(board, published)


def _against(board: Board, published: Published) -> Iterator[str]:
    if not (found := list(duels(board, published))):
        return
    same, other = [duel for duel in found if duel.agrees], [duel for duel in found if not duel.agrees]
    reversals = [duel for duel in other if duel.clear]
    yield _paragraph(
        f"**{published.title}.** Of the {counted(len(found), 'pair')} that the paper orders,",
        f"ours agrees on {len(same)} ({sum(duel.clear for duel in same)} clearly)",
        f"and disagrees on {len(other)} ({len(reversals)} clearly).",
    )
    names = {name for duel in found for name in (duel.winner, duel.loser)}
    ours = {
        each.name: getattr(each.summary, published.measure) for each in board.ranked if each.name in names
    }
    theirs = {name: value for name, value in published.values.items() if name in names}
    lines = ["| Tracker | Paper | Rank there | Here | Rank here | Behind it there, ahead here |"]
    lines.append("|---|--:|--:|--:|--:|---|")
    for name in sorted(theirs, key=lambda name: -published.better * theirs[name]):
        there, here = (
            1 + sum(published.better * (v - of[name]) > 0 for v in of.values()) for of in (theirs, ours)
        )
        ahead = ", ".join(
            f"**{duel.loser}**" if duel.clear else duel.loser for duel in other if duel.winner == name
        )
        lines.append(f"| {name} | {theirs[name]:g} | {there} | {ours[name]:.3f} | {here} | {ahead} |")
    yield "\n".join(lines)


def _markdown(found: Table) -> str:
    shown = found["columns"]
    lines = [
        [column["title"] for column in shown],
        ["--:" if "digits" in column else "---" for column in shown],
    ]
    lines += [[cell_text(column, row) for column in shown] for row in found["rows"]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _paragraph(*sentences: str) -> str:
    return textwrap.fill(" ".join(filter(None, sentences)), 120, break_on_hyphens=False)


if __name__ == "__main__":
    main()
