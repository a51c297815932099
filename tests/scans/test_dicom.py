import io
import os
from pathlib import Path

import gdcm
import numpy as np
import PIL.Image
import pydicom
import pytest
from pydicom import uid
from pydicom.encaps import encapsulate, generate_frames
from pydicom.pixels import convert_color_space

from tests.scans.files import dicom, images_in, numbered, numbers_in, region, save, write_video
from trackers.errors import InputError
from trackers.scans.reading import open_scan

GRAY = numbered(5)
COLOUR = np.zeros((3, 16, 16, 3), np.uint8)
COLOUR[0], COLOUR[1], COLOUR[2] = (200, 30, 60), (20, 180, 40), (10, 60, 220)
REAL = Path(os.environ.get("USTRACK_REAL_DATA", "missing"), "dicom")
needs_real_data = pytest.mark.skipif(not REAL.is_dir(), reason="USTRACK_REAL_DATA is not set")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "IM0001"


def encapsulated(dataset, syntax, frames, **options):
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.PixelData = encapsulate(frames, **options)
    dataset["PixelData"].VR, dataset["PixelData"].is_undefined_length = "OB", True
    return dataset


def by_pillow(images, kind, **options):
    files = [io.BytesIO() for _ in images]
    for image, file in zip(images, files, strict=True):
        PIL.Image.fromarray(image).save(file, kind, **options)
    return [file.getvalue() for file in files]


def lossless_jpeg(path):
    reader, change, writer = gdcm.ImageReader(), gdcm.ImageChangeTransferSyntax(), gdcm.ImageWriter()
    reader.SetFileName(str(save(dicom(GRAY), path)))
    assert reader.Read()
    change.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.JPEGLosslessProcess14_1))
    change.SetInput(reader.GetImage())
    assert change.Change()
    writer.SetFileName(str(path))
    writer.SetFile(reader.GetFile())
    writer.SetImage(change.GetOutput())
    assert writer.Write()
    return pydicom.dcmread(path)


def encoded(syntax, path):
    dataset = dicom(GRAY)
    if syntax == uid.JPEGBaseline8Bit:
        return encapsulated(dataset, syntax, by_pillow(GRAY, "JPEG", quality=100))
    if syntax == uid.JPEG2000Lossless:
        return encapsulated(dataset, syntax, by_pillow(GRAY, "JPEG2000", no_jp2=True))
    if syntax == uid.JPEGLosslessSV1:
        return lossless_jpeg(path)
    if syntax.is_compressed:
        dataset.compress(syntax)
    dataset.file_meta.TransferSyntaxUID = syntax
    return dataset


JPEGS = [uid.JPEGBaseline8Bit, uid.JPEGLosslessSV1, uid.JPEGLSLossless, uid.JPEG2000Lossless]
COMPRESSED = [*JPEGS, uid.RLELossless]
PLAIN = [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian]


def each(syntaxes):
    return pytest.mark.parametrize("syntax", syntaxes, ids=lambda syntax: syntax.keyword)


def assert_shows(path, expected, within=0):
    images = np.array(images_in(path), int)
    assert images.shape == expected.shape
    assert abs(images - expected).max() <= within


@each([*PLAIN, *COMPRESSED, uid.DeflatedExplicitVRLittleEndian])
def test_each_encoding_gives_the_pixels(path, syntax):
    assert_shows(save(encoded(syntax, path), path), GRAY, within=2 * (syntax == uid.JPEGBaseline8Bit))


@each(COMPRESSED)
def test_an_empty_offset_table_is_no_obstacle(path, syntax):
    dataset = encoded(syntax, path)
    frames = list(generate_frames(dataset.PixelData, number_of_frames=5))
    encapsulated(dataset, syntax, frames, has_bot=False, fragments_per_frame=3 if syntax in JPEGS else 1)
    assert numbers_in(save(dataset, path)) == [0, 1, 2, 3, 4]


@each([*PLAIN, *COMPRESSED])
def test_frames_beyond_the_headers_count_are_kept_and_missing_ones_refused(path, syntax):
    dataset = encoded(syntax, path)
    for listed in 1, 3:
        dataset.NumberOfFrames = listed
        assert numbers_in(save(dataset, path)) == [0, 1, 2, 3, 4]
    dataset.NumberOfFrames = 7
    with pytest.raises(InputError, match="at frame 5: the header lists 7"):
        images_in(save(dataset, path))


@each([*PLAIN, *COMPRESSED])
@pytest.mark.parametrize(("share", "frame"), [(0.55, 2), (0.97, 4)])
def test_a_cut_file_is_refused_at_its_frame(path, syntax, share, frame):
    data = save(encoded(syntax, path), path).read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match=f"cut short at frame {frame}:"):
        images_in(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_file_cut_in_its_header_is_refused(path):
    data = save(dicom(GRAY), path).read_bytes()
    for length in range(140, len(data) - GRAY.size, 23):
        path.write_bytes(data[:length])
        with pytest.raises(InputError, match="at frame 0"):
            images_in(path)


def test_mpeg4_is_read_across_fragments(path, tmp_path):
    video = write_video(tmp_path / "a.mp4", GRAY, container_options={"movflags": "faststart"}).read_bytes()
    dataset = encapsulated(dicom(GRAY, FrameTime=50), uid.MPEG4HP41, [video], fragments_per_frame=3)
    assert numbers_in(save(dataset, path)) == [0, 1, 2, 3, 4]
    assert [frame.time for frame in open_scan(path).frames()][-1] == pytest.approx(0.2)
    path.write_bytes(path.read_bytes()[:-1500])
    with pytest.raises(InputError, match=r"cut short at frame [234]"):
        images_in(path)


@pytest.mark.parametrize("planar", [0, 1])
@pytest.mark.parametrize("photometric", ["RGB", "YBR_FULL"])
def test_colours_are_right_in_both_planar_configurations(path, photometric, planar):
    stored = convert_color_space(COLOUR, "RGB", photometric)
    dataset = dicom(stored, photometric, PlanarConfiguration=planar)
    dataset.PixelData = (stored.transpose(0, 3, 1, 2) if planar else stored).tobytes()
    assert_shows(save(dataset, path), COLOUR, within=2)


def test_subsampled_ybr_is_converted_once(path):
    dataset = dicom(COLOUR, "RGB", PhotometricInterpretation="YBR_FULL_422")
    pairs = convert_color_space(COLOUR, "RGB", "YBR_FULL")[:, :, ::2]
    dataset.PixelData = pairs[..., [0, 0, 1, 2]].tobytes()
    assert_shows(save(dataset, path), COLOUR, within=2)
    encapsulated(dataset, uid.JPEGBaseline8Bit, by_pillow(COLOUR, "JPEG", quality=100, subsampling=1))
    assert_shows(save(dataset, path), COLOUR, within=2)


@pytest.mark.parametrize(
    ("syntax", "entry", "factor"),
    [
        (PLAIN[1], "<u2", 256),
        (uid.ExplicitVRBigEndian, ">u2", 256),
        (PLAIN[1], "<u2", 1),
        (PLAIN[1], "u1", 1),
    ],
)
def test_a_palette_gives_its_colours(path, syntax, entry, factor):
    palette = np.random.default_rng(0).integers(0, 256, (256, 3))
    dataset = dicom(GRAY, "PALETTE COLOR", syntax=syntax)
    for colour, table in zip(["Red", "Green", "Blue"], palette.T, strict=True):
        dataset.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, 16 if factor > 1 else 8])
        dataset.add_new(
            f"{colour}PaletteColorLookupTableData", "OW", (table * factor).astype(entry).tobytes()
        )
    assert_shows(save(dataset, path), palette[GRAY])


def test_monochrome1_is_inverted(path):
    assert_shows(save(dicom(GRAY, "MONOCHROME1"), path), 255 - GRAY)


@pytest.mark.parametrize(("stored", "used"), [(16, 16), (12, 12), (16, 12), (16, 8)])
def test_deep_gray_is_scaled_to_eight_bits(path, stored, used):
    assert_shows(save(dicom(GRAY.astype(np.uint16) << used - 8, bits=stored), path), GRAY)


def test_signed_values_and_windows(path):
    assert_shows(save(dicom((GRAY.astype(np.int16) - 128) << 8, bits=16), path), GRAY)
    dataset = dicom(GRAY.astype(np.uint16) + 1000, bits=16, WindowCenter=1128, WindowWidth=256)
    assert_shows(save(dataset, path), GRAY)


@pytest.mark.parametrize(
    ("timing", "times"),
    [
        ({"FrameTime": 40}, [0, 0.04, 0.08]),
        ({"FrameTimeVector": [0, 30, 70], "FrameTime": 40}, [0, 0.03, 0.1]),
        ({"CineRate": 20}, [0, 0.05, 0.1]),
        ({}, [None] * 3),
    ],
)
def test_frame_times(path, timing, times):
    scan = open_scan(save(dicom(GRAY[:3], **timing), path))
    assert [frame.time for frame in scan.frames()] == pytest.approx(times)


@pytest.mark.parametrize(
    ("regions", "scale", "doubt"),
    [
        ([region()], (0.1, 0.2), ""),
        ([region(delta=(0.01, -0.02), box=(5, 5, 96, 64))], (0.1, 0.2), ""),
        ([region(spatial_format=3, units=(4, 7), delta=(9, 9)), region()], (0.1, 0.2), ""),
        ([region(units=(0, 0))], None, ""),
        ([region(delta=(0, 0))], None, ""),
        ([], None, ""),
        ([region(box=(0, 0, 190, 63))], None, "does not fit the 96x64 picture"),
        ([region(), region(delta=(0.02, 0.02))], None, "different scales"),
    ],
)
def test_the_scale_comes_from_regions_that_fit(path, regions, scale, doubt):
    scan = open_scan(save(dicom(GRAY, SequenceOfUltrasoundRegions=regions), path))
    assert scan.mm_per_px == (scale and pytest.approx(scale))
    assert doubt in scan.scale_doubt
    assert bool(doubt) == bool(scan.scale_doubt)


def test_the_pixel_aspect_is_width_over_height(path):
    assert open_scan(save(dicom(GRAY, PixelAspectRatio=[4, 3]), path)).pixel_aspect == 0.75


@pytest.mark.parametrize(
    "patient",
    ["", " ", "0", "000000", "Anonymous", "ANON-000", "unknown", "N/A", "12345", "xxx", "No ID", "Patient 1"],
)
def test_a_placeholder_identifies_nobody(path, patient):
    assert open_scan(save(dicom(GRAY, PatientID=patient), path)).identity is None


@pytest.mark.parametrize("patient", ["4711", "ANON0042", "H-120034"])
def test_an_id_comes_with_its_issuer(path, patient):
    dataset = dicom(GRAY, PatientID=patient, IssuerOfPatientID="North")
    assert open_scan(save(dataset, path)).identity == ("North", patient)


def write_series(folder, **elements):
    """The names run against the instance numbers."""
    for number, image in enumerate(numbered()):
        save(
            dicom([image], InstanceNumber=number + 1, **elements),
            folder / "PAT0" / "SE0" / f"IM{50 - number}",
        )
    return folder


def test_a_series_goes_by_instance_number_and_else_by_name(tmp_path):
    write_series(tmp_path)
    (tmp_path / "README.TXT").write_text("Run the viewer.")
    assert numbers_in(tmp_path) == list(range(12))
    for number, image in enumerate(numbered()):
        save(dicom([image]), tmp_path / "plain" / f"{number}.dcm")
    assert numbers_in(tmp_path / "plain") == list(range(12))


def test_two_scans_in_one_folder_are_not_joined(tmp_path):
    save(dicom(GRAY[:1], SeriesInstanceUID="1.2.4"), write_series(tmp_path / "series") / "other")
    for name in "ab":
        save(dicom(GRAY), tmp_path / "cines" / name)
    for folder in "series", "cines":
        with pytest.raises(InputError, match="more than one scan"):
            open_scan(tmp_path / folder)


def test_a_series_with_a_cut_file_is_refused(tmp_path):
    file = write_series(tmp_path) / "PAT0" / "SE0" / "IM43"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(InputError, match="at frame 7"):
        images_in(tmp_path)


def test_a_series_whose_depth_changes_has_a_doubtful_scale(tmp_path):
    for number, delta in enumerate([0.01, 0.01, 0.02, 0.01]):
        dataset = dicom(GRAY[:1], SequenceOfUltrasoundRegions=[region(delta=(delta, delta))])
        save(dataset, tmp_path / str(number))
    scan = open_scan(tmp_path)
    assert (scan.mm_per_px, scan.scale_doubt) == (None, "its frames have different scales")


@needs_real_data
@pytest.mark.parametrize(
    ("name", "frames", "scale", "point", "colour"),
    [
        ("dcm4che_US-PAL-8-10x-echo", 10, None, (60, 556), "red"),
        ("dcm4che_jpeg-ls-Palette", 10, None, (60, 556), "red"),
        ("pydicom_JPGLosslessP14SV1_1s_1f_8b", 1, 0.25477, (760, 5), "black"),
        ("pydicom_OBXXXX1A_expb_2frame", 2, 0.26229, (5, 400), "blue"),
        ("pydicom_OBXXXX1A_rle_2frame", 2, 0.26229, (5, 400), "blue"),
        ("pydicom_US1_J2KR", 1, None, (155, 28), "yellow"),
        ("pydicom_examples_ybr_color", 30, None, (19, 190), "green"),
    ],
)
def test_real_files_open_in_their_colours(name, frames, scale, point, colour):
    images = images_in(REAL / f"{name}.dcm")
    red, green, blue = np.broadcast_to(images[0][point], 3).tolist()
    is_colour = {
        "red": red > green + 30 and red > blue + 30,
        "green": green > red + 30 and green > blue,
        "blue": blue > green > red + 15,
        "yellow": min(red, green) > blue + 100,
        "black": red == 0 and images[0].max() > 200,
    }
    assert is_colour[colour], (red, green, blue)
    assert len(images) == frames
    assert open_scan(REAL / f"{name}.dcm").mm_per_px == (scale and pytest.approx((scale, scale), abs=1e-5))
