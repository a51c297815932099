"""Whole datasets, into the site with `ustrack import` and out again."""

import io
import zipfile

import numpy as np
import pytest
from django.core.files.storage import default_storage

from tests.formats.helpers import ABSENT, UNLABELLED, frames_of, track_of, write_images
from tests.web import factories
from trackers.cli.main import COMMANDS, main
from trackers.formats.dataset import read_dataset
from trackers.formats.results import read_result
from ustrack_web.annotations.references import approve
from ustrack_web.cli import SITE_COMMANDS
from ustrack_web.studies import files
from ustrack_web.studies.models import Scan, Study, Target
from ustrack_web.studies.services import add_target

TRUTH = "1,2,30,20\n2,2,30,20\n"


@pytest.fixture
def ustrack(capsys, monkeypatch):
    """The program, on this test's database, which is already migrated. Gives what it printed."""
    for command in ("import_dataset", "export_study"):
        monkeypatch.setattr(f"ustrack_web.commands.{command}.migrate", lambda: None)

    def run(*arguments, status=0):
        outcome = main(list(map(str, arguments)), SITE_COMMANDS | COMMANDS)
        printed = "".join(capsys.readouterr())
        assert outcome == status, printed
        return printed

    return run


def sequence(root, name, truth=TRUTH):
    write_images(root / name / "img", 2, seed=len(name))
    (root / name / "groundtruth.txt").write_text(truth)


def stores():
    return set(default_storage.listdir("frames")[0]) if default_storage.exists("frames") else set()


def content_of(study):
    targets = Target.objects.filter(scan__patient__study=study, approved=True)
    return [
        (
            (target.name, target.structure.name, scan.patient.pseudonym, scan.patient.hidden),
            (scan.scanner, scan.tags, scan.simulated, scan.mm_per_px, scan.fps, scan.targets.count()),
            (frames_of(reference.track), reference.track.origins.tolist(), reference.assisted_by),
            np.stack(list(files.frames_of(scan).images())).tobytes(),
        )
        for target in targets
        for scan, reference in [(target.scan, target.references.get(is_current=True))]
    ]


def download(client, study):
    response = client.get(f"/api/studies/{study.pk}/export/")
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))), response["Ustrack-Notes"]


def test_bad_sequences_are_named_and_leave_nothing_while_the_rest_go_on(ustrack, tmp_path):
    sequence(tmp_path, "good")
    sequence(tmp_path, "long", TRUTH + "1,2,3,4")
    sequence(tmp_path, "outside", "1,2,3,4\n64,2,3,4")
    sequence(tmp_path, "typo", "1,2,3,4\n1,2,3,O")
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "groundtruth.txt").write_text(TRUTH)
    (tmp_path / "text" / "video.mp4").write_text("not a video")
    before = stores()
    printed = ustrack("import", tmp_path, "--study", "mixed", status=1)
    for message in [
        "long/groundtruth.txt has 3 rows, but the scan has 2 frames",
        "outside/groundtruth.txt: the box 64,2,3,4 of frame 1 is outside",
        "typo/groundtruth.txt, line 2",
        "text/video.mp4",
        "1 imported, 4 refused",
        "Pixels are kept as they are",
    ]:
        assert message in printed
    assert [patient.pseudonym for patient in Study.objects.get(name="mixed").patients.all()] == ["good"]
    assert {f"frames/{name}" for name in stores() - before} == {Scan.objects.get().store}


def test_a_failed_import_makes_no_study(ustrack, tmp_path):
    assert "does not exist" in ustrack("import", tmp_path / "none", status=1)
    assert "is not a dataset" in ustrack("import", tmp_path, status=1)
    (tmp_path / "scans.csv").write_text("sequence,patient,structure\na,p,nerve\nb," + "p" * 101 + ",nerve")
    printed = ustrack("import", tmp_path, status=1)
    assert "a/groundtruth.txt does not exist" in printed
    assert "over 100 characters" in printed
    assert not Study.objects.exists()


def test_importing_again_takes_new_boxes_but_undoes_no_correction(ustrack, tmp_path):
    sequence(tmp_path, "a")
    ustrack("import", tmp_path, "--study", "s")
    target = Target.objects.get()
    corrected = approve(target, track_of([[5, 5, 5, 5], ABSENT]), by=None)
    assert "1 already there" in ustrack("import", tmp_path, "--study", "s")
    assert target.references.get(is_current=True) == corrected
    (tmp_path / "a" / "groundtruth.txt").write_text("1,2,3,4\n-")
    assert "1 imported" in ustrack("import", tmp_path, "--study", "s")
    assert (Scan.objects.count(), target.references.count()) == (1, 3)
    (tmp_path / "a" / "img" / "2.png").write_bytes((tmp_path / "a" / "img" / "1.png").read_bytes())
    assert "another scan or patient" in ustrack("import", tmp_path, "--study", "s", status=1)


def test_an_exported_study_is_imported_and_evaluated_unchanged(ustrack, study, tmp_path):
    first = factories.target(study, patient="=Zoë, 1")
    factories.target(study, hidden=True)
    factories.target(study, approved=False)
    details = {"scanner": "@home", "tags": ["deep", "simulated"], "simulated": True}
    Scan.objects.filter(pk=first.scan_id).update(**details, mm_per_px_x=0.1 / 3, mm_per_px_y=0.07)
    track = track_of([UNLABELLED, [1 / 3, 2, 20.25, 16], ABSENT, UNLABELLED, [-1, 2, 20, 16], ABSENT])
    approve(add_target(first.scan, "artery"), track, by=None, assisted_by=["sono"])

    archive, notes = download(factories.client("annotator", study), study)
    assert "reference: 1" in notes
    assert sum(name.endswith(".png") for name in archive.namelist()) == 2 * factories.FRAMES
    archive.extractall(tmp_path)
    dataset = tmp_path / study.name
    assert "'=Zoë" in (dataset / "scans.csv").read_text()
    ustrack("import", dataset, "--study", "copy")
    assert content_of(Study.objects.get(name="copy")) == content_of(study)
    assert "3 already there" in ustrack("import", dataset, "--study", study.name)

    ustrack("eval", dataset, "--tracker", "static", "--out", tmp_path / "results")
    result = read_result(tmp_path / "results" / "static", read_dataset(dataset)[2].sequence, factories.FRAMES)
    assert result.boxes[5].tolist() == [1 / 3, 2, 20.25, 16]


def test_a_researchers_export_has_no_trace_of_a_hidden_patient(study):
    shown = factories.target(study)
    client = factories.client("researcher", study)
    archive, notes = download(client, study)
    factories.target(study, hidden=True)
    factories.target(study, hidden=True, approved=False)
    later, later_notes = download(client, study)
    assert (later.fp.getvalue(), later_notes) == (archive.fp.getvalue(), notes)
    assert f"{study.name}/{shown.name}/groundtruth.txt" in later.namelist()
    page = client.get(f"/studies/{study.pk}/export/").context
    assert (page["targets"], page["hidden"], page["left_out"]) == (1, 0, 0)


def test_names_become_folders_that_every_system_takes(ustrack, study, tmp_path):
    scan = factories.target(study, approved=False).scan
    for name in ["../a", "Clip", "clip", "scans.csv", "NUL", "é" * 200]:
        approve(add_target(scan, "nerve", name), factories.truth(), by=None)
    ustrack("export", "--study", study.name, "--out", tmp_path / "out")
    names = [entry.sequence for entry in read_dataset(tmp_path / "out")]
    assert names == ["_._a", "Clip", "clip-2", "scans.csv-2", "_NUL", "é" * 90]


def test_the_command_exports_hidden_patients_only_when_asked(ustrack, study, tmp_path):
    factories.target(study)
    factories.target(study, hidden=True)
    assert "without --hidden: 1" in ustrack("export", "--study", study.name, "--out", tmp_path / "open")
    ustrack("export", "--study", study.name, "--out", tmp_path / "all", "--hidden")
    assert [len(read_dataset(tmp_path / name)) for name in ("open", "all")] == [1, 2]
    assert "is in use" in ustrack("export", "--study", study.name, "--out", tmp_path / "all", status=1)
    assert "no study called" in ustrack("export", "--study", "none", "--out", tmp_path / "new", status=1)


def test_the_zip_is_made_as_it_is_sent(study):
    factories.target(study)
    pieces = factories.client("annotator", study).get(f"/api/studies/{study.pk}/export/").streaming_content
    assert b"groundtruth.txt" in next(pieces)
    files.delete_folder(Scan.objects.get().store)
    with pytest.raises(FileNotFoundError):
        list(pieces)
