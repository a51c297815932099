"""Snapshots never change, and show nobody more than they may see."""

import json

import pytest
from rest_framework.test import APIClient

from tests.web import factories
from trackers.report.views import VIEWS
from ustrack_web.annotations.references import approve
from ustrack_web.leaderboards.models import Snapshot
from ustrack_web.studies.models import Patient, Scan
from ustrack_web.studies.signals import patient_deleting


@pytest.fixture
def admin():
    return factories.client("administrator")


def ranked(study, patients=5, hidden=False):
    targets = [factories.target(study, hidden=hidden) for _ in range(patients)]
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    return benchmark, targets


def take(client, benchmark, **filters):
    return client.post("/api/snapshots/", {"benchmark": benchmark.pk, **filters}).json()


def publish(client, snapshot, published=True):
    return client.patch(f"/api/snapshots/{snapshot['id']}/", {"published": published}).status_code


def everything(client, snapshot):
    pages = [client.get(snapshot["link"], {"view": view}) for view in VIEWS]
    pages += [client.get(f"{snapshot['link']}tables/{table}.csv") for table in ("references", "weakest")]
    return "".join(page.text for page in [*pages, client.get(f"/api/snapshots/{snapshot['id']}/")])


def names_in(text, targets):
    return any(target.name in text or target.scan.patient.pseudonym in text for target in targets)


def test_a_snapshot_outlasts_a_correction_and_its_benchmark(study, admin, django_capture_on_commit_callbacks):
    benchmark, [target] = ranked(study, patients=1)
    entry = benchmark.entries.get()
    url = f"/api/snapshots/{take(admin, benchmark)['id']}/"
    before = admin.get(url).json()["content"]

    with django_capture_on_commit_callbacks(execute=True):
        approve(target, factories.truth(speed=0), by=None)
    later = admin.get(f"/api/snapshots/{take(admin, benchmark)['id']}/").json()["content"]
    admin.delete(f"/api/benchmarks/{benchmark.pk}/")

    assert admin.get(url).json()["content"] == before != later
    _, trackers, references = before["views"]["setup"]
    assert trackers["rows"][0]["version"] == entry.configuration.version.digest[:16]
    assert trackers["rows"][0]["hardware"] == target.runs.get().result.hardware
    assert references["rows"][0]["reference"] == 1


def test_the_public_sees_means_once_published_and_never_a_patient(study, admin):
    benchmark, targets = ranked(study)
    snapshot, visitor = take(admin, benchmark), APIClient()
    assert visitor.get(snapshot["link"]).status_code == 302

    assert publish(admin, snapshot) == 200

    assert names_in(everything(admin, snapshot), targets)
    for stranger in (visitor, factories.client("annotator")):
        text = everything(stranger, snapshot)
        assert "5 targets of 5 open patients" in text
        assert not names_in(text, targets)
        assert "worst/" not in text
    assert visitor.get(f"{snapshot['link']}tables/ranking.tex").status_code == 200
    publish(admin, snapshot, False)
    assert visitor.get(f"{snapshot['link']}tables/ranking.tex").status_code == 404


def test_four_patients_cannot_be_published(study, admin):
    assert publish(admin, take(admin, ranked(study, patients=4)[0])) == 400


def test_a_filter_forbidden_to_researchers_does_not_reach_them_through_a_snapshot(study, admin):
    benchmark, targets = ranked(study, patients=6, hidden=True)
    Scan.objects.exclude(pk=targets[0].scan_id).update(scanner="Acme")
    researcher = factories.client("researcher", study)
    whole, all_but_one = take(researcher, benchmark), take(admin, benchmark, scanner="Acme")

    assert "5 or more" in take(researcher, benchmark, scanner="Acme")["detail"]
    assert "6 hidden patients" in everything(researcher, whole)
    assert not names_in(everything(researcher, whole), targets)
    assert researcher.get(f"/api/snapshots/{all_but_one['id']}/").json()["content"] is None
    assert publish(admin, all_but_one) == 400


def test_a_patient_hidden_later_is_hidden_in_earlier_snapshots(study):
    benchmark, targets = ranked(study)
    researcher = factories.client("researcher", study)
    snapshot = take(researcher, benchmark)
    assert names_in(everything(researcher, snapshot), targets)
    Patient.objects.filter(pk=targets[0].scan.patient_id).update(hidden=True)
    assert not names_in(everything(researcher, snapshot), targets)


def test_deleting_a_patient_leaves_only_the_means(study, admin):
    benchmark, targets = ranked(study)
    patient = targets[0].scan.patient
    whole, alone = take(admin, benchmark), take(admin, benchmark, patient=patient.pk)
    other = take(admin, benchmark, patient=targets[1].scan.patient_id)

    patient_deleting.send(Patient, patient=patient)

    assert not names_in(json.dumps(list(Snapshot.objects.values_list("details", "aggregates"))), targets[:1])
    assert "5 targets of 5 open patients" in admin.get(whole["link"]).text
    assert "its scores are not shown" in admin.get(alone["link"]).text
    assert names_in(everything(admin, other), targets[1:2])


def test_an_empty_leaderboard_cannot_be_frozen(study, admin):
    factories.target(study)
    assert "nothing to freeze" in take(admin, factories.entered(study, "static"))["detail"]
