"""The `ustrack` program: the library's commands and the site's."""

import gc
import sys
from importlib import import_module
from types import ModuleType

from trackers.cli import main as library
from trackers.cli.main import Command

SITE_COMMANDS = {
    "demo": Command("ustrack_web.commands.demo", "start the site with a simulated study"),
    "serve": Command("ustrack_web.commands.serve", "start the site, its workers and the sweeper"),
    "import": Command("ustrack_web.commands.import_dataset", "load a dataset into the site"),
    "export": Command("ustrack_web.commands.export_study", "write a study as a dataset"),
    "link": Command("ustrack_web.commands.link", "print a link that signs a user in once"),
    "backup": Command("ustrack_web.commands.backup", "write the whole install to one file, while it runs"),
    "restore": Command("ustrack_web.commands.restore", "fill an empty install from a backup"),
    "migrate": Command("ustrack_web.commands.migrate", "bring the database up to date"),
    "web": Command("ustrack_web.commands.web", "run the site alone"),
    "worker": Command("ustrack_web.commands.worker", "run one worker alone"),
    "sweeper": Command("ustrack_web.commands.sweeper", "run the sweeper alone"),
    "health": Command("ustrack_web.commands.health", "check that one part of the site is running here"),
}


def main() -> int:
    return library.main(sys.argv[1:], SITE_COMMANDS | library.COMMANDS, _import_for_good)


def _import_for_good(name: str) -> ModuleType:
    """Looking for garbage among modules, as they load and at exit, took a fifth of a short command."""
    gc.disable()
    module = import_module(name)
    gc.freeze()
    gc.enable()
    return module
