import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trackers.formats.box_rows import read_box_rows
from trackers.formats.files import MemoryFile
from trackers.formats.plain_rows import plain_rows

NUMBERS = st.floats(allow_infinity=False) | st.just(np.nan) | st.integers(-(2**62), 2**62)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=5),
    st.sampled_from(["{!r}", "{:.3f}", "{:.18e}"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_numbers_are_read_exactly_as_python_reads_them(rows, form, ending):
    cells = [[form.format(number) for number in row] for row in rows]
    found = plain_rows("".join(",".join(row) + ending for row in cells).encode())
    np.testing.assert_array_equal(found, [[float(cell) for cell in row] for row in cells])
    assert found.flags.writeable


@pytest.mark.parametrize(
    "text",
    [
        *["", "1,2\n3\n4,5,6", "1,2,3\n4", "1\n\n2", "1\r\n\r\n2", "1,,2", "1 2", "1\r2"],
        *["[1],2", "[1]\n[2]", '"1"', "true", "null", "{}", "1nan", "1e999", "-"],
    ],
)
def test_anything_else_is_left_to_the_careful_reader(text):
    assert plain_rows(text.encode()) is None


def test_numbers_that_json_forbids_are_still_boxes():
    assert read_box_rows(MemoryFile("a.txt", b"+1,.5,03,4.\n")).boxes.tolist() == [[1, 0.5, 3, 4]]
