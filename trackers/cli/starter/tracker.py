"""A small tracker to start from."""

import cv2
import numpy as np


class Tracker:
    def __init__(self, radius: int = 12) -> None:
        self.radius = radius

    def init(self, image: np.ndarray, box: np.ndarray) -> None:
        """`image` is gray uint8, (height, width). `box` is x, y, w, h in pixels."""
        self.box = box
        self.template = self.cut(image, margin=0)

    def update(self, image: np.ndarray) -> tuple[np.ndarray, float] | None:
        """Return the box, or (box, confidence), or None where the target is not visible."""
        likeness = cv2.matchTemplate(self.cut(image, self.radius), self.template, cv2.TM_CCOEFF_NORMED)
        _, best, _, place = cv2.minMaxLoc(likeness)
        if best <= 0:
            return None
        self.box[:2] += np.subtract(place, self.radius)
        return self.box, best

    def cut(self, image: np.ndarray, margin: int) -> np.ndarray:
        """The box and a margin around it. Beyond the image, its edge is repeated."""
        x, y, w, h = self.box
        size = int(np.ceil(w)) + 2 * margin, int(np.ceil(h)) + 2 * margin
        return cv2.getRectSubPix(image, size, (x + w / 2, y + h / 2))
