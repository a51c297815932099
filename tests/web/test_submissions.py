"""From a researcher's files to a row on the leaderboard, and what can go wrong between."""

import errno
import io
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError

from tests.running.conftest import confined  # noqa: F401 (it skips these tests where nothing can confine)
from tests.running.plugins import write_folder
from tests.web import factories
from tests.web.submitting import source, submit, upload
from trackers.scans.store import FrameStore
from ustrack_web.annotations.references import approve
from ustrack_web.home import HOME, SCRATCH
from ustrack_web.jobs.sweeper import sweep
from ustrack_web.runs.models import Entry, Result, Run
from ustrack_web.runs.quota import tries_left
from ustrack_web.studies.models import Target
from ustrack_web.studies.services import add_target
from ustrack_web.submissions.models import Submission, TrackerVersion
from ustrack_web.submissions.services import register_plugin

pytestmark = pytest.mark.usefixtures("confined")

FOLLOWS = source("self.box[0] += 1")
STEPPING = FOLLOWS.replace(
    "class Tracker:", "class Tracker:\n    def __init__(self, step=1, back=False): pass"
)
# The check's clips are larger than the tests' scans.
ON_REAL_SCANS = "if image.shape[1] == 64: "


@pytest.fixture
def researcher(study):
    return factories.client("researcher", study)


@pytest.fixture
def benchmark(study):
    factories.target(study)
    return factories.entered(study)


@pytest.fixture
def hidden(study):
    for _ in range(5):
        factories.target(study, hidden=True)
    return factories.entered(study)


def board(client, benchmark, **filters):
    return client.get(f"/api/benchmarks/{benchmark.pk}/leaderboard/", filters).json()


def enter(client, benchmark, tracker, **fields):
    return client.post("/api/entries/", {"benchmark": benchmark.pk, "trackers": [tracker], **fields})


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name, content in files.items():
            writing.writestr(name, content)
    return archive.getvalue()


def test_a_file_is_checked_then_run_and_the_same_content_is_the_same_version(researcher, benchmark):
    before = set(SCRATCH.iterdir())
    sent = submit(researcher, FOLLOWS, benchmark).json()
    assert not Run.objects.exists()
    factories.do_runs()
    again = submit(researcher, zipped({"folder/mine.py": FOLLOWS}), benchmark, name="mine.zip").json()
    changed = submit(researcher, FOLLOWS + "# Changed").json()

    [row] = board(researcher, benchmark)["rows"]
    assert (row["name"], row["mean_iou"]) == (f"mine@{researcher.user}", 1)
    assert (again["id"], again["status"], len(again["findings"])) == (sent["id"], "done", 2)
    assert changed["version"] != sent["version"]
    assert Run.objects.get().status == "done"
    assert not [name for name in sys.modules if name.endswith(sent["version"])]
    assert set(SCRATCH.iterdir()) <= before


def test_a_folder_brings_its_weights_through_any_storage(study, researcher, settings):
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    }
    factories.target(study)
    benchmark = factories.entered(study)
    tracker = source(
        "self.box[0] += STEP", top="STEP = int(open(os.path.dirname(__file__) + '/w/a.pt').read())"
    )
    fields = {
        "files": [upload(tracker), upload("1", "a.pt")],
        "paths": ["sent/mine.py", "sent/w/a.pt"],
        "benchmarks": [benchmark.pk],
    }
    sent = researcher.post("/api/submissions/", fields, format="multipart").json()
    factories.do_runs()

    assert board(researcher, benchmark)["rows"][0]["mean_iou"] == 1
    assert Result.objects.get().model_bytes == 1
    download = b"".join(researcher.get(f"/api/submissions/{sent['id']}/files/").streaming_content)
    assert zipfile.ZipFile(io.BytesIO(download)).namelist() == ["mine.py", "w/a.pt"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.py", "def (", "mine.py, line 1"),
        ("mine.py", "", "defines no class"),
        ("mine.m", "x = 1;", "is not a plugin"),
        ("mine.zip", "text", "not a zip file"),
        ("mine.py", f'"\\0"\n{FOLLOWS}', "plain text"),
    ],
)
def test_what_is_no_plugin_is_refused_at_once(researcher, name, content, message):
    refused = submit(researcher, content, name=name)
    assert message in refused.json()["detail"]
    assert str(HOME) not in refused.text
    assert not TrackerVersion.objects.exists()


def test_a_failed_check_names_the_missing_package_and_uses_no_try(researcher, hidden, settings):
    sent = submit(researcher, source(top="import no_such_package  # <b>"), hidden).json()
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA - 1
    factories.do_runs()

    page = researcher.get(f"/submissions/{sent['id']}/").text
    assert "The package no_such_package is not installed" in page
    assert "import no_such_package  # &lt;b&gt;" in page
    assert not Entry.objects.exists()
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA
    assert enter(researcher, hidden, f"{sent['tracker']}:{sent['version']}").status_code == 400


def test_sets_of_parameters_and_seeds_are_one_request(researcher, benchmark):
    name = submit(researcher, STEPPING).json()["tracker"]
    made = enter(
        researcher, benchmark, name, parameters={"step": [1, "2", 2], "back": [False, True]}, seeds=[0, 1]
    )
    factories.do_runs()

    details = [row["name"].removeprefix(name) for row in made.json()["results"]]
    assert details == ["", " (back=True)", " (step=2)", " (step=2, back=True)"]
    assert Run.objects.filter(status="done").count() == 8
    assert enter(researcher, benchmark, name, parameters={"step": list(range(101))}).status_code == 400
    assert enter(factories.client("researcher", *benchmark.studies.all()), benchmark, name).status_code == 400


def test_a_submission_cannot_read_the_sites_secret(researcher, benchmark):
    (HOME / "dummy.key").write_text("dummy secret")
    submit(
        researcher, source(init=f"{ON_REAL_SCANS}print(open({str(HOME / 'dummy.key')!r}).read())"), benchmark
    )
    factories.do_runs()
    assert "PermissionError" in Run.objects.get().error
    assert "dummy secret" not in Result.objects.get().log


def everything_seen_by(client, benchmark):
    entry, submission = benchmark.entries.get().pk, Submission.objects.get().pk
    pages = ["submissions/", f"submissions/{submission}/", f"entries/{entry}/", f"benchmarks/{benchmark.pk}/"]
    pages += [f"benchmarks/{benchmark.pk}/leaderboard/?split={split}" for split in ("open", "hidden")]
    endpoints = [*pages, "runs/", "entries/", f"entries/{entry}/runs/", "status/"]
    endpoints += [f"runs/{run.pk}/{part}" for run in Run.objects.all() for part in ("", "result/")]
    urls = [*(f"/{page}" for page in pages), *(f"/api/{endpoint}" for endpoint in endpoints)]
    return "".join(client.get(url).text for url in urls)


def test_no_text_leaves_a_hidden_run(study, researcher, hidden):
    message = "'smuggled'.upper()"
    submit(researcher, source(f"{ON_REAL_SCANS}print({message}); raise ValueError({message})"), hidden)
    factories.do_runs()

    assert board(researcher, hidden)["rows"][0]["failed"] == 5
    assert "SMUGGLED" not in everything_seen_by(researcher, hidden)
    study.patients.update(hidden=False)
    assert "SMUGGLED" in everything_seen_by(researcher, hidden)


@pytest.mark.parametrize("confining", [True, False])
def test_a_hidden_run_can_leave_no_note_for_an_open_one(study, researcher, tmp_path, monkeypatch, confining):
    factories.target(study, hidden=True)
    last = factories.target(study)
    places = [str(tmp_path / "note"), "note"][: 1 + confining]
    top = f"""
def pass_note(image):
    for place in [*{places!r}, __file__ + ".note"]:
        try:
            if os.path.exists(place): print(open(place).read())
            if image.shape[1] == 64: print("smuggled".upper(), file=open(place, "w"))
        except OSError: pass
"""
    submit(researcher, source(init="pass_note(image)", top=top), factories.entered(study))
    if not confining:
        monkeypatch.setattr(
            "ustrack_web.submissions.hosting.Host.runner_for", lambda host, _: host._unconfined
        )
    factories.do_runs()

    log = researcher.get(f"/api/runs/{last.runs.get().pk}/result/").json()["log"]
    assert ("SMUGGLED" in log) != confining


def test_tries_of_the_hidden_split_run_out(study, researcher, hidden, settings):
    settings.HIDDEN_QUOTA = 2
    name = submit(researcher, STEPPING, hidden).json()["tracker"]
    assert enter(researcher, hidden, name, parameters={"step": [2, 3]}).status_code == 400
    assert Entry.objects.count() == 1
    assert enter(researcher, hidden, name, seeds=[0, 1]).status_code == 201

    researcher.delete(f"/api/entries/{Entry.objects.get().pk}/")

    assert "you may try 2" in enter(researcher, hidden, name, parameters={"step": 2}).json()["detail"]
    assert enter(researcher, hidden, "ncc", parameters={"radius": 0.21}).status_code == 400
    assert enter(researcher, hidden, "ncc").status_code == 201
    assert enter(factories.client("administrator"), hidden, name, parameters={"step": 2}).status_code == 201
    researcher.user.hidden_uses.update(created_at="2020-01-01T00:00Z")
    assert tries_left(researcher.user) == 2


def test_a_trackers_own_failure_on_hidden_patients_uses_its_try_and_stands(researcher, hidden, settings):
    submit(researcher, source(f"{ON_REAL_SCANS}1 / 0"), hidden)
    factories.do_runs()
    researcher.post(f"/api/entries/{Entry.objects.get().pk}/retry/")
    assert not Run.objects.filter(status="queued").exists()
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA - 1


def test_a_full_disk_is_our_failure_even_where_the_tracker_meets_it(
    researcher, hidden, settings, monkeypatch
):
    submit(researcher, source(f"{ON_REAL_SCANS}raise OSError({errno.ENOSPC}, 'No space left')"), hidden)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
        factories.do_runs()
    entry = Entry.objects.get()

    assert all("disk is full" in run.error for run in Run.objects.all())
    assert not Result.objects.exists()
    assert "The server failed to carry out 5 runs" in researcher.get(f"/entries/{entry.pk}/").text
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA

    researcher.post(f"/api/entries/{entry.pk}/retry/")
    factories.do_runs()
    assert Result.objects.count() == 5
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA - 1


def test_a_run_that_lost_the_database_is_done_again(researcher, benchmark, settings, monkeypatch):
    def lose(reference):
        raise OperationalError("the connection is closed")

    submit(researcher, FOLLOWS, benchmark)
    with monkeypatch.context() as patch:
        patch.setattr("ustrack_web.runs.execution.score_missing", lose)
        patch.setattr("ustrack_web.jobs.lease.connection", SimpleNamespace(close=lambda: None))
        factories.do_runs()
    assert not Result.objects.exists()

    Run.objects.update(worked_at="2020-01-01T00:00Z")
    sweep()
    factories.do_runs()
    assert board(researcher, benchmark)["rows"][0]["failed"] == 0


def test_stored_files_that_changed_never_run(researcher, benchmark):
    submit(researcher, FOLLOWS, benchmark)
    with default_storage.open(Submission.objects.get().archive, "wb") as archive:
        archive.write(zipped({"mine.py": source()}))
    factories.do_runs()
    assert "damaged" in Submission.objects.get().error
    assert not Run.objects.exists()


def test_without_confinement_nothing_runs_until_it_is_trusted(
    researcher, hidden, tmp_path, monkeypatch, settings
):
    problem = "cannot confine the tracker: Landlock is not available"
    monkeypatch.setattr("ustrack_web.submissions.hosting.confinement_problem", lambda runner: problem)
    ran = tmp_path / "ran"
    number = submit(researcher, source(top=f"open({str(ran)!r}, 'w')"), hidden).json()["id"]
    factories.do_runs()
    researcher.post(f"/api/submissions/{number}/retry/")
    factories.do_runs()

    assert not ran.exists()
    assert all(problem in researcher.get(url).text for url in ("/submissions/", f"/submissions/{number}/"))
    assert tries_left(researcher.user) == settings.HIDDEN_QUOTA

    factories.client("administrator").post(f"/api/submissions/{number}/trust/", {"trusted": True})
    factories.do_runs()
    assert ran.exists()
    assert len(board(researcher, hidden)["rows"]) == 1


def test_a_version_remembers_that_it_was_trained_on_a_deleted_patient(study, researcher, tmp_path):
    patient = factories.target(study).scan.patient
    folder = write_folder(tmp_path, '[trackers.tuned]\nclass = "t:Tracker"', t=FOLLOWS)
    version = register_plugin(folder, researcher.user, trained_on=[patient])
    assert list(version.trained_on.all()) == [patient]
    assert "deleted patient" not in researcher.get("/submissions/").text

    factories.client("administrator").delete(f"/api/patients/{patient.pk}/")

    assert "trained on a deleted patient" in researcher.get("/submissions/").text


def test_a_scan_is_decoded_once_for_all_its_targets_and_trackers(study, monkeypatch):
    late = factories.truth()
    late.labels[:2], late.origins[:2], late.boxes[:2] = late.unlabelled(1).labels, 0, float("nan")
    first = factories.target(study)
    factories.target(study)
    approve(first, late, by=None)
    approve(add_target(first.scan, "carotid artery"), factories.truth(), by=None)
    benchmark = factories.entered(study, "static", "ncc")
    decodings, images = [], FrameStore.images
    monkeypatch.setattr(FrameStore, "images", lambda *given: decodings.append(1) or images(*given))

    factories.do_runs()

    assert len(decodings) == 2
    assert board(factories.client("administrator"), benchmark)["rows"][0]["mean_iou"] > 0.95


def send_results(client, benchmark, *files):
    url = f"/api/benchmarks/{benchmark.pk}/result-files/"
    return client.post(url, {"name": "Matlab KCF", "files": files}, format="multipart")


ROWS = "".join(f"{10 + frame}\t12\t20\t16\r\n" for frame in range(factories.FRAMES))


def test_uploaded_results_cover_the_open_split_unranked_and_without_a_speed(study, researcher):
    Target.objects.filter(pk__in=[factories.target(study).pk for _ in range(2)]).update(name="left: 1")
    # As in the dataset that the researcher downloads.
    names = ["left_ 1", "left_ 1-2"]
    factories.target(study, hidden=True)
    benchmark = factories.entered(study)
    files = {f"KCF/{name}.txt": ROWS for name in names} | {f"KCF/times/{names[0]}_time.txt": "0.001\n" * 6}

    entry = send_results(researcher, benchmark, upload(zipped(files), "all.zip")).json()
    loose = send_results(researcher, benchmark, *(upload(ROWS, f"{name}.txt") for name in names)).json()
    researcher.post(f"/api/entries/{entry['id']}/retry/")

    assert loose["id"] == entry["id"]
    assert [run.status for run in Run.objects.all()] == ["done", "done"]
    shown = board(researcher, benchmark, split="open")
    [row] = shown["unranked"]
    assert (shown["rows"], row["mean_iou"], row["seconds_per_frame"]) == ([], 1, None)
    assert "2 uploaded results" in researcher.get(f"/benchmarks/{benchmark.pk}/").text


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("other", ROWS, "Missing: {}.txt."),
        ("{}", "1,2,3,4\n", "{}.txt has 1 rows, but the ground truth has 6"),
        ("{}", "1e300,2,3,4\n" * 6, "{}.txt has a box far beyond any frame"),
    ],
)
def test_wrong_result_files_are_named_and_nothing_is_kept(researcher, benchmark, name, rows, message):
    target = benchmark.targets.get().name
    refused = send_results(researcher, benchmark, upload(rows, f"{name.format(target)}.txt"))
    assert message.format(target) in refused.json()["detail"]
    assert str(HOME) not in refused.text
    assert not TrackerVersion.objects.exists()
