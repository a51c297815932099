"""The audit log, the status page, throttled sign-in and outages."""

import errno
import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from tests.web import factories
from ustrack_web.accounts import throttle
from ustrack_web.accounts.models import SignInAttempt
from ustrack_web.accounts.services import new_link, new_token
from ustrack_web.home import SCRATCH, clear_stale_scratch
from ustrack_web.jobs import health
from ustrack_web.operations.models import Event
from ustrack_web.runs.models import Run
from ustrack_web.studies.models import Upload

PASSWORD = "honeycomb fascicle"


@pytest.fixture(autouse=True)
def _nothing_viewed_yet():
    cache.clear()


@pytest.fixture
def user():
    person = factories.user("annotator")
    person.set_password(PASSWORD)
    person.save()
    return person


def logged(user):
    return list(Event.objects.filter(who=user.username).order_by("pk").values_list("action", "subject"))


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_the_log_says_who_viewed_changed_exported_and_deleted_what(study):
    scan = factories.target(study).scan
    administrator = factories.client("administrator")

    for _ in range(3):
        administrator.get(f"/api/scans/{scan.pk}/")
    made = administrator.post("/api/studies/", {"name": "new"}).json()
    administrator.get(f"/api/studies/{study.pk}/export/")
    administrator.delete(f"/api/scans/{scan.pk}/")

    assert logged(administrator.user) == [
        ("signed in", ""),
        ("viewed", f"scans/{scan.pk}"),
        ("changed", f"studies/{made['id']}"),
        ("exported", f"studies/{study.pk}"),
        ("deleted", f"scans/{scan.pk}"),
    ]


def test_the_log_knows_a_token_by_its_user_and_records_refusals(study):
    stranger = factories.user("researcher")
    program = APIClient(headers={"Authorization": f"Bearer {new_token(stranger, 'laptop')[1]}"})
    program.get(f"/api/studies/{study.pk}/")
    assert logged(stranger) == [("was refused", f"studies/{study.pk}")]


def test_the_log_holds_no_secret(user):
    link = new_link(user)
    Client().get(link)
    sign_in(PASSWORD, "typed in the wrong field")
    sign_in(user.username, "wrong")
    factories.client("annotator").get("/", {"search": "MRN-4711"})

    assert logged(user) == [("signed in", ""), ("failed to sign in", "")]
    everything = str([*Event.objects.values(), *SignInAttempt.objects.values()])
    assert link.split("/")[2] not in everything
    assert PASSWORD not in everything
    assert "MRN" not in everything


def test_the_log_can_be_filtered_and_shows_names_as_text(study):
    study.name = "<script>alert(1)</script>"
    study.save()
    annotator, administrator = factories.client("annotator", study), factories.client("administrator")
    annotator.get(f"/studies/{study.pk}/")

    [event] = administrator.get("/api/audit/", {"subject": f"studies/{study.pk}"}).json()["results"]
    page = administrator.get("/audit/", {"who": annotator.user.username, "action": "viewed", "subject": ""})

    assert event["who"] == annotator.user.username
    assert len(page.context["rows"]) == 1
    assert "&lt;script&gt;alert(1)" in page.text


def test_guessing_is_stopped_for_a_while_but_a_link_still_works(user):
    for _ in range(throttle.MOST_ATTEMPTS):
        assert "correct username" in sign_in(user.username, "wrong").text

    assert "Too many wrong passwords" in sign_in(user.username, PASSWORD).text
    assert Client().get(new_link(user)).status_code == 302
    SignInAttempt.objects.update(at=timezone.now() - timedelta(minutes=throttle.WINDOW_MINUTES))
    assert sign_in(user.username, PASSWORD).status_code == 302


def test_right_passwords_are_not_counted(user):
    assert {sign_in(user.username, PASSWORD).status_code for _ in range(throttle.MOST_ATTEMPTS + 1)} == {302}


def test_the_status_shows_workers_queues_failures_and_disk(study):
    factories.target(study)
    factories.entered(study, "static", "ncc")
    Run.objects.filter(pk=Run.objects.first().pk).update(status="failed", error="it raised")
    Upload.objects.create(study=study, uploader=factories.user("annotator"), status="failed", error="Ann.mp4")
    health.beat(["ingest"])
    administrator = factories.client("administrator")

    status = administrator.get("/api/status/").json()

    assert status["missing"] == ["interactive", "runs", "sweeper"]
    assert [worker["duty"] for worker in status["workers"]] == ["ingest"]
    [runs] = [work for work in status["work"] if work["kind"] == "run"]
    assert (runs["queued"], runs["failed"]) == (1, 1)
    assert {failure["error"] for failure in status["failures"]} == {
        "it raised",
        "Only its uploader sees why.",
    }
    assert 0 < status["disk"]["free_bytes"] < status["disk"]["total_bytes"]
    assert "No worker serves the runs queue" in administrator.get("/status/").text


@pytest.mark.parametrize("path", ["/status/", "/api/status/"])
@pytest.mark.parametrize(
    ("error", "status", "words"),
    [(OSError(errno.ENOSPC, "full"), 507, "disk is full"), (OperationalError(), 503, "its database")],
)
def test_an_outage_is_named(monkeypatch, path, error, status, words):
    def fail():
        raise error

    monkeypatch.setattr("ustrack_web.operations.status.missing_duties", fail)
    response = factories.client("administrator").get(path)
    assert (response.status_code, words in response.text) == (status, True)


def test_the_deployment_check_is_clean_behind_https():
    environment = os.environ | {
        "USTRACK_URL": "https://ustrack.example",
        "DJANGO_SETTINGS_MODULE": "ustrack_web.settings",
    }
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


def test_what_killed_workers_left_is_cleared_and_work_in_hand_is_not():
    for name in ("left", "in hand"):
        (SCRATCH / name / "frames").mkdir(parents=True)
    os.utime(SCRATCH / "left", (0, 0))
    clear_stale_scratch()
    assert ((SCRATCH / "left").exists(), (SCRATCH / "in hand").exists()) == (False, True)
