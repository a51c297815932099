"""Who may fine-tune on whom. tests/site/test_training.py presses the button."""

import pytest

from tests.web import factories
from ustrack_web.runs.models import Training
from ustrack_web.runs.training.services import register
from ustrack_web.studies.models import Patient, Scan

pytest.importorskip("torch")


def start(client, study, **options):
    return client.post("/api/trainings/", {"tracker": "dcfnet", "study": study.pk, **options})


def learnt_from():
    return sorted(Training.objects.first().patients.values_list("pseudonym", flat=True))


@pytest.mark.parametrize("role", ["researcher", "administrator"])
def test_hidden_patients_are_never_trained_on(study, role):
    factories.target(study, "open")
    hidden = factories.target(study, "hidden", hidden=True).scan.patient
    client = factories.client(role, study)

    assert start(client, study).status_code == 201
    assert learnt_from() == ["open"]
    assert start(client, study, patients=[hidden.pk]).status_code == 400


def test_some_patients_can_be_left_for_testing(study):
    for name in "abcd":
        factories.target(study, name)
    start(factories.client("researcher", study), study, held_out=50)
    assert learnt_from() == ["a", "c"]


def test_another_study_and_an_untrainable_tracker_are_refused(study):
    factories.target(study)
    assert start(factories.client("researcher"), study).status_code == 400
    assert "cannot be trained" in start(factories.client("researcher", study), study, tracker="ncc").text


def test_a_version_knows_copies_of_its_scans_and_patients_deleted_meanwhile(study, tmp_path):
    plugin = tmp_path / "tuned.py"
    plugin.write_text("class T:\n    def init(self, image, box): ...\n    def update(self, image): ...\n")
    kept, deleted, copy, _ = (
        factories.target(where).scan for where in [study, study, factories.study(), study]
    )
    kept.checksum = "the same"
    Scan.objects.filter(pk__in=[kept.pk, copy.pk]).update(checksum=kept.checksum)
    Patient.objects.filter(pk=deleted.patient_id).delete()

    version = register(plugin, factories.user("researcher"), [kept, deleted])

    assert set(version.trained_on.all()) == {kept.patient, copy.patient}
    assert version.trained_on_deleted
