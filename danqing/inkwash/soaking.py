"""How ink takes to the paper: it creeps when wet, and at print size its edges follow the fibres."""

import cv2
import numpy as np

from danqing.grounds import grain
from danqing.lineart import resize
from danqing.masks import blurred

CRISP_FROM = 1.3  # the enlargement at which the brush's own edges begin to look soft


def bled(ink: np.ndarray, wetness: np.ndarray, seed: int) -> np.ndarray:
    """Broad, heavy ink spreads a pale and uneven fringe. Thin strokes carry too little water to."""
    rng, side = np.random.default_rng(seed), ink.size**0.5
    sizing = resize(rng.standard_normal([n // 3 + 1 for n in ink.shape], np.float32), ink.shape)
    reach = blurred(ink**1.5, side / 170) * wetness
    fringe = ((reach * (1 + 0.2 * sizing) - 0.06) * 18).clip(0, 1) * (0.09 + 0.45 * reach)
    # Within a wet wash, the strokes melt into each other.
    melted = ink + (cv2.bilateralFilter(ink, 9, 0.22, 3) - ink) * wetness**2
    return np.maximum(melted, fringe)


def enlarged(ink: np.ndarray, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """Density in [0, 1] to uint8 at full size."""
    small, zoom = (255 * ink).round().astype(np.uint8), (shape[0] * shape[1] / ink.size) ** 0.5
    if zoom <= 1:
        return resize(small, shape)
    soft = cv2.resize(small, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
    if zoom < CRISP_FROM:
        return soft
    # Each pixel goes towards the palest or the darkest ink near it; on an edge, the fibres decide which.
    near = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    pale, dark = (resize(blurred(extreme(small, near), 0.5), shape) for extreme in (cv2.erode, cv2.dilate))
    swing, middle = (dark - pale) / 2, (dark + pale) / 2
    fibres, bite = grain("paper", shape, seed), min(1, (zoom - 1) / 4)
    lean = (soft - middle) * (1 + bite * np.minimum(swing / 12, 4)) + fibres * (1.3 * bite) * (
        swing + 0.04 * middle
    )
    swing += 0.04 * middle
    return cv2.convertScaleAbs(np.maximum(middle + lean.clip(-swing, swing), 0))
