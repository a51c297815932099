"""`ustrack worker`: one Celery worker."""

import argparse
import os
import threading
import warnings
from typing import Any

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import worker_ready

from ustrack_web.commands.supervisor import exit_with_supervisor
from ustrack_web.home import clear_stale_scratch
from ustrack_web.jobs import health
from ustrack_web.jobs.broker import app, poll_for
from ustrack_web.jobs.models import Queue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--queue", choices=Queue.values, required=True, help="the kind of work to take")
    parser.add_argument("--jobs", type=int, default=1, help="how many jobs to work on at once (default: 1)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.queue == Queue.RUNS:
        # On a machine that they share, annotators come before benchmarks.
        os.nice(15)
    exit_with_supervisor()

    poll_for(arguments.queue)

    def chores() -> None:
        health.beat([arguments.queue])
        clear_stale_scratch()

    def start_beating(**_: Any) -> None:
        threading.Thread(target=health.repeat_forever, args=[chores], daemon=True).start()

    worker_ready.connect(start_beating, weak=False)
    # Celery's eight lines about running as root, once for each worker, would bury the sign-in link.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Nor does it matter what Celery will do to a task when the broker goes: the lease decides.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
    # Django's checks would import every view, which a worker never uses.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Threads are enough, since trackers run in child processes and decoding releases the GIL.
    app.worker_main(
        [
            *["--quiet", "worker", "--pool=threads", f"--concurrency={arguments.jobs}"],
            *[f"--queues={arguments.queue}", "--without-gossip", "--without-mingle", "--without-heartbeat"],
        ]
    )
    return 0
