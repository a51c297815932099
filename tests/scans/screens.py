"""A scanner's screen, with the truth of which pixels are picture and which are writing."""

from typing import NamedTuple

import cv2
import numpy as np


class Screen(NamedTuple):
    frames: list
    picture: np.ndarray
    writing: np.ndarray


def shape_of(probe, width, height):
    ys, xs = np.mgrid[:height, :width] / height
    xs -= width / height / 2
    if probe == "linear":
        return (abs(xs) < 0.38) & (ys > 0.16) & (ys < 0.86)
    apex, near, spread = {"sector": (0.14, 0, 0.7), "curved": (-0.12, 0.32, 0.55)}[probe]
    radius = np.hypot(xs, ys - apex)
    return (abs(np.arctan2(xs, ys - apex)) < spread) & (radius >= near) & (radius < 0.88 - apex)


def screen(
    probe="sector",
    size=(480, 360),
    frames=24,
    seed=0,
    speed=1.0,
    noise=0,
    ground=0,
    overlay=False,
    tissues=None,
):
    """With a banner, a name close beside the picture, a running clock, an ECG trace and a gray bar."""
    width, height = size
    random = np.random.default_rng(seed)
    picture = shape_of(probe, width, height)
    field = random.normal(size=(height + 60, width + 60, 2)).astype(np.float32)
    echoes = np.linalg.norm(cv2.GaussianBlur(field, (0, 0), 1.8, sigmaY=1), axis=2)
    layers = cv2.resize(random.uniform(0.15, 1.5, (9, 6)), echoes.shape[::-1], interpolation=cv2.INTER_CUBIC)
    tissue = (echoes / echoes.mean() * layers.clip(0)) ** 0.7 * np.linspace(120, 25, height + 60)[:, None]
    shown, writing = [], np.zeros((height, width), bool)
    for index in range(frames):
        x, y = 30 + speed * 12 * np.sin(index / 9), 30 + speed * 5 * np.sin(index / 5)
        moved = cv2.warpAffine(tissue, np.array([[1, 0, -x], [0, 1, -y]]), size)
        image = ground + (tissues[index] if tissues else moved) * picture
        image[: int(0.08 * height)] = 60
        image[int(0.2 * height) : int(0.5 * height), -18:-6] = np.linspace(
            255, 0, int(0.5 * height) - int(0.2 * height)
        )[:, None]
        ink = _ink(picture, index, overlay)
        writing |= ink > 64
        image = image + (235 - image) * ink / 255 + (random.normal(0, noise, image.shape) if noise else 0)
        shown.append(image.clip(0, 255).astype(np.uint8))
    return Screen(shown, picture, writing)


def _ink(picture, index, overlay):
    height, width = picture.shape
    ink = np.zeros((height, width), np.uint8)

    def write(text, right, y):
        font = cv2.FONT_HERSHEY_SIMPLEX, height / 900
        length = cv2.getTextSize(text, *font, 1)[0][0]
        cv2.putText(ink, text, (int(right - length), int(y)), *font, 255, max(1, height // 400), cv2.LINE_AA)

    write("DOE, JANE  1961-04-02", 0.45 * width, 0.055 * height)
    write(f"14:07:{index * 7 % 60:02}", 0.95 * width, 0.055 * height)
    for text, y in [("DOE J", 0.27), (f"{index * 37 % 1000:03}", 0.34)]:
        write(text, picture[int(y * height)].argmax() - 8, y * height)
    write("ST ELSEWHERE", 0.95 * width, 0.95 * height)
    if overlay:
        write("JANE DOE", 0.58 * width, 0.6 * height)
    xs = np.arange(10, width // 2)
    trace = np.column_stack([xs, height * (0.96 - 0.04 * np.sin((xs + 6 * index) / 12) ** 20)])
    cv2.polylines(ink, [trace.astype(np.int32)], False, 255)
    return ink
