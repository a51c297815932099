"""`ustrack trackers`: list the trackers, or describe one."""

import argparse
import json

from trackers.parameters import Parameter, Value
from trackers.running.discovery import find_tracker, list_trackers
from trackers.running.spec import TrackerSpec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tracker", metavar="ID_OR_PATH", nargs="?", help="show this tracker's parameters")
    parser.add_argument("--json", action="store_true", help="print a list of objects, with every detail")


def run(arguments: argparse.Namespace) -> int:
    specs = [find_tracker(arguments.tracker)] if arguments.tracker else list_trackers()
    if arguments.json:
        print(json.dumps([spec.as_json() for spec in specs], indent=2))
        return 0
    width = max((len(spec.id) for spec in specs), default=0)
    for spec in specs:
        summary = (spec.description or spec.title) if spec.available else f"Unavailable: {spec.problem}"
        print(f"{spec.id:{width}}  {summary}")
    if arguments.tracker:
        _print_details(specs[0])
    return 0


def _print_details(spec: TrackerSpec) -> None:
    if spec.version:
        print(f"Version {spec.version}; takes {spec.image} images.")
    for parameter in spec.parameters.values():
        setting = _setting(parameter.name, parameter.default)
        print(f"  {setting} ({_allowed(parameter)})  {parameter.help}".rstrip())
    for name, values in spec.presets.items():
        print(f"Preset {name}: {' '.join(_setting(*item) for item in values.items())}")


def _setting(name: str, value: Value) -> str:
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"


def _allowed(parameter: Parameter) -> str:
    bounds = (("at least", parameter.min), ("at most", parameter.max))
    kind = " | ".join(map(str, parameter.choices)) or parameter.type
    return ", ".join([kind, *(f"{words} {bound:g}" for words, bound in bounds if bound is not None)])
