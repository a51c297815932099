"""The formats that are rows of numbers: boxes, OTB, GOT-10k, LaSOT, VOT, MOT and CSV."""

import io

import openpyxl
import pytest

from tests.formats.helpers import ABSENT, SIZE, UNLABELLED, Read, track_of
from trackers.errors import InputError
from trackers.formats.annotation import Annotation
from trackers.formats.reading import Question
from trackers.formats.registry import write_annotation

A, B = [10.5, -2, 30, 40], [1, 2, 3.25, 4]
FRAMES = [A, ABSENT, UNLABELLED, B]


@pytest.mark.parametrize(
    "text",
    [
        "10.5,-2,30,40\nnan,nan,nan,nan\n-\n1,2,3.25,4",
        "\ufeff10.5, -2, 30, 40\r\nNaN,NaN,NaN,NaN\r\n-,,,\r\n1,2,3.25,4\r\n,,,\r\n\r\n",
        "10,5;-2;30;40\nnan;nan;nan;nan\n-;;;\n1;2;3,25;4\n",
        "10,5\t\N{MINUS SIGN}2\t30\t40\nnan\n-\t-\t-\t-\n1 2\t3,25 4",
        "  10.5  -2 30 40\nnan nan nan nan\n-\n1 2 3.25 4",
        '"10,5","-2","30","40"\n"nan","nan","nan","nan"\n"-"\n1,2,"3,25",4',
        "Boxes of the left median nerve\n\n X (px); Y ;Width;HEIGHT\n10,5;-2;30;40\nnan\n-\n1;2;3,25;4",
        "# w h x y\n30 40 10.5 -2\nnan\n-\n3.25 4 1 2",
        ",x,y,w,h\n,10.5,-2,30,40\n,nan,nan,nan,nan\n,-\n,1,2,3.25,4",
        "frame,x,y,w,h\n0,10.5,-2,30,40\n1,nan,nan,nan,nan\n3,1,2,3.25,4",
        "Scan 7\n Frame ;Left;Top;W;H;Note\r\n3;1;2;3,25;4\r\n\r\n0;10,5;-2;30;40;a, b\r\n1;NaN;NaN;NaN;NaN",
        "frame\tx1\ty1\tx2\ty2\tvisible\n0\t10.5\t-2\t40.5\t38\tTRUE\n1\t\t\t\t\tfalse\n3\t1\t2\t4.25\t6\t1",
        "frame_id,cx,cy,w,h,state\n0,25.5,18,30,40,\n1,0,0,0,0,Absent\n2,-\n3,2.625,4,3.25,4,visible",
        "id,frame,x,y,w,h,label\n7,0,10.5,-2,30,40,visible\n8,1,,,,,absent\n9,3,1,2,3.25,4,visible",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert Read(text).frames == FRAMES


def test_a_workbook_is_read_as_a_table():
    book = openpyxl.Workbook()
    for row in [["Frame", "X", "Y", "W", "H"], [0, *A], [1, *["nan"] * 4], [3, *B]]:
        book.active.append(row)
    book.save(output := io.BytesIO())
    assert Read(output.getvalue()).frames == FRAMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3,4\n\n1,2,3,4", "line 2: the row is empty"),
        ("1,2,3,4\n1,2,3\n", "line 2: '1,2,3' is not four numbers"),
        ("1,2,3,x\n1,2,3,4", "line 1: '1,2,3,x' is not four numbers"),
        ("#N/A\n1,2,3,4", "line 1"),
        ("title\n1,2,3,4\n1,2,-3,4", "line 3: 1,2,-3,4 is not a box"),
        ("1,2,3,4\n1,nan,3,4", "line 2: 1,nan,3,4 is not a box"),
        ("1,2,3,1e308", "frame 0: .* is not a box on any picture"),
        ("1,2,3,inf", "line 1: 1,2,3,inf is not a box"),
        ("x1,y1,x2,y2\n1,2,3,4", "line 1: the columns must be x,y,w,h"),
        ("xmin ymin xmax ymax\n1 2 3 4", "line 1: the columns must be x,y,w,h"),
        ("x (mm),y (mm),w (mm),h (mm)\n1,2,3,4", "line 1: the columns must be x,y,w,h in pixels"),
        ("1;2;3;4\n1,234;2;3;4", "line 2: 1,234 is ambiguous"),
        ("1,5;2;3;4\n1.234;2;3;4", "line 2: 1.234 is ambiguous"),
        ("10,5,20,5,30,5,40,5\n11,5,20,5,30,5,41,5", "line 1: .* decimal commas"),
        ("0,1,2,3,4\n1,1,2,3,4", "line 1: five numbers could be"),
        ("x,y,w,h", "not four numbers"),
        ("-\n-", "labels no frame"),
        ("1,2,3,4\n" * 50_001, "the limit is 50,000 frames"),
        ("frame,class,x,y,w,h\n0,a,1,2,3,4\n0,b,1,2,3,4\n1,,1,2,3,4", "line 4: the structure is missing"),
        ("frame,x,y,w,h", "has no boxes"),
        ("frame,x,y\n0,1,2", "needs the columns x, y, w and h"),
        ("frame,x,y,w,h\n0,1,2,3,4\n1,,,,", "line 3: the box is empty, which could mean absent or"),
        ("frame,x,y,w,h\n0,1,2,3,", "line 2: part of the box is missing"),
        ("frame,x,y,w,h\n0,1,2,3,4\n0,1,2,3,5", "line 3: this frame already has another box"),
        ("frame,x,y,w,h\n0,1,2,3,4\n0,nan,nan,nan,nan", "line 3: this frame is already visible"),
        ("frame,x,y,w,h\n0.5,1,2,3,4", "line 2: 0.5 is not a frame"),
        ("frame,x,y,w,h\n-1,1,2,3,4", "line 2: -1 is not a frame"),
        ("frame,x,y,w,h\n999999999,1,2,3,4", "line 2: frame 999999999 is past the end"),
        ("frame,x,y,w,h\n0,1,2,3,4\nTotal,1,2,3,4", "line 3: the frame is 'Total'"),
        ("frame,x,y,w,h\n0,1 mm,2,3,4", "line 2: x is '1 mm'"),
        ("frame,x,y,w,h\n0,10,5,20,30,40", "line 2: there are more values"),
        ('frame,x,y,w,h\n0,1,2,3,4\n"12,000",1,2,3,4', "line 3: 12,000 is ambiguous"),
        ("frame;x;y;w;h\n0;1,5;2;3;4\n1,000;1;2;3;4", "line 3: 1,000 is ambiguous"),
        ("frame,x,y,w,h,state\n0,1,2,3,4,maybe", "line 2: state is 'maybe'"),
        ("1,1,5,6,7,8,1\n0,1,5,6,7,8,1", "line 2: 0 is not a frame; they are whole numbers from 1"),
        ("1,1,5,6,7,8,1\n2,1,5,6,7,8,1\n3,1,5,6", "line 3: '3,1,5,6' is not frame,id"),
        ("1\n5,6", "line 2: '5,6' is not a box, a polygon"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        Read(text)


def test_three_decimals_are_decimals_where_other_numbers_show_it():
    assert Read("1,234;20,125;3;4").frames == [[1.234, 20.125, 3, 4]]
    assert Read("1.234\t2\t3\t4").frames == [[1.234, 2, 3, 4]]


def test_a_thousands_separator_that_can_be_nothing_else_is_dropped():
    assert Read("1.010,5;1,200.25;1\xa0000;4").frames == [[1010.5, 1200.25, 1000, 4]]
    assert Read('frame,x,y,w,h\n0,"1,010.5",2,3,4').frames == [[1010.5, 2, 3, 4]]


def test_rows_without_a_box_need_not_name_the_only_target():
    read = Read("frame,class,x,y,w,h\n0,,nan,nan,nan,nan\n1,nerve,1,2,3.25,4")
    assert (read.frames, read.annotation.structure) == ([ABSENT, B], "nerve")


def test_the_scan_is_checked_against_the_boxes():
    with pytest.raises(InputError, match="has 1 rows, but the scan has 2 frames"):
        Read("1,2,3,4", frames=2)
    with pytest.raises(InputError, match="of frame 1 is outside the 640x480 frame"):
        Read("630,2,30,4\n640,2,3,4", size=SIZE)
    with pytest.raises(InputError, match="line 3: frame 2 is past the end; the scan has 2 frames"):
        Read("frame,x,y,w,h\n0,1,2,3,4\n2,1,2,3,4", frames=2)


def test_a_table_that_starts_at_frame_1_is_not_guessed_at():
    text = "frame,x,y,w,h\n1,1,2,3.25,4\n2,1,2,3.25,4"
    with pytest.raises(Question, match="line 2: the numbers start at 1"):
        Read(text, frames=3)
    assert Read(text, frames=3, first_frame=0).frames == [UNLABELLED, B, B]
    assert Read(text, frames=3, first_frame=1).frames == [B, B, UNLABELLED]
    assert Read(text, frames=2).frames == [B, B]


def test_one_of_a_tables_targets_is_chosen():
    text = "frame,label,x,y,w,h\n0,nerve,10.5,-2,30,40\n0,artery,1,2,3.25,4"
    with pytest.raises(Question) as asked:
        Read(text)
    assert list(asked.value.choices) == ["nerve", "artery"]
    assert Read(text, track="artery").frames == [B]


def test_a_box_without_a_size_is_absent_in_otb_but_wrong_in_our_own_format():
    read = Read("1\t2\t3.25\t4\n0\t0\t0\t0")
    assert (read.format, read.frames) == ("otb", [B, ABSENT])
    assert "line 2" in read.notes
    with pytest.raises(InputError, match="line 2: 0,0,0,0 is not a box"):
        Read("1,2,3,4\n0,0,0,0", "boxes")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("got10k", {"absence.label": "0\n1\n0\n", "cover.label": "8\r\n3\r\n0"}),
        ("lasot", {"out_of_view.txt": "0,1,0", "full_occlusion.txt": "0,0,1\n"}),
        ("lasot", {"absent.txt": "0\n1\n1\n"}),
    ],
)
def test_flags_make_a_frame_absent_whatever_its_box(name, flags):
    read = Read({"groundtruth.txt": "1,2,3.25,4\n" * 3, **flags})
    assert (read.format, read.frames) == (name, [B, ABSENT, ABSENT])
    with pytest.raises(InputError, match="has 3 flags, but there are 2 boxes"):
        Read({"groundtruth.txt": "1,2,3,4\n" * 2, **flags})


def test_a_got10k_test_sequence_labels_its_first_frame():
    assert Read("1,2,3.25,4", "got10k", frames=3).frames == [B, UNLABELLED, UNLABELLED]


def test_vot_regions():
    masks = "m10,20,4,3,5,2,3,1\nm0,0,0,0,0\nm0,0,4,2,3,2"
    read = Read(f"1\n5,0,10,5,5,10,0,5\nNaN,NaN,NaN,NaN\n1,2,3.25,4\n{masks}")
    assert read.frames == [UNLABELLED, [0, 0, 10, 10], ABSENT, B, [11, 21, 2, 2], ABSENT, [0, 0, 4, 2]]
    assert "On 3 frames, a polygon or mask" in read.notes


def test_mot_rows_come_in_any_order_and_may_be_ignored():
    rows = "4,7,1,2,3.25,4,1,1,1\n1,7,10.5,-2,30,40,1,1,0.5\n3,7,5,5,5,5,0,1,1\n5,8,5,5,5,5,1,1,1"
    assert Read(rows, track="7").frames == [*FRAMES, ABSENT]
    assert Read(rows.replace(",", ";").replace(".", ","), track="7").frames == [*FRAMES, ABSENT]
    assert len(Read({"gt.txt": rows, "seqinfo.ini": "[Sequence]\nseqLength=9"}, track="7").frames) == 9
    with pytest.raises(Question, match="has 2 tracks"):
        Read(rows)
    with pytest.raises(Question, match="has no track '9'"):
        Read(rows, track="9")


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("boxes", "groundtruth.txt", "10.5,-2,30,40\nnan,nan,nan,nan\n-\n1,2,3.25,4\n"),
        ("otb", "groundtruth_rect.txt", "10.5,-2,30,40\n0,0,0,0\n0,0,0,0\n1,2,3.25,4\n"),
        ("vot", "groundtruth.txt", "10.5,-2,30,40\nnan,nan,nan,nan\n0\n1,2,3.25,4\n"),
        ("mot", "gt.txt", "1,1,10.5,-2,30,40,1,1,1\n4,1,1,2,3.25,4,1,1,1\n"),
        ("got10k", "absence.label", "0\n1\n1\n0\n"),
        ("got10k", "cover.label", "8\n0\n0\n8\n"),
        ("got10k", "cut_by_image.label", "1\n0\n0\n0\n"),
        ("lasot", "out_of_view.txt", "0,1,1,0\n"),
    ],
)
def test_files_are_written_as_their_format_defines(name, file, text):
    assert write_annotation(Annotation(track_of(FRAMES), size=SIZE), name).files[file] == text
