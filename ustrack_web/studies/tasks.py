from ustrack_web.jobs.broker import app
from ustrack_web.jobs.lease import work
from ustrack_web.studies.models import Upload
from ustrack_web.studies.uploads.steps import next_step


@app.task(name=Upload.task)
def ingest_upload(upload_id: int) -> None:
    work(Upload, upload_id, next_step)
    # Masking leaves the job waiting, so that the erasing is done even if this worker dies now.
    work(Upload, upload_id, next_step)
