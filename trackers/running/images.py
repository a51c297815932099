"""Turns a frame into the form that a tracker asked for."""

import numpy as np

from trackers.contract import Image


def to_form(image: Image, form: str) -> Image:
    """A contiguous array, which may be `image` itself. For `pil` it is the RGB array to be wrapped."""
    gray = image.ndim == 2
    if image.dtype != np.uint8 or not (gray or image.shape[2:] == (3,)):
        raise ValueError(f"a frame must be gray or RGB uint8, not {image.dtype} of shape {image.shape}")
    if gray == (form == "gray") and form != "bgr":
        return np.ascontiguousarray(image)

    import cv2  # Slow to import, and gray frames for a gray tracker never need it.

    code = cv2.COLOR_GRAY2RGB if gray else cv2.COLOR_RGB2GRAY if form == "gray" else cv2.COLOR_RGB2BGR
    return np.asarray(cv2.cvtColor(image, code), np.uint8)
