"""`ustrack demo`: the site, with a simulated study and a benchmark on it."""

import argparse
import tempfile
from pathlib import Path

from django.db import transaction

from trackers.formats.dataset import read_dataset
from trackers.running.discovery import find_installed
from trackers.simulation.demo import write_demo_dataset
from ustrack_web.accounts.services import first_administrator
from ustrack_web.commands.import_dataset import import_entries
from ustrack_web.commands.serve import serve
from ustrack_web.commands.web import add_port
from ustrack_web.home import SCRATCH
from ustrack_web.runs.benchmarks import create_benchmark
from ustrack_web.runs.entries import configure, enter
from ustrack_web.studies.models import Study

NAME = "Demo (simulated)"
DESCRIPTION = "Made by ustrack's simulator, with exact ground truth. No patient is in these scans."
TRACKERS = ["static", "ncc", "sono"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port(parser)


def run(arguments: argparse.Namespace) -> int:
    return serve(arguments.port, once_up=add_demo)


def add_demo() -> None:
    """The benchmark comes last, so a start that was interrupted goes on where it stopped."""
    study, _ = Study.objects.get_or_create(name=NAME, defaults={"description": DESCRIPTION})
    if study.benchmarks.exists():
        return
    print("Simulating the demo's scans...", flush=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        dataset = Path(scratch, "demo")
        write_demo_dataset(dataset)
        import_entries(study, read_dataset(dataset))
    owner = first_administrator()
    with transaction.atomic():
        benchmark = create_benchmark(owner, NAME, [study])
        enter(benchmark, [configure(find_installed(tracker), {}) for tracker in TRACKERS], owner)
    print("The demo study is in; its leaderboard is under Benchmarks.", flush=True)
