"""Small synthetic scenes with known motion, and a loop that runs a tracker over them."""

import cv2
import numpy as np

from trackers.running.local import make_tracker

WIDTH, HEIGHT = 320, 240
BOX = np.array([130.0, 95.0, 60.0, 50.0])


def texture(seed=0):
    """Blobs of several sizes on a canvas three frames wide and high."""
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((2, 3 * HEIGHT, 3 * WIDTH), np.float32)
    canvas = sum(cv2.GaussianBlur(layer, (0, 0), s) * s for layer, s in zip(noise, (2, 5), strict=True))
    return np.clip(120 + 40 * canvas / canvas.std(), 0, 255).astype(np.uint8)


def view(canvas, shift=(0, 0), stretch=(1, 1)):
    """The canvas's middle, stretched about the frame's centre and then moved by `shift`."""
    offset = np.array([WIDTH, HEIGHT]) * (0.5 - 1.5 * np.array(stretch)) + shift
    matrix = np.column_stack([np.diag(stretch), offset])
    return cv2.warpAffine(canvas, matrix, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC)


def blank():
    return np.zeros((HEIGHT, WIDTH), np.uint8)


def follow(tracker_id, images, box=BOX, **parameters):
    """The answers for every frame but the first."""
    tracker = make_tracker(tracker_id, **parameters)
    tracker.init(images[0], box)
    return [tracker.update(image) for image in images[1:]]


def miss(answer, shift, box=BOX):
    """Pixels between an answer's centre and that of `box` moved by `shift`."""
    found = np.array(answer[0])
    return np.linalg.norm(found[:2] + found[2:] / 2 - (box[:2] + box[2:] / 2 + shift))
