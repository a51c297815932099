"""The options that `track` and `eval` share: parameters, seed, threads and limits."""

import argparse
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from trackers.errors import InputError
from trackers.running.confinement import Confinement
from trackers.running.runner import MAX_SEED, Limits, Runner
from trackers.running.spec import TrackerSpec

TRACKER_HELP = "an id from `ustrack trackers`, a .py file, or a plugin folder"


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--param",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="sets a parameter in each tracker that has it, or with TRACKER.NAME=VALUE in one; repeatable",
    )
    add("--preset", default="", help="a named set of parameters, such as paper")
    add("--seed", type=_seed, default=0, help="the same seed gives the same boxes (default: %(default)s)")
    add(
        "--threads",
        metavar="N",
        type=positive_count,
        default=1,
        help="for each tracker (default: %(default)s)",
    )
    add("--confine", action="store_true", help="confine the tracker as the site does a submitted one")
    for method, default in (("init", Limits.init_seconds), ("update", Limits.update_seconds)):
        add(
            f"--{method}-timeout",
            metavar="SECONDS",
            type=_seconds,
            default=default,
            help=f"a run fails if one {method} takes longer (default: %(default)s)",
        )


def make_runner(arguments: argparse.Namespace, *private: Path) -> Runner:
    """A confined tracker must not be able to read `private`."""
    # Here OpenCV only converts frames. Its idle threads would spin on the cores that trackers are timed on.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    confinement = Confinement(keep_out=private) if arguments.confine else None
    return Runner(arguments.threads, Limits(arguments.init_timeout, arguments.update_timeout), confinement)


def choose_parameters(specs: Sequence[TrackerSpec], arguments: argparse.Namespace) -> list[dict[str, object]]:
    """Each tracker's values. A parameter or preset that none of them has is a mistake, never ignored."""
    given: dict[str, dict[str, str]] = {spec.id: {} for spec in specs}
    # Those that name their tracker come last, and so win.
    for setting in sorted(arguments.param, key=lambda text: "." in text.partition("=")[0]):
        key, equals, value = setting.partition("=")
        tracker, _, name = key.strip().rpartition(".")
        if not equals:
            raise InputError(f"--param {setting}: write NAME=VALUE")
        if tracker and tracker not in given:
            raise InputError(f"--param {setting}: {tracker} is not among the trackers given")
        meant = [spec for spec in specs if tracker in ("", spec.id)]
        for spec in [spec for spec in meant if name in spec.parameters] or meant:
            given[spec.id][name] = value
    with_preset = [spec for spec in specs if arguments.preset in spec.presets] or specs
    values = []
    for spec in specs:
        if spec not in with_preset and spec.parameters:
            tell(f"{spec.id} has no preset {arguments.preset}, so it keeps its defaults")
        preset = arguments.preset if spec in with_preset else ""
        values.append(spec.resolve_parameters(given[spec.id], preset) if spec.available else {})
    return values


def tell(message: str) -> None:
    """Prints above the progress bar, if there is one."""
    tqdm.write(f"ustrack: {message}", file=sys.stderr)


def _seed(text: str) -> int:
    return _whole_number(text, 0, MAX_SEED)


def positive_count(text: str) -> int:
    return _whole_number(text, 1, 1024)


def _whole_number(text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and least <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0, not {text!r}")
    return seconds
