"""`ustrack plugin`: start a tracker of your own, check it, and submit it to a site."""

import argparse
import os
from importlib import import_module
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def add_action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary)

    new = add_action("new", "write a small working tracker, with a test")
    new.add_argument("folder", metavar="FOLDER", type=Path, help="a new folder, which names the tracker")

    check = add_action("check", "run a plugin on simulated clips, as the site will")
    submit = add_action("submit", "send a plugin to a site, and follow its check and runs")
    for action in (check, submit):
        action.add_argument("plugin", metavar="PLUGIN", type=Path, help="a .py file, a folder or a zip file")
        action.add_argument("--tracker", metavar="ID", default="", help="which one, if it holds several")

    add = submit.add_argument
    add("--url", default=os.environ.get("USTRACK_URL"), help="the site's address (default: $USTRACK_URL)")
    add("--token", help="from your account page; $USTRACK_TOKEN keeps it out of your shell's history")
    add("--benchmark", metavar="NAME_OR_ID", action="append", default=[], help="run it on this; repeatable")
    add("--no-wait", action="store_true", help="return once it is sent")


def run(arguments: argparse.Namespace) -> int:
    return int(import_module(f"{__name__}_{arguments.action}").run(arguments))
