"""Saving, history, blindness, assignments and reviews, through the API."""

import numpy as np
import pytest

from tests.web import factories
from ustrack_web.annotations import tracks
from ustrack_web.annotations.models import Revision


def box(frame, x=10, **more):
    return {"frame": frame, "label": "visible", "origin": "drawn", "box": [x, 12, 20, 16]} | more


def save(client, target, revision, *changes):
    return client.post(f"/api/my-tracks/{target.pk}/changes/", {"revision": revision, "changes": changes})


def hand_in(client, target, *changes, action="finish"):
    revision = client.get(f"/api/my-tracks/{target.pk}/").json()["revision"]
    assert save(client, target, revision, *changes).status_code == 200
    return client.post(f"/api/my-tracks/{target.pk}/{action}/", {"revision": revision + 1})


def assign(clients, **what):
    body = {"annotators": [client.user.pk for client in clients], **what}
    return factories.client("administrator").post("/api/assignments/", body)


def listed(client, path):
    return [row["id"] for row in client.get(path).json()["results"]]


@pytest.fixture
def target(study):
    return factories.target(study)


@pytest.fixture
def one(study):
    return factories.client("annotator", study)


@pytest.fixture
def other(study):
    return factories.client("annotator", study)


def test_a_repeated_save_is_harmless_and_an_outdated_one_is_refused(one, target):
    assert [save(one, target, 0, box(0)).json()["revision"] for _ in range(2)] == [1, 1]
    assert save(one, target, 0, box(0, x=11)).status_code == 409
    assert save(one, target, 5, box(0)).status_code == 409
    assert one.get(f"/api/my-tracks/{target.pk}/").json()["marks"] == [box(0)]


@pytest.mark.parametrize(
    "bad",
    [
        {"frame": 6},
        {"frame": 10**30},
        {"frame": "1"},
        {"label": "hidden"},
        {"box": [1, 2, 3]},
        {"box": [1, 2, 3, 10**400]},
        {"doubt": 2},
        {"assisted_by": ["a\0"]},
    ],
    ids=lambda bad: str(bad)[:24].replace("\\", ""),
)
def test_one_bad_mark_refuses_the_whole_save(one, target, bad):
    assert save(one, target, 0, box(0), box(1) | bad).status_code == 400
    assert not target.tracks.exists()


def test_every_revision_reads_back_whichever_holds_the_snapshot(one, target, monkeypatch):
    monkeypatch.setattr(tracks, "LEAST_WORTH_A_SNAPSHOT", 40)
    random = np.random.default_rng(0)
    marks, history = {}, []
    for revision in range(14):
        frame = int(random.integers(factories.FRAMES))
        marks[frame] = box(frame, x=revision) if revision % 3 < 2 else None
        save(one, target, revision, marks[frame] or {"frame": frame, "label": "unlabelled"})
        history.append([marks[frame] for frame in sorted(marks) if marks[frame]])
    url = f"/api/my-tracks/{target.pk}/"
    assert [one.get(f"{url}revisions/{number}/").json()["marks"] for number in range(1, 15)] == history
    assert one.get(url).json()["marks"] == history[-1]
    assert [revision.number for revision in Revision.objects.filter(snapshot__isnull=False)] == [12]


def test_people_assigned_together_see_nothing_of_each_other(one, other, target):
    administrator = factories.client("administrator")
    assign([one, other, administrator], targets=[target.pk])
    theirs = hand_in(other, target, box(0, x=33)).json()["id"]
    reference = target.references.get().pk
    secrets = [f"tracks/{theirs}", f"reviews/{target.pk}", f"references/{reference}"]

    def readable(client):
        return [path for path in secrets if client.get(f"/api/{path}/").status_code == 200]

    for blind in [one, administrator]:
        assert readable(blind) == []
        assert theirs not in listed(blind, "/api/tracks/")
        assert blind.get(f"/targets/{target.pk}/").context["data"]["marks"] == []
        assert blind.get(f"/targets/{target.pk}/review/").status_code == 403
        assert hand_in(blind, target, box(0), action="approve").status_code == 400
        hand_in(blind, target, box(1))
    assert readable(one) == [f"references/{reference}"]
    assert readable(administrator) == secrets


def test_the_work_list_puts_assignments_first_and_leaves_out_what_others_took(study, one, other):
    free, begun, assigned, taken, theirs, done = (factories.target(study, approved=False) for _ in range(6))
    factories.target(study)
    assign([one], targets=[assigned.pk])
    assign([other], targets=[theirs.pk])
    save(one, begun, 0, box(0))
    save(other, taken, 0, box(0))
    hand_in(one, done, box(0), action="approve")
    assert listed(one, "/api/work/annotate/") == [assigned.pk, begun.pk, free.pk]


def test_assigning_a_study_keeps_the_track_of_whoever_is_taken_off(study, one, other, target):
    second, elsewhere = factories.target(study), factories.target(factories.study())
    assign([one], studies=[study.pk])
    save(one, target, 0, box(0))
    assert assign([other], targets=[target.pk, elsewhere.pk]).status_code == 400
    assert listed(other, "/api/work/annotate/") == []
    assign([other, other], studies=[study.pk])
    assert listed(other, "/api/work/annotate/") == [target.pk, second.pk]
    assert listed(one, "/api/work/annotate/") == [target.pk]
    assert one.get(f"/api/my-tracks/{target.pk}/").json()["marks"] == [box(0)]


def test_a_review_is_due_once_all_have_finished_and_approves_only_what_was_seen(study, one, other, target):
    reviewer = factories.client("annotator", study)
    assign([one, other], targets=[target.pk])
    first = hand_in(one, target, box(0), box(1, origin="assisted", assisted_by=["sono"])).json()["id"]
    assert listed(reviewer, "/api/work/review/") == []
    second = hand_in(other, target, box(0, x=14), box(1, x=14)).json()["id"]
    assert listed(reviewer, "/api/work/review/") == [target.pk]
    assert listed(one, "/api/work/review/") == []

    mean = {"first": 0, "last": 5, "tracks": [first, second], "revisions": [1, 1]}
    drawn = {"first": 1, "last": 1, "tracks": [second], "revisions": [1]}
    url = f"/api/reviews/{target.pk}/approve/"
    assert reviewer.post(url, {"sources": [mean]}).json()["assisted_by"] == ["sono"]
    assert reviewer.post(url, {"sources": [mean, drawn]}).json()["assisted_by"] == []
    assert target.references.get(is_current=True).marks == [box(0, x=12), box(1, x=14)]
    assert listed(reviewer, "/api/work/review/") == []

    hand_in(other, target, box(2))
    assert listed(reviewer, "/api/work/review/") == [target.pk]
    assert reviewer.post(url, {"sources": [mean]}).status_code == 409
    assert target.references.count() == 3
