import io

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.scans.files import InMemory, numbered
from trackers.errors import InputError
from trackers.scans.png import decode_png, encode_png
from trackers.scans.store import FrameStore, StoredScan, write_store

SIDES = st.integers(1, 60)


def stored(images):
    files = {}
    scan = InMemory(images)
    write_store(scan.frames(), scan, lambda name, file: files.update({name: file.read()}))
    return FrameStore(lambda name: io.BytesIO(files[name])), files


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(arrays(np.uint8, st.tuples(SIDES, SIDES) | st.tuples(SIDES, SIDES, st.just(3))))
def test_our_png_is_lossless_and_others_can_read_it(image):
    data = encode_png(image)
    PIL.Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(PIL.Image.open(io.BytesIO(data)), image)
    assert np.array_equal(decode_png(data), image)


def test_any_stretch_of_frames_comes_back_across_chunks():
    images = numbered(70)
    store, _ = stored(images)
    assert (store.info.frames, store.info.width, store.info.fps) == (70, 96, 25)
    assert np.array_equal(list(store.images(30, 66)), images[30:66])
    assert [frame.time for frame in StoredScan(store).frames()] == [index / 25 for index in range(70)]
    with pytest.raises(IndexError):
        store.png(70)


def test_a_damaged_or_newer_store_says_so():
    store, files = stored(numbered(40))
    files["000001.zip"] = files["000001.zip"][:500] + b"rot" + files["000001.zip"][503:]
    with pytest.raises(InputError, match="from 32 on are damaged"):
        list(store.images())
    files["000000.zip"] = files["000000.zip"][:-1] + b"9"
    with pytest.raises(InputError, match="newer ustrack"):
        store.png(0)
