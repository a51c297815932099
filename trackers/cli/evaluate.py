"""`ustrack eval`: run trackers on a dataset, store their results and print the table."""

import argparse
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from tqdm import tqdm

from trackers.cli.run_options import (
    TRACKER_HELP,
    add_run_options,
    choose_parameters,
    make_runner,
    positive_count,
    tell,
)
from trackers.cores import usable_cores
from trackers.deep.training.record import trained_patients
from trackers.errors import InputError
from trackers.formats.dataset import Entry, read_dataset
from trackers.formats.results import write_result
from trackers.metrics.result import RunResult
from trackers.metrics.score import Score, score_run
from trackers.metrics.summary import summarise
from trackers.report.table import text_table
from trackers.running.discovery import find_tracker
from trackers.running.evaluation import Contender, Outcome, evaluate
from trackers.running.parallel import SWITCH_SECONDS
from trackers.running.runner import uses_torch
from trackers.running.spec import TrackerSpec
from trackers.tracks.track import Track

MOST_JOBS_UNASKED = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", metavar="DATASET", type=Path, help="a dataset folder, or a CSV file in it")
    add("--tracker", metavar="ID_OR_PATH", nargs="+", action="extend", required=True, help=TRACKER_HELP)
    add("--out", metavar="DIR", type=Path, required=True, help="gets TRACKER/SEQUENCE.txt and run details")
    add("--include-trained-on", action="store_true", help="keep the patients that a tracker was trained on")
    add("--jobs", metavar="N", type=positive_count, help="scans at once (default: a core each; 1 with torch)")
    add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    specs = _find_trackers(arguments.tracker)
    contenders = list(map(Contender, specs, choose_parameters(specs, arguments)))
    scores: dict[str, dict[Entry, Score]] = {spec.id: {} for spec in specs}
    sys.setswitchinterval(SWITCH_SECONDS)
    with ExitStack() as stack:
        jobs = arguments.jobs or _default_jobs(specs, arguments.threads)
        runners = [stack.enter_context(make_runner(arguments, arguments.dataset)) for _ in range(jobs)]
        runners[0].warm_up(specs[0])
        entries = read_dataset(arguments.dataset)
        truths, unreadable = _read_truths(
            entries if arguments.include_trained_on else _unseen(entries, specs)
        )
        if not truths:
            raise InputError(f"{arguments.dataset} has no ground truth that can be read")
        for spec in specs:
            _prepare_folder(arguments.out / spec.id)
        # Recorded as failed, so that no result of an earlier call passes for one of this call's.
        for entry, problem in unreadable.items():
            for contender in contenders:
                _store(Outcome(entry, contender, RunResult.failure(0, problem)), arguments)

        total, counting = len(specs) * sum(map(len, truths.values())), threading.Lock()
        bar = stack.enter_context(tqdm(total=total, unit="frame", disable=None, leave=False))

        def show_progress(more: int) -> None:
            with counting:
                bar.update(more)

        told: set[Entry] = set()
        outcomes = evaluate(runners, contenders, truths, arguments.seed, show_progress)
        for outcome in stack.enter_context(closing(outcomes)):
            entry, (spec, _), result, bad_input = outcome
            _store(outcome, arguments)
            scores[spec.id][entry] = score_run(truths[entry], result, entry.mm_per_px)
            if bad_input and entry not in told:
                tell(f"{result.error}. {entry.sequence} counts as failed for every tracker.")
                told.add(entry)
            elif result.failed and spec.available and not bad_input:
                log = arguments.out / spec.id / "runs" / f"{entry.sequence}.log"
                hint = f" (see {log})" if result.log else ""
                tell(f"{spec.id} failed on {entry.sequence}: {result.error}{hint}")

    summaries = {name: summarise([found[entry] for entry in truths]) for name, found in scores.items()}
    print(text_table(summaries))
    return int(bool(unreadable) or any(summary.failed for summary in summaries.values()))


def _default_jobs(specs: Sequence[TrackerSpec], threads: int) -> int:
    """Networks that shared a GPU or the memory bus would spoil each other's times."""
    return 1 if any(map(uses_torch, specs)) else max(min(usable_cores() // threads, MOST_JOBS_UNASKED), 1)


def _find_trackers(names: Sequence[str]) -> list[TrackerSpec]:
    # By lower case, since two names that differ only in case are one folder on macOS.
    specs: dict[str, TrackerSpec] = {}
    for spec in map(find_tracker, names):
        first = specs.setdefault(spec.id.casefold(), spec)
        if first != spec:
            raise InputError(f"{first.path} and {spec.path} are both called {spec.id}; rename one")
    for spec in specs.values():
        if not spec.available:
            tell(f"tracker {spec.id} is unavailable: {spec.problem}. Its runs count as failed.")
    return list(specs.values())


def _unseen(entries: Sequence[Entry], specs: Sequence[TrackerSpec]) -> Sequence[Entry]:
    """What one tracker was trained on is left out for all, so that the table compares like with like."""
    unseen = entries
    for spec in specs:
        trained = trained_patients(spec)
        if seen := [entry.patient for entry in entries if entry.patient in trained]:
            tell(
                f"{spec.id} was trained on patients {', '.join(sorted(set(seen)))}; their {len(seen)} "
                "targets are left out. If these are other people with the same names, "
                "add --include-trained-on"
            )
            unseen = [entry for entry in unseen if entry.patient not in trained]
    if entries and not unseen:
        raise InputError("no target is left: all are of patients that a tracker was trained on")
    return unseen


def _read_truths(entries: Sequence[Entry]) -> tuple[dict[Entry, Track], dict[Entry, str]]:
    truths, unreadable = {}, {}
    for entry in entries:
        try:
            truths[entry] = entry.truth()
        except InputError as error:
            unreadable[entry] = str(error)
            tell(f"{error}. {entry.sequence} is left out for every tracker.")
    return truths, unreadable


def _prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None


def _store(outcome: Outcome, arguments: argparse.Namespace) -> None:
    spec, parameters = outcome.contender
    write_result(
        arguments.out / spec.id,
        outcome.entry.sequence,
        outcome.result,
        version=spec.version,
        parameters=parameters,
        seed=arguments.seed,
    )
