import pytest

from trackers.errors import InputError
from trackers.tracks.track import Track


@pytest.mark.parametrize("frames", [0, 3])
def test_a_track_without_a_box_has_no_start(frames):
    with pytest.raises(InputError, match="no frame has a box"):
        _ = Track.unlabelled(frames).start
