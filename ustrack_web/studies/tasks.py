from ustrack_web.jobs.broker import app
from ustrack_web.jobs.lease import work
from ustrack_web.studies.ingest import ingest
from ustrack_web.studies.models import Upload


@app.task(name=Upload.task)
def ingest_upload(upload_id: int) -> None:
    work(Upload, upload_id, ingest)
