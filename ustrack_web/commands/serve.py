"""`ustrack serve`: the whole site on one machine."""

import argparse
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings

from trackers.cores import usable_cores
from trackers.errors import InputError
from ustrack_web.accounts.services import first_administrator, new_link
from ustrack_web.commands.migrate import migrate
from ustrack_web.commands.supervisor import Supervisor
from ustrack_web.commands.web import LOOPBACK, add_port, answers
from ustrack_web.home import HOME
from ustrack_web.jobs.health import missing_duties
from ustrack_web.jobs.models import Heartbeat, Queue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port(parser)


def run(arguments: argparse.Namespace) -> int:
    return serve(arguments.port)


def serve(port: int, once_up: Callable[[], None] = lambda: None) -> int:
    check_free(port)
    migrate()
    # Beats left by the last start would make the site look healthy before it is.
    Heartbeat.objects.all().delete()
    processes = [
        ["web", "--port", str(port)],
        ["worker", "--queue", Queue.INTERACTIVE, "--jobs", "2"],
        ["worker", "--queue", Queue.INGEST, "--jobs", "2"],
        ["worker", "--queue", Queue.RUNS, "--jobs", str(usable_cores())],
        ["sweeper"],
    ]
    # A shell starts background jobs with SIGINT ignored, so it is asked for by name.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Supervisor(processes) as supervisor:
        address = f"http://{LOOPBACK}:{port}"
        while missing_duties() or not answers(f"{address}/healthz"):
            if supervisor.stopped():
                raise InputError("part of the site could not start; its message is above")
            time.sleep(0.1)
        announce(settings.SITE_URL or address)
        once_up()
        while True:
            time.sleep(1)
            supervisor.restart_stopped()
    return 0


def check_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port} ({os.strerror(error.errno or 0)}); try --port"
        ) from error


def announce(address: str) -> None:
    administrator = first_administrator()
    print(f"ustrack is running, with its data in {HOME}. Ctrl-C stops it.")
    if administrator.has_usable_password():
        print(f"Open {address}/", flush=True)
    else:
        print(f"This link signs in {administrator} once: {address}{new_link(administrator)}", flush=True)
