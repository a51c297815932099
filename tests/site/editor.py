"""Clips whose frames carry their own number, and a way to work the editor as a person does."""

from fractions import Fraction

import av
import numpy as np
import pytest
from playwright.sync_api import expect

BITS = 14

# Reads the barcode back from the stage: the picture is fitted to the canvas, and centred.
READ_BARCODE = """([width, height, bits]) => {
  const stage = document.getElementById("stage");
  const scale = Math.min(stage.width / width, stage.height / height);
  const left = (stage.width - width * scale) / 2, top = (stage.height - height * scale) / 2;
  const row = stage.getContext("2d").getImageData(0, top + (height / 20) * scale, stage.width, 1).data;
  let number = 0;
  for (let bit = 0; bit < bits; bit++) {
    number += (row[4 * Math.round(left + ((bit + 0.5) / bits) * width * scale)] > 127) << bit;
  }
  return [number, Number(document.getElementById("frame").value)];
}"""


def blob_box(frame):
    """Where the bright patch of a 320x240 clip is. Its path curves, so interpolation misses it."""
    return [round(130 + 60 * np.sin(frame / 12)), 100, 48, 40]


def write_clip(path, frames=60, rate=20, variable=False, size=(320, 240), tissue=None, pixel_aspect=1):
    """`tissue` gives the background of a frame by its number."""
    width, height = size
    random = np.random.default_rng(0)
    background = random.integers(20, 60, (height, width), np.uint8)
    patch = random.integers(90, 255, (10, 12), np.uint8).repeat(4, 0).repeat(4, 1)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", Fraction(rate), {"preset": "ultrafast", "crf": "14", "bf": "2"}
        )
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_aspect)
        stream.codec_context.time_base = tick = 1 / Fraction(rate)
        moment = 0
        for index in range(frames):
            image = np.array(tissue(index) if tissue else background)
            x, y, w, h = blob_box(index)
            image[y : y + h, x : x + w] = patch
            image[: height // 10] = 255 * (index >> (np.arange(width) * BITS // width) & 1)
            frame = av.VideoFrame.from_ndarray(image, "gray")
            frame.pts, frame.time_base = moment, tick
            moment += int(random.integers(1, 4)) if variable else 1
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def add_target(site, study, clip):
    scan = site.admin.upload(clip, study["id"])["scan"]
    return site.admin.get(f"/api/scans/{scan}/")["targets"][0]


def keyframes(marks):
    """Drawn boxes by frame, to the tenth of a pixel that a pointer can give; None where absent."""
    drawn = (mark for mark in marks.values() if mark["origin"] == "drawn")
    return {mark["frame"]: [round(side, 1) for side in mark.get("box", [])] or None for mark in drawn}


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4")


@pytest.fixture
def open_editor(site, open_page, clip):
    """An annotator's editor on a new scan in a new study."""

    def open_new(video=clip, **options):
        study = site.new_study()
        url = f"{site.url}/targets/{add_target(site, study, video)}/"
        editor = Editor(open_page(site.invite("annotator", study), **options), url)
        editor.study = study
        return editor

    return open_new


class Editor:
    def __init__(self, page, url, size=(320, 240), frame=None):
        self.page, self.url, self.size = page, url, size
        self.target = int(url.rstrip("/").rpartition("/targets/")[2].partition("/")[0])
        page.goto(url if frame is None else f"{url}#frame={frame}")
        expect(page.locator("#stage[data-frame]")).to_be_visible()

    def shows(self, frame):
        expect(self.page.locator("#stage")).to_have_attribute("data-frame", str(frame))

    def without_fill(self):
        self.page.get_by_label("Guided fill").uncheck()
        self.page.locator("#guided").blur()
        return self

    def go(self, frame):
        self.page.locator("#frame").fill(str(frame))
        self.page.keyboard.press("Enter")
        self.shows(frame)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def on_screen(self, x, y):
        """Where a point of the picture is in the window, before any zoom."""
        stage = self.page.locator("#stage").bounding_box()
        scale = min(stage["width"] / self.size[0], stage["height"] / self.size[1])
        return (
            stage["x"] + stage["width"] / 2 + (x - self.size[0] / 2) * scale,
            stage["y"] + stage["height"] / 2 + (y - self.size[1] / 2) * scale,
        )

    def drag(self, start, end, button="left"):
        self.page.mouse.move(*self.on_screen(*start))
        self.page.mouse.down(button=button)
        self.page.mouse.move(*self.on_screen(*end), steps=2)
        self.page.mouse.up(button=button)

    def draw(self, box, frame=None):
        if frame is not None:
            self.go(frame)
        x, y, w, h = box
        self.press("n")
        self.drag((x, y), (x + w, y + h))

    def state_is(self, text):
        expect(self.page.locator("#save-state")).to_have_text(text)

    def says(self, text):
        expect(self.page.locator("#notice")).to_contain_text(text)

    def get(self, path):
        return self.page.evaluate("path => fetch(path).then(response => response.json())", path)

    def saved(self):
        """The marks on the server by frame, once the editor says that all is saved."""
        expect(self.page.locator("#assist-state")).to_be_empty()
        self.state_is("Saved")
        return {mark["frame"]: mark for mark in self.get(f"/api/my-tracks/{self.target}/")["marks"]}

    def barcode_and_number(self):
        return self.page.evaluate(READ_BARCODE, [*self.size, BITS])
