"""`ustrack health`: whether one part of the site is alive on this machine, for a container's health check."""

import argparse
import socket

from trackers.errors import InputError
from ustrack_web.commands.web import LOOPBACK, add_port, answers
from ustrack_web.jobs.health import DUTIES, living


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("part", choices=["web", *DUTIES])
    add_port(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.part == "web":
        alive = answers(f"http://{LOOPBACK}:{arguments.port}/sign-in/")
    else:
        alive = living().filter(duty=arguments.part, process__startswith=f"{socket.gethostname()}:").exists()
    if not alive:
        raise InputError(f"{arguments.part} is not running on this machine")
    return 0
