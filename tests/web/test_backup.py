"""Backups that meet trouble. tests/site/ restores whole installs."""

import json
import stat
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from tests.web import factories
from trackers.errors import InputError
from ustrack_web.operations.backup import FORMAT, writing
from ustrack_web.operations.backup.restoring import restore_backup
from ustrack_web.pseudonym_key import KEY_FILE, pseudonym_key
from ustrack_web.studies.models import Scan, Upload

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path):
    pseudonym_key()
    return tmp_path / "backup.zip"


def test_a_backup_holds_the_key_but_no_unconfirmed_upload(study, path):
    default_storage.save("uploads/waiting/scan", ContentFile(b"SMITH^ANN"))
    Upload.objects.create(study=study, uploader=factories.user("annotator"), folder="uploads/waiting")

    writing.write_backup(path)

    with ZipFile(path) as archive:
        assert archive.read(f"files/{KEY_FILE}") == pseudonym_key()
        assert not [name for name in archive.namelist() if "upload" in name]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="exists already"):
        writing.write_backup(path)


def test_a_scan_deleted_during_the_backup_leaves_neither_rows_nor_frames(study, path, monkeypatch):
    kept, deleted = (factories.target(study).scan for _ in range(2))
    copy_file = writing.copy_file

    def copy_then_delete(archive, name):
        copy_file(archive, name)
        if name.startswith(deleted.store):
            Scan.objects.get(pk=deleted.pk).delete()

    monkeypatch.setattr(writing, "copy_file", copy_then_delete)
    writing.write_backup(path)

    with ZipFile(path) as archive:
        for text in [" ".join(archive.namelist()), archive.read("rows/studies.scan.jsonl").decode()]:
            assert (kept.store in text, deleted.store in text) == (True, False)
    assert list(path.parent.iterdir()) == [path]


def test_restoring_never_replaces_data(study, path):
    writing.write_backup(path)
    with pytest.raises(InputError, match="data of its own"):
        restore_backup(path)


@pytest.mark.parametrize("later", [{"format": FORMAT + 1}, {"migrations": {"studies": "0099_later"}}])
def test_a_backup_from_a_later_release_is_refused(path, later):
    with ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", json.dumps(writing.manifest() | later))
    with pytest.raises(InputError, match="upgrade first"):
        restore_backup(path)


def test_a_backup_that_is_cut_short_is_refused(path):
    writing.write_backup(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        restore_backup(path)
