from django.core.files.storage import default_storage
from django.core.management import call_command

from tests.web import factories

MARKUP = "<img src=x onerror=alert(1)>"


def test_deleting_a_scan_deletes_its_frames_and_runs(study, django_capture_on_commit_callbacks):
    scan = factories.target(study).scan
    entry = factories.entered(study, "static").entries.get()
    factories.do_runs()
    assert default_storage.exists(scan.store)

    with django_capture_on_commit_callbacks(execute=True):
        factories.client("administrator").delete(f"/api/scans/{scan.pk}/")

    assert not default_storage.exists(scan.store)
    assert not entry.configuration.runs.exists()


def test_frames_are_not_cached_and_end_with_the_scan(study):
    url = f"/api/scans/{factories.target(study).scan_id}/frames"
    annotator = factories.client("annotator", study)
    assert "no-store" in annotator.get(f"{url}/{factories.FRAMES - 1}/")["Cache-Control"]
    assert annotator.get(f"{url}/{factories.FRAMES}/").status_code == 404


def test_a_study_lists_and_finds_only_scans_that_the_user_may_see(study):
    for patient, hidden in ("alpha", False), ("beta", False), ("alpha hidden", True):
        factories.target(study, patient, hidden)
    researcher = factories.client("researcher", study)
    for query, patients in ("", ["beta", "alpha"]), ("ALP", ["alpha"]), ("\0gamma", []):
        scans = researcher.get(f"/studies/{study.pk}/", {"find": query}).context["scans"]
        assert [scan.patient.pseudonym for scan in scans] == patients


def test_only_an_administrator_chooses_members(study):
    annotator = factories.client("annotator", study)
    outsider = factories.user("researcher")
    assert annotator.patch(f"/api/studies/{study.pk}/", {"members": [outsider.pk]}).status_code == 400
    assert annotator.patch(f"/api/studies/{study.pk}/", {"description": "fine"}).status_code == 200
    assert list(study.members.all()) == [annotator.user]


def test_capitals_do_not_make_another_structure(study):
    assert factories.target(study, structure="Median Nerve").structure.name == "median nerve"


def test_names_stay_text_in_pages(study):
    study.name = study.description = MARKUP
    study.save()
    factories.target(study, patient=MARKUP, structure=MARKUP)
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    administrator = factories.client("administrator")

    for url in ["/", f"/studies/{study.pk}/", "/benchmarks/", f"/benchmarks/{benchmark.pk}/leaderboard/"]:
        text = administrator.get(url).text
        assert "&lt;img" in text
        assert MARKUP not in text


def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)


def test_the_openapi_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "Bearer" in (tmp_path / "schema.yaml").read_text()


def test_an_id_that_no_database_could_hold_is_no_server_error():
    assert factories.client("annotator").get("/api/targets/", {"study": 10**30}).status_code in (200, 400)
