"""Random square views of a picture, to learn from."""

import cv2
import numpy as np
from numpy.random import Generator


def crop(rng: Generator, picture: np.ndarray, side: int, zoom: float = 1) -> np.ndarray:
    """`(side, side, channels)`, mirrored by chance. It is enlarged further if the picture is too small."""
    span = min(round(side / zoom), *picture.shape[:2])
    top, left = (rng.integers(length - span + 1) for length in picture.shape[:2])
    part = picture[top : top + span, left : left + span]
    # Area averaging at a zoom near 1 would blur the brush's edges.
    part = cv2.resize(
        part, (side, side), interpolation=cv2.INTER_AREA if span > 1.3 * side else cv2.INTER_CUBIC
    )
    return (cv2.flip(part, 1) if rng.random() < 0.5 else part).reshape(side, side, -1)
