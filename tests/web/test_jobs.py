"""The lease and the sweeper, on one kind of job."""

import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.web import factories
from ustrack_web.jobs import services, sweeper
from ustrack_web.jobs.broker import app
from ustrack_web.jobs.lease import work
from ustrack_web.jobs.models import DISK_FULL
from ustrack_web.studies.models import Upload

LONG_AGO = timezone.now() - timedelta(days=30)


@pytest.fixture
def job(study):
    return Upload.objects.create(study=study, uploader=factories.user("annotator"), folder="uploads/none")


@pytest.fixture
def sweep(monkeypatch, django_capture_on_commit_callbacks):
    """Sweeps once, and gives the ids that were sent."""

    def sweep_once():
        sent = []
        monkeypatch.setattr(app, "send_task", lambda name, args, queue: sent.extend(args))
        with django_capture_on_commit_callbacks(execute=True):
            sweeper.sweep()
        return sent

    return sweep_once


def finish_as(name, results):
    def do(lease):
        with lease.finishing():
            results.append(name)

    return do


def test_a_message_that_arrives_twice_gives_one_result(job):
    results = []
    work(Upload, job.pk, finish_as("first", results))
    work(Upload, job.pk, finish_as("second", results))
    assert results == ["first"]


def test_a_worker_that_lost_its_lease_cannot_hand_in_a_result(job, sweep):
    results = []

    def freeze_then_finish(lease):
        Upload.objects.update(worked_at=LONG_AGO)
        assert sweep() == [job.pk]
        work(Upload, job.pk, finish_as("successor", results))
        finish_as("frozen", results)(lease)

    work(Upload, job.pk, freeze_then_finish)

    job.refresh_from_db()
    assert (results, job.status, job.attempts) == (["successor"], "done", 2)


def test_a_cancelled_job_keeps_no_result_and_can_be_retried(job):
    results = []

    def cancelled_meanwhile(lease):
        services.cancel(Upload.objects.all())
        finish_as("cancelled", results)(lease)

    work(Upload, job.pk, cancelled_meanwhile)
    assert Upload.objects.get().status == "cancelled"
    services.retry(Upload.objects.all())
    work(Upload, job.pk, finish_as("retried", results))
    assert results == ["retried"]


@pytest.mark.parametrize(
    ("error", "message"),
    [(KeyError("/secret/path"), "The server failed"), (OSError(errno.ENOSPC, "No space"), "disk is full")],
)
def test_an_error_while_finishing_undoes_the_result_and_fails_the_job(job, error, message):
    def half_finish(lease):
        with lease.finishing():
            Upload.objects.update(patient="half written")
            raise error

    work(Upload, job.pk, half_finish)

    job.refresh_from_db()
    assert (job.status, job.patient) == ("failed", "")
    assert message in job.error
    assert "secret" not in job.error


def test_a_job_that_keeps_killing_its_worker_fails(job, sweep):
    Upload.objects.update(status="running", worked_at=LONG_AGO, attempts=sweeper.MOST_ATTEMPTS)
    assert sweep() == []
    assert Upload.objects.get().status == "failed"


def test_a_lost_message_is_resent_a_bounded_number_of_times(job, sweep):
    assert sweep() == []
    sent = []
    for _ in range(sweeper.MOST_RESENDS + 3):
        Upload.objects.update(sent_at=LONG_AGO)
        sent += sweep()
    assert sent == [job.pk] * sweeper.MOST_RESENDS
    assert Upload.objects.get().status == "failed"


def test_a_job_in_line_behind_a_busy_worker_is_left_alone(job, sweep):
    Upload.objects.update(sent_at=LONG_AGO)
    Upload.objects.create(study=job.study, uploader=job.uploader, status="running", worked_at=timezone.now())
    assert sweep() == []


def test_the_site_is_unhealthy_without_its_workers(client):
    response = client.get("/healthz")
    assert response.status_code == 503
    assert "sweeper" in response.json()["missing"]


def test_a_job_that_met_a_full_disk_goes_on_once_there_is_room(job, sweep, monkeypatch):
    Upload.objects.update(status="failed", error=DISK_FULL, attempts=1, worked_at=LONG_AGO)
    with monkeypatch.context() as while_full:
        while_full.setattr(sweeper, "free_bytes", lambda: 0)
        assert sweep() == []
    assert sweep() == [job.pk]

    Upload.objects.update(status="failed", error=DISK_FULL, attempts=sweeper.MOST_RESENDS + 1)
    assert sweep() == []
