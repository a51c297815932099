"""Small scans in every kind of file. Each frame shows its own number, so that a lost one is noticed."""

from fractions import Fraction

import av
import numpy as np
import PIL.Image
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

from trackers.scans.reading import open_scan
from trackers.scans.scan import Frame, Scan

COUNT = 12
BITS = 6


def numbered(count=COUNT, width=96, height=64):
    """Gray frames: the number in binary along the top, and noise below."""
    images = np.random.default_rng(0).integers(60, 180, (count, height, width), np.uint8)
    for number, image in enumerate(images):
        for bit in range(BITS):
            image[:16, 16 * bit : 16 * bit + 16] = 230 if number >> bit & 1 else 20
    return images


def number_on(image):
    return sum(int(image[4:12, 16 * bit + 4 : 16 * bit + 12].mean() > 128) << bit for bit in range(BITS))


def images_in(path):
    return [frame.image for frame in open_scan(path).frames()]


def numbers_in(path):
    return [number_on(image) for image in images_in(path)]


class InMemory(Scan):
    name = "scan"

    def __init__(self, images):
        self.images, self.expected_frames = images, len(images)

    def decode(self):
        return (Frame(image, index / 25) for index, image in enumerate(self.images))


def write_video(
    path, images, codec="libx264", form="yuv420p", ticks=None, options=None, prepare=None, **opening
):
    """`ticks` are the frames' times in 25ths of a second. `prepare` gets the container and the stream."""
    with av.open(str(path), "w", **opening) as container:
        stream = container.add_stream(codec, rate=25, options=options or {})
        encoder = stream.codec_context
        encoder.height, encoder.width = images[0].shape[:2]
        encoder.pix_fmt, encoder.thread_count = form, 1
        if prepare:
            prepare(container, stream)
        for image, tick in zip(images, ticks or range(len(images)), strict=True):
            frame = av.VideoFrame.from_ndarray(image, "gray" if image.ndim == 2 else "rgb24")
            frame.pts, frame.time_base = tick, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_images(folder, images, name="frame{}.png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        PIL.Image.fromarray(image).save(folder / name.format(number))
    return folder


def dicom(images, photometric="MONOCHROME2", bits=8, syntax=uid.ExplicitVRLittleEndian, **elements):
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.SOPClassUID = uid.UltrasoundMultiFrameImageStorage
    dataset.SeriesInstanceUID = "1.2.3"
    dataset.set_pixel_data(np.asarray(images if len(images) > 1 else images[0]), photometric, bits)
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.update(elements)
    return dataset


def save(dataset, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, enforce_file_format=True)
    return path


def region(box=(0, 0, 95, 63), delta=(0.01, 0.02), units=(3, 3), spatial_format=1):
    item = Dataset()
    item.RegionSpatialFormat = spatial_format
    item.RegionLocationMinX0, item.RegionLocationMinY0 = box[:2]
    item.RegionLocationMaxX1, item.RegionLocationMaxY1 = box[2:]
    item.PhysicalUnitsXDirection, item.PhysicalUnitsYDirection = units
    item.PhysicalDeltaX, item.PhysicalDeltaY = delta
    return item
