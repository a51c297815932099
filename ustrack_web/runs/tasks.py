from trackers.running.runner import Runner
from ustrack_web.jobs.broker import app
from ustrack_web.runs.execution import Batch
from ustrack_web.runs.models import Run


@app.task(name=Run.task)
def run_batch(run_id: int) -> None:
    """The named run is in line with the others, so the batch reaches it in its turn."""
    with Runner() as runner:
        Batch(runner).work()
