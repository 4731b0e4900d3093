"""Arrays of pixels at another size."""

from collections.abc import Sequence

import cv2
import numpy as np


def resize(picture: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """To `shape`, which is (height, width): averaged when shrinking, interpolated when growing."""
    if picture.shape[:2] == tuple(shape[:2]):
        return picture
    shrinking = shape[0] * shape[1] < picture.shape[0] * picture.shape[1]
    return cv2.resize(
        picture, (shape[1], shape[0]), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    )


def within(picture: np.ndarray, pixels: float) -> np.ndarray:
    """Shrunk to about that many pixels, if it has more."""
    zoom = min(1, (pixels / picture.shape[0] / picture.shape[1]) ** 0.5)
    return resize(picture, [max(1, round(side * zoom)) for side in picture.shape[:2]])
