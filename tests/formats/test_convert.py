import zipfile

import pytest

from tests.formats.helpers import write_images
from trackers.cli.main import main
from trackers.formats.files import MAX_TEXT_BYTES
from trackers.formats.registry import FORMATS

TEXT = "1.5,2,30,40\nnan,nan,nan,nan\n5,6,7,8\nnan,nan,nan,nan\n"


@pytest.fixture
def convert(tmp_path, monkeypatch, capsys):
    """Runs in a folder that has in.txt and its scan, and gives what was told to the user."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(TEXT)
    write_images(tmp_path / "scan", 4)

    def run(arguments, status=0):
        assert main(["convert", *arguments.split()]) == status
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("out", ["file", "folder/", "bundle.zip"])
@pytest.mark.parametrize("name", FORMATS)
def test_there_and_back(convert, tmp_path, name, out):
    convert(f"in.txt --to {name} --out {out} --scan scan")
    convert(f"{out} --to boxes --out back.txt --scan scan")
    assert (tmp_path / "back.txt").read_text() == TEXT


def test_a_loss_is_told(convert, tmp_path):
    (tmp_path / "in.txt").write_text("1,2,3,4\n-\n-")
    assert "2 unlabelled frames became absent" in convert("in.txt --to OTB --out out.txt")
    assert convert("in.txt --to csv --out out.csv") == ""


def test_files_beside_the_boxes_go_only_with_the_usual_name(convert, tmp_path):
    assert "absence.label" in convert("in.txt --to GOT-10k --out other.txt")
    assert not (tmp_path / "absence.label").exists()
    (tmp_path / "absence.label").write_text("1\n1\n0\n1\n")
    convert("in.txt --to boxes --out same.txt")
    convert("in.txt --from got10k --to boxes --out flagged.txt")
    assert (tmp_path / "same.txt").read_text() == TEXT
    assert (tmp_path / "flagged.txt").read_text().startswith("nan")
    assert "absence.label would be read with the new boxes" in convert("in.txt --to vot --out ./", 1)


def test_a_question_names_its_option_and_choices(convert, tmp_path):
    (tmp_path / "gt.txt").write_text("1,3,5,6,7,8,1\n1,4,5,6,7,9,1")
    assert "Choose with --track: 3, 4" in convert("gt.txt --to boxes --out out.txt", 1)
    convert("gt.txt --to boxes --out out.txt --track 4")
    assert (tmp_path / "out.txt").read_text() == "5,6,7,9\n"


def test_bad_input_changes_no_file(convert, tmp_path):
    (tmp_path / "out.txt").write_text("earlier")
    assert "does not exist" in convert("none.txt --to csv --out out.txt", 1)
    assert "add --scan" in convert("in.txt --to label-studio --out out.txt", 1)
    assert "is an input" in convert("in.txt --to otb --out in.txt", 1)
    assert "not UTF-8" in convert("scan/1.png --to otb --out out.txt", 1)
    assert [(tmp_path / name).read_text() for name in ("in.txt", "out.txt")] == [TEXT, "earlier"]


def test_too_large_a_file_is_refused_unread(convert, tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_TEXT_BYTES + 1)
    assert "more than 64 MB" in convert("big.txt --to csv --out out.csv", 1)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a/gt.txt": TEXT, "__MACOSX/a/._gt.txt": "litter", "a/images/1.png": "picture"}, ""),
        ({"../gt.txt": TEXT}, "points outside its folder"),
        ({"gt.txt": " " * (MAX_TEXT_BYTES + 1)}, "unpacked, holds more than 64 MB"),
        ({"a/groundtruth.txt": TEXT, "b/groundtruth.txt": TEXT}, "give one annotation"),
        ({"1.png": "picture"}, "no file of boxes"),
    ],
    ids=["litter", "outside", "swells", "several", "none"],
)
def test_zips(convert, tmp_path, members, message):
    with zipfile.ZipFile(tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    assert message in convert("in.zip --to csv --out out.csv", 1 if message else 0)
