"""The Celery application, and the care that the one-machine broker needs."""

from typing import Any

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport as SqlTransport

from ustrack_web.jobs.models import Queue

USES_SQL = settings.BROKER_URL.startswith("sqla+")
# The transport keeps its connection after a failed write, as on a full disk, and would drain a bounded pool.
SQL_OPTIONS = {"connect_args": {"timeout": 30}, "max_overflow": -1}

app = Celery("ustrack", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    # A message stays unacknowledged while it is worked on, so a busy worker takes no more.
    task_acks_late=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options=SQL_OPTIONS if USES_SQL else {"max_retries": 1},
)
app.autodiscover_tasks()


def poll_for(queue: str) -> None:
    """The SQL transport rejects this as an option. Its default of a second is too slow; polling costs CPU."""
    SqlTransport.polling_interval = 0.05 if queue == Queue.INTERACTIVE else 0.2


def create_queues() -> None:
    """Done once before workers start, since the SQL transport's own set-up races between processes."""
    with app.connection_for_write() as connection:
        for queue in Queue.values:
            app.amqp.queues[queue](connection.default_channel).declare()


def purge_delivered() -> None:
    """The SQL transport keeps every message that it has delivered."""
    if USES_SQL:
        with app.connection_for_write() as connection:
            channel: Any = connection.default_channel
            channel.session.query(channel.message_cls).filter_by(visible=False).delete()
            channel.session.commit()
