"""Entries, their runs, and what a changed reference does to them."""

import pytest

from tests.web import factories
from ustrack_web.annotations.references import approve
from ustrack_web.runs.models import Run
from ustrack_web.submissions.models import TrackerVersion


@pytest.fixture
def admin():
    return factories.client("administrator")


@pytest.fixture
def correct(django_capture_on_commit_callbacks):
    def approve_and_commit(target, track):
        with django_capture_on_commit_callbacks(execute=True):
            approve(target, track, by=None)

    return approve_and_commit


def board(client, benchmark, **filters):
    return client.get(f"/api/benchmarks/{benchmark.pk}/leaderboard/", filters).json()


def test_a_corrected_reference_rescores_without_running_again(study, admin, correct):
    target = factories.target(study)
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    assert board(admin, benchmark)["rows"][0]["mean_iou"] < 0.9

    correct(target, factories.truth(speed=0))

    assert board(admin, benchmark)["rows"][0]["mean_iou"] == 1
    assert Run.objects.count() == 1


def test_a_moved_first_box_runs_the_tracker_again(study, admin, correct):
    target = factories.target(study)
    benchmark = factories.entered(study, "static")
    factories.do_runs()

    correct(target, factories.truth(speed=0, x=30))

    assert board(admin, benchmark)["rows"] == []
    factories.do_runs()
    assert board(admin, benchmark)["rows"][0]["mean_iou"] == 1


def test_another_benchmark_reuses_finished_runs(study, admin):
    factories.target(study)
    factories.entered(study, "static")
    factories.do_runs()
    assert len(board(admin, factories.entered(study, "static"))["rows"]) == 1


def test_new_targets_join_only_when_asked_and_unrank_until_run(study, admin):
    factories.target(study)
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    factories.target(study)
    factories.target(study, approved=False)
    assert board(admin, benchmark)["rows"][0]["targets"] == 1

    admin.post(f"/api/benchmarks/{benchmark.pk}/add-new-targets/")

    [waiting] = board(admin, benchmark)["incomplete"]
    assert (waiting["scored"], waiting["needed"]) == (1, 2)


def test_filters_and_breakdowns_cover_their_own_targets(study, admin, correct):
    still = factories.target(study, patient="a", structure="carotid artery")
    correct(still, factories.truth(speed=0))
    factories.target(study, patient="b")
    benchmark = factories.entered(study, "static")
    factories.do_runs()

    [overall] = board(admin, benchmark)["rows"]
    [nerve] = board(admin, benchmark, structure="median nerve")["rows"]
    [first_patient] = board(admin, benchmark, patient=still.scan.patient_id)["rows"]

    assert first_patient["auc"] == pytest.approx(20 / 21)
    assert nerve["auc"] < 0.9
    assert overall["auc_by_structure"] == overall["auc_by_patient"] == [first_patient["auc"], nerve["auc"]]
    assert overall["auc"] == pytest.approx((first_patient["auc"] + nerve["auc"]) / 2)


def test_parameters_make_a_row_of_their_own(study, admin):
    factories.target(study)
    benchmark = factories.entered(study, "ncc")
    request = {"benchmark": benchmark.pk, "trackers": ["ncc"]}

    made = admin.post("/api/entries/", {**request, "parameters": {"radius": 0.25}, "seeds": [1, 2]})
    refused = admin.post("/api/entries/", {**request, "parameters": {"radios": 1}})

    assert made.json()["results"][0]["name"] == "ncc (radius=0.25)"
    assert "radios" in refused.json()["detail"]
    assert Run.objects.count() == 3


def test_a_path_is_never_taken_for_a_tracker(study, admin, tmp_path):
    factories.target(study)
    (tmp_path / "mine.py").write_text("class Mine:\n def init(s, i, b): pass\n def update(s, i): pass\n")
    request = {"benchmark": factories.entered(study).pk, "trackers": [str(tmp_path / "mine.py")]}
    assert admin.post("/api/entries/", request).status_code == 400


def test_changed_code_never_runs_under_the_old_version(study, admin):
    factories.target(study)
    benchmark = factories.entered(study, "static")
    TrackerVersion.objects.update(digest="0" * 12)

    factories.do_runs()

    assert "no longer installed" in Run.objects.get().error
    assert board(admin, benchmark)["rows"] == []


def test_removing_an_entry_stops_only_the_runs_that_nobody_else_needs(study, admin):
    factories.target(study)
    first, second = (factories.entered(study, "static").entries.get() for _ in range(2))

    admin.delete(f"/api/entries/{first.pk}/")
    assert Run.objects.get().status == "queued"
    admin.delete(f"/api/entries/{second.pk}/")
    assert Run.objects.get().status == "cancelled"


def test_a_benchmark_needs_a_reference(study, admin):
    factories.target(study, approved=False)
    response = admin.post("/api/benchmarks/", {"name": "empty", "studies": [study.pk]})
    assert "Approve a track" in response.json()["detail"]
    assert admin.get("/api/benchmarks/").json()["count"] == 0


def test_a_tracker_that_uses_randomness_is_run_with_several_seeds(study):
    factories.target(study)
    entries = factories.entered(study, "ncc", "pf-ambp").entries.all()
    assert [(entry.seeds, entry.configuration.runs.count()) for entry in entries] == [
        ([0], 1),
        ([0, 1, 2], 3),
    ]


@pytest.mark.parametrize("targets_elsewhere", [0, 5])
def test_entries_count_only_their_own_benchmarks_current_runs(study, admin, correct, targets_elsewhere):
    for _ in range(targets_elsewhere):
        factories.target(study, approved=False)
    moved, moved_back, nudged = (factories.target(study) for _ in range(3))
    first = factories.entered(study, "static", "ncc")
    factories.target(study)
    second = factories.entered(study, "static")
    factories.do_runs()

    correct(moved_back, factories.truth(x=20))
    factories.do_runs()
    correct(moved_back, factories.truth())
    correct(nudged, factories.truth(speed=2))
    correct(moved, factories.truth(x=30))

    listed = admin.get("/api/entries/").json()["results"]
    counts = [(entry["benchmark"], entry["runs"]["done"], entry["runs"]["queued"]) for entry in listed]
    assert counts == [(first.pk, 2, 1), (first.pk, 2, 1), (second.pk, 3, 1)]
    assert admin.get(f"/api/entries/{listed[2]['id']}/").json()["runs"] == listed[2]["runs"]
