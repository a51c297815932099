"""How a worker takes a job, keeps it, and hands in exactly one result."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.db.models.functions import Now

from trackers.errors import InputError
from ustrack_web.jobs.disk import is_full
from ustrack_web.jobs.models import DISK_FULL, SERVER_FAILED, Status
from ustrack_web.jobs.services import AnyJob

logger = logging.getLogger(__name__)

RENEW_SECONDS = 0.5
DATABASE_AWAY = (OperationalError, InterfaceError)


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and no database takes half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


class LeaseLost(Exception):
    """The job was cancelled, deleted, or given to another worker."""


class Lease(Generic[AnyJob]):
    def __init__(self, job: AnyJob, token: uuid.UUID) -> None:
        self.job = job
        self.token = token
        self._held = type(job)._default_manager.filter(pk=job.pk, lease=token)
        self._progress = 0.0
        self._lost = False

    def report(self, progress: float) -> None:
        """Note progress from 0 to 1; cheap enough for every frame. Raises if the work should stop."""
        if self._lost:
            raise LeaseLost
        self._progress = min(progress, 1.0)

    @contextmanager
    def finishing(self, error: str = "") -> Iterator[None]:
        """The transaction in which to write the result. It opens only for the lease's holder."""
        status = Status.FAILED if error else Status.DONE
        with transaction.atomic():
            if not self._held.update(
                status=status, error=storable(error), progress=1, lease=None, worked_at=Now()
            ):
                raise LeaseLost
            yield

    def fail(self, error: str) -> None:
        with suppress(LeaseLost), self.finishing(error):
            pass

    def renew_until(self, over: threading.Event) -> None:
        while not over.wait(RENEW_SECONDS):
            try:
                self._lost = not self._held.update(progress=self._progress, worked_at=Now())
            except DATABASE_AWAY:
                connection.close()
        connection.close()


def work(kind: type[AnyJob], job_id: int, do: Callable[[Lease[AnyJob]], None]) -> None:
    """Call `do` if the job is still waiting. It must end in `lease.finishing()`, or raise."""
    token = uuid.uuid4()
    jobs = kind._default_manager.filter(pk=job_id)
    jobs.filter(status=Status.QUEUED).update(
        status=Status.RUNNING, lease=token, attempts=F("attempts") + 1, worked_at=Now()
    )
    if (job := jobs.filter(lease=token).first()) is None:
        return

    lease = Lease(job, token)
    over = threading.Event()
    threading.Thread(target=lease.renew_until, args=[over], daemon=True).start()
    try:
        do(lease)
    except LeaseLost:
        pass
    except DATABASE_AWAY:
        logger.warning("The database went away during %s %s; the sweeper will resend it.", kind.task, job_id)
        connection.close()
    except InputError as error:
        lease.fail(str(error))
    except Exception as error:
        logger.exception("%s %s failed", kind.task, job_id)
        lease.fail(DISK_FULL if is_full(error) else SERVER_FAILED)
    finally:
        over.set()
