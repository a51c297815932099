from itertools import islice

import pytest

from tests.running.plugins import clip
from trackers.errors import InputError
from trackers.running.replay import Replay


def numbers(images):
    return [int(image[0, 0]) for image in images]


@pytest.mark.parametrize(("frames_kept", "decodings"), [(5, 1), (3, 2), (0, 3)])
def test_every_pass_sees_every_frame_and_decodes_only_what_is_not_kept(frames_kept, decodings):
    calls = []
    replay = Replay(lambda: calls.append(1) or clip(5), memory=frames_kept * clip()[0].nbytes)
    assert numbers(islice(replay, 2)) == [0, 1]
    assert numbers(replay) == numbers(replay) == [0, 1, 2, 3, 4]
    assert len(calls) == decodings


def test_a_damaged_scan_is_never_replayed_as_a_short_one():
    def decode():
        yield from clip(2)
        raise InputError("damaged")

    replay = Replay(decode)
    for _ in range(2):
        with pytest.raises(InputError, match="damaged"):
            list(replay)
