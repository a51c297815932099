"""Finds the command that was asked for, and turns bad input into a plain message."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from trackers.errors import InputError


class Command(NamedTuple):
    """`module` defines `add_arguments(parser)` and `run(arguments)`, which returns the exit status."""

    module: str
    summary: str


COMMANDS = {
    "trackers": Command("trackers.cli.list_trackers", "list the trackers"),
    "track": Command("trackers.cli.track", "follow one box through a scan"),
    "eval": Command("trackers.cli.evaluate", "run trackers on a dataset and score them"),
    "score": Command("trackers.cli.score", "score stored results against a dataset"),
    "report": Command("trackers.cli.report", "write the leaderboard as one HTML file"),
    "frames": Command("trackers.cli.frames", "write a scan's frames as PNG files"),
    "fill": Command("trackers.cli.fill", "fill the frames between keyframes, guided by a tracker"),
    "plugin": Command("trackers.cli.plugin", "start, check or submit a tracker of your own"),
    "convert": Command("trackers.cli.convert", "convert an annotation to another format"),
    "simulate": Command("trackers.cli.simulate", "make simulated scans with exact ground truth"),
    "train": Command("trackers.cli.train", "train a tracker, or fine-tune it on a dataset"),
}


def parse(argv: Sequence[str], commands: Mapping[str, Command]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ustrack", description="Track nerves in ultrasound scans.")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, command in commands.items():
        subparser = subparsers.add_parser(name, help=command.summary, description=command.summary)
        # Only the chosen command is imported, which keeps every start quick.
        if argv and argv[0] == name:
            module = import_module(command.module)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(argv: Sequence[str], commands: Mapping[str, Command] = COMMANDS) -> int:
    try:
        arguments = parse(argv, commands)
        return int(arguments.run(arguments))
    except (InputError, OSError) as error:
        print(f"ustrack: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
