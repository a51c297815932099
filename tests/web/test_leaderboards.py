"""The leaderboard on the site: its filters, what keeps it current, and the way to a worst frame."""

import io

import av
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.web import factories
from trackers.report.views import VIEWS
from trackers.tracks.marks import marks_of
from ustrack_web.annotations import tracks
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.annotations.references import approve
from ustrack_web.runs.models import Result, Score
from ustrack_web.runs.scoring import score_missing
from ustrack_web.studies.models import Scan
from ustrack_web.studies.signals import scale_changed
from ustrack_web.submissions.models import Kind, TrackerVersion


@pytest.fixture
def admin():
    return factories.client("administrator")


def ranked(study, *trackers):
    benchmark = factories.entered(study, *trackers or ["static"])
    factories.do_runs()
    return benchmark


def board(client, benchmark, **filters):
    return client.get(f"/api/benchmarks/{benchmark.pk}/leaderboard/", filters).json()


def page(client, benchmark, **query):
    return client.get(f"/benchmarks/{benchmark.pk}/leaderboard/", query)


def draw(study, target, track, shared=True, finish=True):
    client = factories.client("annotator", study)
    ExpertTrack.objects.create(target=target, annotator=client.user, assigned=shared, shared=shared)
    tracks.save_changes(client.user, target, 0, marks_of(track, []))
    if finish:
        tracks.finish(client.user, target, 1)
    return client


def test_scanner_and_tag_filter_and_their_links_keep_them(study, admin):
    first, second = factories.target(study), factories.target(study)
    Scan.objects.filter(pk=first.scan_id).update(scanner="A & B", tags=["deep", "obese"])
    Scan.objects.filter(pk=second.scan_id).update(tags=["deep"])
    benchmark = ranked(study)

    asked = [{}, {"scanner": "A & B"}, {"tag": "deep"}, {"tag": "obese"}, {"tag": "dee"}]
    assert [board(admin, benchmark, **filters)["target_count"] for filters in asked] == [2, 1, 2, 1, 0]
    assert "ranking.csv?split=open&amp;scanner=A+%26+B" in page(admin, benchmark, scanner="A & B").text
    sheet = admin.get(f"/api/benchmarks/{benchmark.pk}/leaderboard/tables/targets.csv", {"tag": "obese"})
    assert [line.split(",")[1] for line in sheet.text.splitlines()] == ["Target", first.name]
    assert [page(admin, benchmark, **bad).status_code for bad in ({"view": "x"}, {"patient": "x"})] == [
        404,
        404,
    ]


def test_queries_do_not_grow_with_trackers_or_scans(admin):
    def count_queries(targets, *trackers):
        study = factories.study()
        for _ in range(targets):
            factories.target(study)
        benchmark = ranked(study, *trackers)
        with CaptureQueriesContext(connection) as queries:
            board(admin, benchmark)
            assert all(page(admin, benchmark, view=view).status_code == 200 for view in VIEWS)
        # The audit log writes a line only now and then.
        return sum("operations_event" not in query["sql"] for query in queries)

    assert count_queries(1, "static") == count_queries(5, "static", "ncc")


def test_scores_kept_in_memory_follow_the_database(study, admin):
    targets = [factories.target(study) for _ in range(2)]
    benchmark = ranked(study)
    before = board(admin, benchmark)["rows"]

    Score.objects.filter(run__target=targets[0]).delete()
    assert board(admin, benchmark)["incomplete"][0]["scored"] == 1
    score_missing(targets[0].references.get())
    assert board(admin, benchmark)["rows"] == before


def test_a_changed_scale_gives_millimetres_at_once(study, admin):
    scan = factories.target(study).scan
    benchmark = ranked(study)
    assert board(admin, benchmark)["rows"][0]["rmse_total_mm"] is None

    Scan.objects.update(mm_per_px_x=0.5, mm_per_px_y=0.1)
    scale_changed.send(Scan, scan=scan)

    [row] = board(admin, benchmark)["rows"]
    assert row["rmse_total_mm"] == pytest.approx(row["rmse_total"] / 2)


def test_a_version_is_ranked_only_on_patients_that_it_never_saw(study, admin):
    seen, _ = factories.target(study), factories.target(study)
    benchmark = ranked(study, "static", "ncc")
    TrackerVersion.objects.get(tracker="ncc").trained_on.add(seen.scan.patient)

    everyone, unseen = board(admin, benchmark), board(admin, benchmark, unseen="1")

    assert [[row["name"] for row in everyone[part]] for part in ("rows", "trained")] == [["static"], ["ncc"]]
    assert [(row["name"], row["targets"]) for row in unseen["rows"]] == [("ncc", 1), ("static", 1)]
    assert "unseen=1" in page(admin, benchmark).text


def test_uploaded_results_stand_apart_and_on_the_open_split_alone(study, admin):
    factories.target(study)
    factories.target(study, hidden=True)
    benchmark = ranked(study)
    TrackerVersion.objects.update(kind=Kind.RESULTS)

    shown, hidden = board(admin, benchmark, split="open"), board(admin, benchmark)

    assert (shown["rows"], [row["name"] for row in shown["unranked"]]) == ([], ["static"])
    assert (hidden["split"], hidden["rows"] + hidden["unranked"] + hidden["incomplete"]) == ("hidden", [])


def test_seeds_are_averaged_and_each_target_counts_once(study, admin):
    target = factories.target(study)
    benchmark = factories.entered(study)
    admin.post("/api/entries/", {"benchmark": benchmark.pk, "trackers": ["static"], "seeds": [1, 2]})
    factories.do_runs()
    alone = board(admin, benchmark)["rows"][0]["auc"]
    target.runs.filter(seed=2).update(error="crashed")
    Score.objects.all().delete()
    score_missing(target.references.get())

    [row] = board(admin, benchmark)["rows"]

    assert (row["auc"], row["targets"], row["failed"]) == (pytest.approx(alone / 2), 1, 1)


def test_hardware_follows_the_targets_that_are_filtered(study, admin):
    first, _ = factories.target(study), factories.target(study)
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    Result.objects.filter(run__target=first).update(hardware="another machine")
    assert len(board(admin, benchmark)["rows"][0]["hardware"]) == 2
    assert board(admin, benchmark, patient=first.scan.patient_id)["rows"][0]["hardware"] == [
        "another machine"
    ]


def test_agreement_comes_from_finished_blind_tracks_and_follows_their_changes(study, admin):
    target = factories.target(study)
    benchmark = ranked(study)
    first = draw(study, target, factories.truth())
    draw(study, target, factories.truth(), shared=False)
    draw(study, target, factories.truth(), finish=False)
    assert board(admin, benchmark)["experts"] is None

    draw(study, target, factories.truth(x=20))
    assert board(admin, benchmark)["experts"]["mean_iou"] == pytest.approx((1 + 5 / 3) / 6)
    Scan.objects.update(mm_per_px_x=0.5, mm_per_px_y=0.5)
    assert board(admin, benchmark)["experts"]["centre_error_mm"] == pytest.approx(5 * 5 / 6)

    tracks.save_changes(first.user, target, 1, marks_of(factories.truth(x=20), []))
    tracks.finish(first.user, target, 2)
    assert board(admin, benchmark)["experts"]["mean_iou"] == 1


def test_a_score_leads_to_the_worst_frame_of_the_weakest_target_among_those_filtered(study, admin):
    steady, jumpy = factories.target(study), factories.target(study)
    truth = factories.truth(speed=0)
    truth.boxes[3:5, 0] = 40, 25
    approve(jumpy, truth, by=None, assisted_by=["static"])
    benchmark = ranked(study)
    entry, url = benchmark.entries.get().pk, f"/benchmarks/{benchmark.pk}/"

    def leads_to(**filters):
        return admin.get(f"{url}leaderboard/worst/", {"entry": entry, **filters}).url

    assert leads_to() == f"{url}targets/{jumpy.pk}/?entry={entry}#frame=3"
    assert leads_to(patient=steady.scan.patient_id) == f"{url}targets/{steady.pk}/?entry={entry}#frame=5"
    boxes = admin.get(f"/api{url}targets/{jumpy.pk}/entries/{entry}/").json()
    assert (boxes["iou"], boxes["boxes"][3]) == ([1, 1, 1, 0, 0.143, 1], [10, 12, 20, 16])
    assert board(admin, benchmark)["rows"][0]["notes"] == ["helped make references"]


def test_the_clip_has_the_frames_asked_for_at_their_times(study, admin):
    target = factories.target(study)
    benchmark = ranked(study)
    url = f"/api/benchmarks/{benchmark.pk}/targets/{target.pk}/"

    clip = admin.get(f"{url}clip.mp4", {"entry": benchmark.entries.get().pk, "first": 2})

    with av.open(io.BytesIO(clip.getvalue())) as video:
        assert [frame.time for frame in video.decode()] == pytest.approx([0, 0.05, 0.1, 0.15])
    refused = ["clip.mp4?last=6", "clip.mp4?first=x", "strip.png?frame=6", "clip.mp4?entry=0"]
    assert [admin.get(url + path).status_code for path in refused] == [400, 400, 400, 404]


def test_an_annotator_who_must_draw_blind_gets_no_boxes_from_the_player(study):
    target = factories.target(study)
    benchmark = ranked(study)
    blind = draw(study, target, factories.truth(), finish=False)
    url = f"/benchmarks/{benchmark.pk}/targets/{target.pk}/"
    urls = [
        url,
        f"/api{url}entries/{benchmark.entries.get().pk}/",
        f"/api{url}clip.mp4",
        f"/api{url}strip.png",
    ]
    assert [blind.get(each).status_code for each in urls] == [404] * 4
