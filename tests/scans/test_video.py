"""Videos of the kinds that break other tools."""

from fractions import Fraction
from itertools import product

import av
import numpy as np
import pytest

from tests.scans.files import COUNT, images_in, number_on, numbered, numbers_in, write_video
from trackers.errors import InputError
from trackers.scans.reading import open_scan

ALL = list(range(COUNT))
KINDS = {
    "h264.mp4": {"container_options": {"movflags": "faststart"}},
    "fragments.mp4": {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
    "mpeg4.mov": {"codec": "mpeg4", "container_options": {"movflags": "faststart"}},
    "mjpeg.avi": {"codec": "mjpeg", "form": "yuvj420p"},
    "mpeg4.avi": {"codec": "mpeg4"},
    "wmv2.wmv": {"codec": "wmv2"},
    "h264.mkv": {},
    "live.webm": {"codec": "libvpx", "container_options": {"live": "1"}},
    "vp8.webm": {"codec": "libvpx"},
    "gray.gif": {"codec": "gif", "form": "gray"},
}


def write_kind(folder, name, count=COUNT):
    return write_video(folder / name, numbered(count), options={"g": "6", "b": "8M"}, **KINDS[name])


def times_in(path):
    return [frame.time for frame in open_scan(path).frames()]


def broken_frame(path):
    with pytest.raises(InputError, match="damaged or cut short at frame") as refusal:
        images_in(path)
    return int(str(refusal.value).partition("at frame ")[2].partition(":")[0])


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_gives_every_frame_in_order_even_without_a_suffix(tmp_path, name):
    path = write_kind(tmp_path, name).rename(tmp_path / "scan")
    assert numbers_in(path) == ALL
    assert times_in(path) == pytest.approx([index / 25 for index in ALL])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_each_frame_once_with_its_time(tmp_path, name):
    ticks = [0, 1, 2, 9, 10, 11, 12, 30, 31, 33, 36, 40]
    path = write_video(tmp_path / name, numbered(), ticks=ticks)
    assert numbers_in(path) == ALL
    assert times_in(path) == pytest.approx([tick / 25 for tick in ticks])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_times_count_from_the_first_frame(tmp_path, name):
    path = write_video(tmp_path / name, numbered(), ticks=range(250, 250 + COUNT))
    assert numbers_in(path) == ALL
    assert times_in(path)[:2] == pytest.approx([0, 0.04])


def test_frames_that_an_edit_list_trims_are_left_out(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(), ticks=range(-4, COUNT - 4))
    assert b"elst" in path.read_bytes()
    assert numbers_in(path) == ALL[4:]
    assert times_in(path)[0] == 0


@pytest.mark.parametrize("claimed", [0, 5, 500, 10**6])
def test_the_headers_count_of_frames_is_ignored(tmp_path, claimed):
    path = write_kind(tmp_path, "mjpeg.avi")
    data = bytearray(path.read_bytes())
    for place in data.index(b"avih") + 24, data.index(b"strh") + 40:
        assert int.from_bytes(data[place : place + 4], "little") == COUNT
        data[place : place + 4] = claimed.to_bytes(4, "little")
    path.write_bytes(data)
    assert numbers_in(path) == ALL


@pytest.mark.parametrize(
    ("name", "codec", "form"), [("a.mp4", "libx264", "yuv444p"), ("a.webm", "libvpx", "yuv420p")]
)
def test_odd_dimensions_are_kept(tmp_path, name, codec, form):
    images = images_in(write_video(tmp_path / name, numbered(width=97, height=65), codec, form))
    assert [image.shape[:2] for image in images] == [(65, 97)] * COUNT
    assert [number_on(image) for image in images] == ALL


@pytest.mark.parametrize(
    ("name", "video", "audio"),
    [
        ("a.mp4", "libx264", "aac"),
        ("a.avi", "mpeg4", "mp2"),
        ("a.mkv", "libx264", "aac"),
        ("a.wmv", "wmv2", "wmav2"),
    ],
)
def test_sound_is_ignored(tmp_path, name, video, audio):
    def add_two_seconds(container, _):
        stream = container.add_stream(audio, rate=32000, layout="mono")
        stream.codec_context.bit_rate = 64000
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 64000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 32000, 0
        container.mux([*stream.encode(silence), *stream.encode()])

    assert numbers_in(write_video(tmp_path / name, numbered(), video, prepare=add_two_seconds)) == ALL


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_rotation_tag_is_applied(tmp_path, quarters, mirrored):
    def tag(_, stream):
        stream.set_display_rotation(90 * quarters, hflip=mirrored)

    plain = images_in(write_video(tmp_path / "plain.mp4", numbered(2)))[1]
    turned = np.rot90(plain, quarters)
    shown = images_in(write_video(tmp_path / "turned.mp4", numbered(2), prepare=tag))[1]
    assert np.array_equal(shown, np.fliplr(turned) if mirrored else turned)


@pytest.mark.parametrize(("degrees", "shape", "aspect"), [(0, (64, 96), 4 / 3), (90, (96, 64), 3 / 4)])
def test_oblong_pixels_are_reported_and_never_resampled(tmp_path, degrees, shape, aspect):
    def tag(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)
        stream.set_display_rotation(degrees)

    scan = open_scan(write_video(tmp_path / "a.mp4", numbered(2), prepare=tag))
    assert scan.pixel_aspect == pytest.approx(aspect)
    assert next(scan.frames()).image.shape == shape


def test_gray_has_the_full_range_and_colour_stays_colour(tmp_path):
    images = np.zeros((2, 32, 32, 3), np.uint8)
    images[0, :16], images[1, :16] = 255, (200, 30, 60)
    gray, colour = images_in(write_video(tmp_path / "a.mp4", images, options={"qp": "0"}))
    assert (gray.shape, gray[4, 4], gray[-4, 4]) == ((32, 32), 255, 0)
    assert colour[4, 4].tolist() == pytest.approx([200, 30, 60], abs=3)


def test_tags_in_another_encoding_do_no_harm(tmp_path):
    def tag(container, stream):
        container.metadata["title"] = stream.metadata["title"] = "Mxller"

    path = write_video(tmp_path / "a.avi", numbered(), "mpeg4", prepare=tag)
    path.write_bytes(path.read_bytes().replace(b"Mxller", b"M\xfcller"))
    assert numbers_in(path) == ALL


@pytest.mark.parametrize("name", ["h264.mp4", "mjpeg.avi", "h264.mkv", "wmv2.wmv", "gray.gif"])
def test_padding_after_a_whole_file_is_no_damage(tmp_path, name):
    path = write_kind(tmp_path, name)
    path.write_bytes(path.read_bytes() + bytes(500))
    assert numbers_in(path) == ALL


# In a GIF, noise can pass for a longer frame.
@pytest.mark.parametrize(
    ("name", "harm"), sorted(set(product(KINDS, ["cut", "zeros", "noise"])) - {("gray.gif", "noise")})
)
def test_a_damaged_file_is_refused_near_the_frame_where_it_broke(tmp_path, name, harm):
    path = write_kind(tmp_path, name, count=30)
    data = path.read_bytes()
    with av.open(str(path)) as container:
        starts = [packet.pos for packet in container.demux() if packet.size]
    for frame in 7, 16, 22:
        start, stop = starts[frame] + 200, starts[frame + 5]
        filling = np.random.default_rng(0).bytes(stop - start) if harm == "noise" else bytes(stop - start)
        path.write_bytes(data[:start] + (b"" if harm == "cut" else filling + data[stop:]))
        assert abs(broken_frame(path) - frame) <= 2


def test_a_cut_between_two_frames_is_noticed(tmp_path):
    path = write_kind(tmp_path, "mjpeg.avi")
    with av.open(str(path)) as container:
        end = container.streams.video[0].index_entries[8].pos
    path.write_bytes(path.read_bytes()[:end])
    assert broken_frame(path) == 8


def test_a_recording_that_never_got_its_index_is_called_damaged(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered())
    path.write_bytes(path.read_bytes()[:9000])
    assert broken_frame(path) == 0


@pytest.mark.parametrize(
    "text",
    ["ffconcat version 1.0\nfile other.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n"],
)
def test_a_playlist_is_not_followed(tmp_path, text):
    write_video(tmp_path / "other.mp4", numbered())
    (tmp_path / "scan.mp4").write_text(text)
    with pytest.raises(InputError, match="is a playlist"):
        open_scan(tmp_path / "scan.mp4")


def test_limits_are_met_on_opening_before_frames_are_decoded(tmp_path, monkeypatch):
    wide = write_video(tmp_path / "wide.mp4", np.zeros((1, 16, 4098), np.uint8))
    with pytest.raises(InputError, match="4098x16 pixels; the limit is 4096"):
        open_scan(wide)
    with wide.open("ab") as file:
        file.truncate(4 * 2**30 + 1)
    with pytest.raises(InputError, match="larger than 4 GB"):
        open_scan(wide)
    wide.unlink()
    monkeypatch.setattr("trackers.scans.scan.MAX_FRAMES", COUNT - 1)
    with pytest.raises(InputError, match="more than 11 frames"):
        open_scan(write_kind(tmp_path, "h264.mkv"))
