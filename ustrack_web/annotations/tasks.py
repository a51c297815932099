import threading
from typing import Any

from celery.signals import worker_ready

from ustrack_web.annotations.assisting import assist, warm_up
from ustrack_web.annotations.models import Assist
from ustrack_web.jobs.broker import app
from ustrack_web.jobs.lease import work


@app.task(name=Assist.task)
def run_assist(assist_id: int) -> None:
    work(Assist, assist_id, assist)


@worker_ready.connect
def warm_before_first_assist(**_: Any) -> None:
    if Assist.queue in app.amqp.queues.consume_from:
        threading.Thread(target=warm_up, daemon=True).start()
