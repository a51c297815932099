import pytest

from tests.formats.helpers import ABSENT, UNLABELLED, frames_of
from trackers.errors import InputError
from trackers.formats.dataset import read_dataset, write_index
from trackers.tracks.track import Origin

HEADER = "sequence,patient,structure"
BOX = [1, 2, 3, 4]


@pytest.fixture
def make(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, newline="")
        return tmp_path

    return write


def test_an_index_as_a_spreadsheet_saves_it(make):
    header = "\ufeffStudy 4;;\r\nSequence;Patient;Structure;Tags;mm per px X;MM_PER_PX_Y\r\n"
    (entry,) = read_dataset(make({"scans.csv": header + "007; Zoë ;nerve;a, b;0,1;0,2"}))
    assert (entry.sequence, entry.patient, entry.tags, entry.mm_per_px) == (
        "007",
        "Zoë",
        ("a", "b"),
        (0.1, 0.2),
    )


def test_a_written_index_comes_back(tmp_path):
    row = {"sequence": "-a", "patient": "=1+1", "structure": 'né, "x"', "tags": ("a", "@b")}
    write_index(tmp_path, [row])
    (entry,) = read_dataset(tmp_path)
    assert {column: getattr(entry, column) for column in row} == row


def test_a_subset_takes_the_rest_from_the_index_and_hidden_belongs_to_the_patient(make):
    index = f"{HEADER},split\na,p,nerve,Hidden\nb,p,nerve,open\nc,q,artery,"
    entries = read_dataset(make({"scans.csv": index, "some.csv": "sequence\nc\nb"}) / "some.csv")
    assert [(entry.structure, entry.split) for entry in entries] == [("artery", "open"), ("nerve", "hidden")]


def test_a_patient_is_one_however_the_name_is_encoded(make):
    index = f"{HEADER},split\na,Zo\xeb 1,nerve,hidden\nb,Zoe\u0308\xa01,nerve,open"
    assert {(entry.patient, entry.split) for entry in read_dataset(make({"scans.csv": index}))} == {
        ("Zoë 1", "hidden")
    }


def test_without_an_index_each_folder_is_a_sequence_and_a_patient(make):
    root = make({f"{name}/groundtruth.txt": "1,2,3,4" for name in ("s10", "s2", ".trash", "__MACOSX")})
    assert [entry.patient for entry in read_dataset(root)] == ["s2", "s10"]


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (f"{HEADER}\na,p\0,nerve", "zero byte"),
        (HEADER, "lists no sequences"),
        (f"{HEADER}\na,,nerve", "line 2: the patient is missing"),
        (f"{HEADER}\n,p,nerve", "line 2: the sequence is missing"),
        (f"{HEADER}\na,p,nerve\nA,p,nerve", "line 3: the sequence 'A' is listed twice"),
        (f"{HEADER}\n../a,p,nerve", "line 2: '../a' cannot name a sequence"),
        (f"{HEADER},split\na,p,nerve,test", "line 2: the split is 'test'"),
        (f"{HEADER},mm_per_px_x\na,p,nerve,0.1", "line 2: mm_per_px_y is ''"),
    ],
)
def test_a_bad_index_is_named(make, index, message):
    with pytest.raises(InputError, match=message):
        read_dataset(make({"scans.csv": index}))


@pytest.mark.parametrize(
    ("files", "frames"),
    [
        ({"groundtruth.txt": "1,2,3,4\nnan,nan,nan,nan\n-"}, [BOX, ABSENT, UNLABELLED]),
        ({"groundtruth_rect.txt": "1\t2\t3\t4\n0\t0\t0\t0"}, [BOX, ABSENT]),
        ({"groundtruth.txt": "1,2,3,4\n1,2,3,4", "absence.label": "0\n1"}, [BOX, ABSENT]),
        ({"groundtruth.txt": "1,2,3,4\n1,2,3,4", "full_occlusion.txt": "1,0"}, [ABSENT, BOX]),
    ],
)
def test_ground_truth_with_the_files_beside_it(make, files, frames):
    (entry,) = read_dataset(make({f"a/{name}": text for name, text in files.items()}))
    assert frames_of(entry.truth()) == frames


def test_origins(make):
    root = make({"a/groundtruth.txt": "1,2,3,4\n" * 2, "a/origin.txt": "Origin\r\nDrawn\r\n-\r\n"})
    (entry,) = read_dataset(root)
    assert entry.truth().origins.tolist() == [Origin.DRAWN, Origin.NONE]
    for text, message in [("drawn", "has 1 rows, but the ground truth has 2"), ("drawn\nguessed", "line 2")]:
        make({"a/origin.txt": text})
        with pytest.raises(InputError, match=message):
            entry.truth()


@pytest.mark.parametrize(
    ("names", "scan"),
    [
        (["video.mp4", "overlay.mp4", "preview.png"], "a/video.mp4"),
        (["img/1.png", "masks/1.png"], "a/img"),
        (["IM0001", "notes.md", "Thumbs.db"], "a/IM0001"),
        (["1.jpg", "2.jpg"], "a"),
    ],
)
def test_the_scan_is_found(make, names, scan):
    root = make({f"a/{name}": "" for name in ["groundtruth.txt", *names]})
    assert read_dataset(root)[0].scan_path() == root / scan


@pytest.mark.parametrize(
    ("names", "message"), [([], "has no scan"), (["b.mp4", "c.mp4"], "both b.mp4 and c.mp4")]
)
def test_a_scan_is_not_guessed_at(make, names, message):
    with pytest.raises(InputError, match=message):
        read_dataset(make({f"a/{name}": "" for name in ["groundtruth.txt", *names]}))[0].scan_path()
