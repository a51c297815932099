"""Finds the command that was asked for, and turns bad input into a plain message."""

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, TypeAlias

from trackers.errors import InputError

Loader: TypeAlias = Callable[[str], ModuleType]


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


def parse(
    argv: Sequence[str], commands: Mapping[str, Command], load: Loader = import_module
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ustrack", description="Track nerves in ultrasound scans.")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    # Only the chosen command is set up and imported, which keeps every start quick.
    chosen = {name: commands[name] for name in argv[:1] if name in commands}
    for name, command in (chosen or commands).items():
        subparser = subparsers.add_parser(name, help=command.summary, description=command.summary)
        if chosen:
            module = load(command.module)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(
    argv: Sequence[str], commands: Mapping[str, Command] = COMMANDS, load: Loader = import_module
) -> int:
    try:
        arguments = parse(argv, commands, load)
        return int(arguments.run(arguments))
    except (InputError, OSError) as error:
        print(f"ustrack: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
