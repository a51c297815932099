"""`ustrack report`: the leaderboard as one file that needs no server."""

import argparse
import sys
from itertools import islice
from pathlib import Path

from trackers.errors import InputError
from trackers.formats.files import write_text
from trackers.report.blocks import Block
from trackers.report.board import Board
from trackers.report.exports import FORMATS, file_name
from trackers.report.folders import Results
from trackers.report.overlay import strip_png
from trackers.report.pages import render_report
from trackers.report.playback import reference_outline, strip_frames, tracker_outline
from trackers.report.selection import HIDDEN, OPEN, Filters, TooFine
from trackers.report.views import all_views
from trackers.report.views.setup import per_target_table
from trackers.scans.reading import open_scan

IN_STRIPS = 3
SHOW_HIDDEN = "Add --show-hidden if the report's readers may see hidden patients."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", metavar="DATASET", type=Path, help="a dataset folder, or a CSV file in it")
    add("results", metavar="DIR", type=Path, nargs="+", help="holds TRACKER/SEQUENCE.txt; one for each seed")
    add("--out", metavar="FILE.html", type=Path, required=True)
    add("--title", help="default: the dataset's name")
    add("--tables", metavar="FOLDER", type=Path, help="also write every table there as CSV, JSON and LaTeX")
    add("--strips", metavar="SEQUENCE", nargs="+", default=[], help="add frames of these, with their boxes")
    add("--split", choices=[HIDDEN, OPEN], default="", help="default: hidden, if it has enough patients")
    add("--show-hidden", action="store_true", help="show hidden patients one by one, not only as means")
    for name in ("structure", "patient", "scanner", "tag"):
        add(f"--{name}", default="", help=f"only targets of this {name}")


def run(arguments: argparse.Namespace) -> int:
    if arguments.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {arguments.out}: the report's name must end in .html")
    problems: list[str] = []

    def tell(problem: str) -> None:
        problems.append(problem)
        print(f"ustrack: {problem}", file=sys.stderr)

    results = Results(arguments.dataset, arguments.results, tell)
    board = _board(results, arguments)
    for contender in board.incomplete:
        tell(f"{contender.name} has {contender.scored} of {contender.needed} runs, so it is not ranked.")
    if not board.ranked:
        raise InputError("no tracker has a result for every sequence")
    views = all_views(board)
    strips = {name: _strip(results, board, name) for name in arguments.strips}
    title = arguments.title or _name_of(arguments.dataset)
    write_text(arguments.out, render_report(title, board, views, strips))
    if arguments.tables:
        blocks = [block for view in views.values() for block in view]
        _write_tables(arguments.tables, board, [*blocks, per_target_table(board)])
    print(f"Wrote {arguments.out}: {board.selection.describe()}.")
    return int(bool(problems))


def _name_of(dataset: Path) -> str:
    path = dataset.resolve()
    return path.name if path.is_dir() else f"{path.parent.name} ({path.stem})"


def _board(results: Results, arguments: argparse.Namespace) -> Board:
    if arguments.patient and arguments.patient not in results.patients:
        raise InputError(f"{arguments.dataset} has no patient {arguments.patient!r}")
    patient = results.patients.get(arguments.patient)
    filters = Filters(arguments.split, arguments.structure, patient, arguments.scanner, arguments.tag)
    try:
        board = results.board(filters, arguments.show_hidden)
    except TooFine as error:
        raise InputError(f"{error} {SHOW_HIDDEN}") from None
    if board.selection.withheld:
        raise InputError(f"{board.selection.withheld} {SHOW_HIDDEN}")
    if not board.cases:
        raise InputError(
            f"no {board.selection.filters.split} target of {arguments.dataset} matches the filters"
        )
    return board


def _strip(results: Results, board: Board, sequence: str) -> bytes:
    if board.selection.aggregates_only:
        raise InputError(f"A strip would show a hidden patient. {SHOW_HIDDEN}")
    case = next((case for case in board.cases if case.name == sequence), None)
    if case is None:
        raise InputError(f"--strips {sequence}: the report covers no such sequence")
    entry, truth = results.entries[case.target], results.truths[case.target]
    outlines = [
        tracker_outline(standing.name, results.result(results.folders[standing.name][0], case), truth)
        for standing in board.ranked[:IN_STRIPS]
    ]
    wanted = strip_frames(truth, outlines[0].worst_frame)
    frames = islice(open_scan(entry.scan_path()).frames(), wanted[-1] + 1)
    images = {index: frame.image for index, frame in enumerate(frames) if index in wanted}
    if len(images) < len(wanted):
        raise InputError(f"{entry.truth_path} has more rows than the scan has frames")
    return strip_png(images, [reference_outline(truth), *outlines], case.simulated)


def _write_tables(folder: Path, board: Board, blocks: list[Block]) -> None:
    for block in blocks:
        if block["kind"] == "table" and block["rows"]:
            for suffix, form in FORMATS.items():
                path = folder / file_name(block["id"], suffix, board.simulated)
                write_text(path, form.write(block, board.selection.describe()))
