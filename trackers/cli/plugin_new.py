"""`ustrack plugin new`: copy the starter plugin under a new name."""

import argparse
import shlex
from pathlib import Path

from trackers.errors import InputError
from trackers.running.manifest import ID
from trackers.running.sources import plugin_files

STARTER = Path(__file__).with_name("starter")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    name = folder.resolve().name
    if not ID.fullmatch(name):
        raise InputError(f"{name!r} cannot name a tracker: use up to 64 letters, digits, - and _")
    if folder.is_file() or any(plugin_files(folder)):
        raise InputError(f"{folder} exists already; choose another name")
    folder.mkdir(parents=True, exist_ok=True)
    for path in plugin_files(STARTER):
        text = path.read_text(encoding="utf-8").replace("[trackers.starter", f"[trackers.{name}")
        (folder / path.name).write_text(text, encoding="utf-8")
    place = shlex.quote(str(folder))
    print(f"Wrote {folder}. Edit its tracker.py, then:")
    print(f"  ustrack plugin check {place}")
    print(f"  ustrack plugin submit {place} --url ADDRESS --benchmark NAME")
    return 0
