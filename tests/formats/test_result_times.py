import pytest

from trackers.errors import InputError
from trackers.formats.results import read_result


def seconds_in(folder, text):
    (folder / "times").mkdir()
    (folder / "a.txt").write_text("1,2,3,4\n" * 2)
    (folder / "times" / "a_time.txt").write_text(text)
    return read_result(folder, "a", 2).seconds.tolist()


@pytest.mark.parametrize(
    "text", ["0.5\n0.25\n", "seconds\n0.5\n\n.25", '"0.5"\r\n"0.25"\r\n', "0.25,0.75\n0.25,0.25\n"]
)
def test_times_are_read_however_they_were_saved(tmp_path, text):
    assert seconds_in(tmp_path, text) == [0.5, 0.25]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0,5\n0,25\n", "decimal commas"), ("0.5\nslow\n", "line 2 is 'slow'"), ("0.5\n", "has 1 rows")],
)
def test_doubtful_times_are_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        seconds_in(tmp_path, text)
