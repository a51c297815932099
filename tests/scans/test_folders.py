"""Folders and zips of numbered images."""

import stat
import tempfile
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageOps
import pytest

from tests.scans.files import COUNT, dicom, images_in, numbered, numbers_in, save, write_images, write_video
from trackers.errors import InputError
from trackers.scans.reading import open_scan

ALL = list(range(COUNT))


def littered(folder):
    for name in ".DS_Store", "._frame1.png", "Thumbs.db", "desktop.ini", "__MACOSX/._frame2.png", "notes.txt":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"litter")
    return folder


def zipped(folder, separator="/"):
    with ZipFile(folder.with_suffix(".zip"), "w", ZIP_DEFLATED) as archive:
        for path in filter(lambda path: path.is_file(), folder.rglob("*")):
            archive.writestr(separator.join(path.relative_to(folder.parent).parts), path.read_bytes())
    return folder.with_suffix(".zip")


@pytest.mark.parametrize("name", ["frame{}.png", "{:04}.JPG", "scan 3 ({}).bmp", "{}.tif"])
def test_images_come_in_natural_order_without_litter(tmp_path, name):
    folder = littered(write_images(tmp_path / "scan", numbered(), name))
    assert numbers_in(folder) == numbers_in(zipped(folder)) == numbers_in(zipped(folder, "\\")) == ALL


def test_a_zip_may_hold_a_video_or_dicom(tmp_path):
    (tmp_path / "video").mkdir()
    write_video(littered(tmp_path / "video") / "a.mp4", numbered())
    save(dicom(numbered()), tmp_path / "cine" / "a" / "IM1")
    assert numbers_in(zipped(tmp_path / "video")) == numbers_in(zipped(tmp_path / "cine")) == ALL


def test_what_a_zip_unpacks_goes_with_the_scan(tmp_path, monkeypatch):
    archive = zipped(write_images(tmp_path / "scan", numbered()))
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    scan = open_scan(archive)
    assert any((tmp_path / "scratch").iterdir())
    del scan
    assert not any((tmp_path / "scratch").iterdir())


def test_sixteen_bits_palettes_and_alpha_give_the_same_gray(tmp_path):
    image = numbered(1)[0]
    PIL.Image.fromarray(image.astype(np.uint16) * 257).save(tmp_path / "0.png")
    for number, mode in enumerate(["P", "RGBA", "RGB", "LA"], 1):
        PIL.Image.fromarray(image).convert(mode).save(tmp_path / f"{number}.png")
    assert np.array_equal(images_in(tmp_path), [image] * 5)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_upright_and_as_pillow_shows_it(tmp_path, mode, orientation):
    picture = PIL.Image.fromarray(np.random.default_rng(0).integers(256, size=(24, 40, 3), dtype=np.uint8))
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = orientation
    picture.convert(mode).save(tmp_path / "0.jpg", exif=exif)
    with PIL.Image.open(tmp_path / "0.jpg") as saved:
        shown = PIL.ImageOps.exif_transpose(saved).convert("L" if mode == "L" else "RGB")
    assert np.array_equal(images_in(tmp_path), [shown])


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("mask3.png", (96, 64), "not of one numbered series"),
        ("frame03.png", (96, 64), "not of one numbered series"),
        ("frame5.png", (90, 64), "frame 5 is 90x64 pixels, but frame 0 is 96x64"),
        ("frame0.png", (4097, 2), "the limit is 4096"),
    ],
)
def test_an_image_that_does_not_belong_is_named(tmp_path, name, size, message):
    PIL.Image.new("L", size).save(write_images(tmp_path, numbered()) / name)
    with pytest.raises(InputError, match=message):
        images_in(tmp_path)


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp"])
def test_a_cut_image_is_refused_by_frame_and_name(tmp_path, suffix):
    file = write_images(tmp_path, numbered(), f"{{}}.{suffix}") / f"10.{suffix}"
    file.write_bytes(file.read_bytes()[:1500])
    with pytest.raises(InputError, match=f"at frame 10: 10.{suffix}"):
        images_in(tmp_path)


def test_two_folders_of_images_are_not_joined(tmp_path):
    for name in "left", "right":
        write_images(tmp_path / name, numbered(2))
    with pytest.raises(InputError, match=r"more than one scan \(left, right\)"):
        open_scan(tmp_path)


def test_a_cut_or_damaged_zip_is_refused(tmp_path):
    archive = zipped(write_images(tmp_path / "scan", numbered()))
    data = archive.read_bytes()
    start = data.index(b"frame10.png") + 500
    for broken, frame in (data[:start], 0), (data[:start] + bytes(9) + data[start + 9 :], 10):
        archive.write_bytes(broken)
        with pytest.raises(InputError, match=f"at frame {frame}:"):
            images_in(archive)


def link(name):
    entry = ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    "entry", ["../1.png", "a/../../1.png", "..\\1.png", "/1.png", "C:\\1.png", link("1.png")]
)
def test_a_zip_that_points_outside_its_folder_is_refused(tmp_path, entry):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(entry, b"other.png")
    with pytest.raises(InputError, match="points outside its folder"):
        open_scan(tmp_path / "a.zip")


def test_a_zip_that_swells_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr("trackers.scans.zips.HARMLESS_BYTES", 2**20)
    for method, message in (ZIP_DEFLATED, "would swell to 8 MB"), (ZIP_BZIP2, "would swell"):
        with ZipFile(tmp_path / "a.zip", "w", method) as archive:
            archive.writestr("1.bmp", bytes(8 * 2**20))
        with pytest.raises(InputError, match=message):
            open_scan(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("content", "message"), [(None, "does not exist"), (b"", "is empty"), (b"text", "not a scan")]
)
def test_what_is_no_scan_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=f"a.mp4 .*{message}"):
        open_scan(tmp_path / "a.mp4")
