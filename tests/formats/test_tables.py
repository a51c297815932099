import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trackers.errors import InputError
from trackers.formats.files import MAX_TEXT_BYTES, MemoryFile
from trackers.formats.tables import format_sheet, read_sheet

CLEAN = [{"file": "a.mp4", "patient_id": "Zoë"}, {"file": "b, c.mp4", "patient_id": "007"}]


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_sheet(MemoryFile("sheet.csv", data), "file", **options)


def cells(content, **options):
    return [record.cells for record in read(content, **options)]


def workbook(*rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(output := io.BytesIO())
    return output.getvalue()


def with_part(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output := io.BytesIO(), "w", 8) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return output.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'file,patient_id\na.mp4,Zoë\n"b, c.mp4",007',
        "\ufeffFile;Patient ID\r\na.mp4;Zoë\r\nb, c.mp4;007\r\n;\r\n\r\n",
        " FILE \t Patient-Id \ra.mp4\tZoë\r\rb, c.mp4\t007\t\r",
        'Scans of March\n\nfile, patient id\na.mp4, Zoë\n"b, c.mp4" , "007" \n',
        "sep=;\n;file;patient_id;\n;a.mp4;Zoë;\n;file;patient_id;\n;b, c.mp4;007;",
        "File\nfile|patient_id\na.mp4|Zoë\nb, c.mp4|007",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    assert cells(text) == CLEAN


def test_aliases_rename_columns():
    assert cells("File name\na.mp4", aliases={"file_name": "file"}) == [{"file": "a.mp4"}]


def test_a_place_counts_titles_and_cells_of_several_lines():
    records = read('title\nfile,note\na,"one\ntwo"\n\nb,')
    assert [record.place for record in records] == ["sheet.csv, line 3", "sheet.csv, line 6"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,patient\na,b", "no header with a column called 'file'"),
        ("file,Patient,patient\na,b,c", "line 1: there are two columns called 'patient'"),
        ("file,patient\na,b\nc,Smith, J", "line 3: there are more values"),
        ('file,patient\na,"b\nc,d', "line 2: check the quotes"),
        ("file\nZoë".encode("cp1252"), "not UTF-8"),
        ("file\na".encode("utf-16"), "not UTF-8"),
        (b"\xd0\xcf\x11\xe0 and so on", "save it as .xlsx"),
        (b"PK\x03\x04 and so on", "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_workbook_reads_as_it_is_shown():
    def change(book):
        book.active["C5"].number_format = "000"
        book.create_sheet("Notes", 0).append(["About these scans"])

    rows = [["Scans"], [], [None, "File", "Patient ID"], [None, "a.mp4", "Zoë"], [None, "b, c.mp4", 7]]
    records = read(workbook(*rows, change=change))
    assert [record.cells for record in records] == CLEAN
    assert records[1].place == "sheet.csv, row 5"


def test_a_workbook_that_understates_its_size_is_read_whole():
    data = workbook(["file"], ["a"], ["b"])
    data = with_part(data, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"A1:A3", b"A1:A2"))
    assert len(read(data)) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: b'<!DOCTYPE worksheet [<!ENTITY a "b">]>' + xml, "not a sound xlsx"),
        (lambda xml: xml[:-30], "not a sound xlsx"),
        (lambda xml: xml + b" " * MAX_TEXT_BYTES, "unpacked, holds more than 64 MB"),
    ],
    ids=["entities", "cut short", "swells"],
)
def test_a_bad_workbook_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        read(with_part(workbook(["file"], ["a"]), "xl/worksheets/sheet1.xml", change))


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text("=+-@'\",;\t\n aé1", min_size=1, max_size=8).filter(lambda name: name == name.strip()))
def test_names_stay_text_and_come_back(name):
    text = format_sheet([["file", "name", "score"], ["a", name, -1.5]])
    assert cells(text) == [{"file": "a", "name": name, "score": "-1.5"}]
    for delimiter in ",;\t":
        shown = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in shown if cell.lstrip().startswith(tuple("=+-@")) and cell != "-1.5"]


def test_only_a_sheet_that_needs_it_has_a_byte_order_mark():
    assert format_sheet([["a", None, 0.1]]) == "a,,0.1\n"
    assert format_sheet([["é"]]) == "\ufeffé\n"
