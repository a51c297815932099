import logging
import sys
from importlib import import_module
from typing import Any

from celery.signals import worker_ready

from trackers.running.parallel import SWITCH_SECONDS
from ustrack_web.jobs.broker import app
from ustrack_web.jobs.lease import work
from ustrack_web.runs.execution import Batch
from ustrack_web.runs.models import Run, Training
from ustrack_web.runs.training.services import train
from ustrack_web.submissions.hosting import Host

logger = logging.getLogger(__name__)


@app.task(name=Run.task)
def run_batch(job_id: int) -> None:
    """The named run or check is in line with the others, so the batch reaches it in its turn."""
    with Host() as host:
        Batch(host).work()


@app.task(name=Training.task)
def fine_tune(job_id: int) -> None:
    work(Training, job_id, train)


@worker_ready.connect
def prepare_for_runs(**_: Any) -> None:
    if Run.queue.value in app.amqp.queues.consume_from:
        sys.setswitchinterval(SWITCH_SECONDS)
        # Here OpenCV only converts frames, and its idle threads would spin on the trackers' cores.
        import_module("cv2").setNumThreads(1)
        with Host() as host:
            if host.problem:
                logger.warning("This worker %s. It will run only submissions that are trusted.", host.problem)
