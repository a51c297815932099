"""`ustrack score`: measure stored results against a dataset's ground truth."""

import argparse
import json
import sys
from pathlib import Path

from trackers.errors import InputError
from trackers.formats.dataset import read_dataset
from trackers.formats.results import differing_settings, read_result, tracker_folders
from trackers.metrics.result import RunResult
from trackers.metrics.score import Score, score_runs
from trackers.metrics.summary import ranked, summarise
from trackers.report.table import text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", type=Path, help="a dataset folder, or a CSV file in it")
    parser.add_argument("results", metavar="DIR", type=Path, help="holds TRACKER/SEQUENCE.txt files")
    parser.add_argument("--json", action="store_true", help="print every measure and curve, by tracker")


def run(arguments: argparse.Namespace) -> int:
    entries = read_dataset(arguments.dataset)
    scores: dict[Path, list[Score]] = {folder: [] for folder in tracker_folders(arguments.results)}
    status = 0
    for entry in entries:
        try:
            truth = entry.truth()
        except InputError as error:
            _tell(f"{error}. {entry.sequence} is left out for every tracker.")
            status = 1
            continue
        results = []
        for folder in scores:
            try:
                result = read_result(folder, entry.sequence, len(truth))
                if result.failed:
                    _tell(f"{folder.name} failed on {entry.sequence}: {result.error}")
            except InputError as error:
                _tell(f"{error}. It counts as a failed run.")
                result, status = RunResult.failure(len(truth), str(error)), 1
            results.append(result)
        for found, vector in zip(scores.values(), score_runs(truth, results, entry.mm_per_px), strict=True):
            found.append(Score(vector))
    if not any(scores.values()):
        raise InputError(f"{arguments.dataset} has no ground truth that can be read")

    for folder in scores:
        if differing := differing_settings(folder, (entry.sequence for entry in entries)):
            _tell(
                f"the runs in {folder} differ in {' and '.join(differing)}; run them again to compare fairly"
            )
            status = 1
    summaries = {folder.name or folder.resolve().name: summarise(found) for folder, found in scores.items()}
    if arguments.json:
        print(json.dumps({name: summary.as_json() for name, summary in ranked(summaries)}))
    else:
        print(text_table(summaries))
    return status


def _tell(message: str) -> None:
    print(f"ustrack: {message}", file=sys.stderr)
