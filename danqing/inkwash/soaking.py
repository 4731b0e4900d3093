"""How ink takes to the paper: it creeps when wet, and at print size its edges follow the fibres."""

import cv2
import numpy as np
import torch

from danqing.artwork import bands
from danqing.grounds import grain
from danqing.masks import blurred
from danqing.modeling.blocks import gaussian
from danqing.modeling.flow import grain_of, size_of, streaks
from danqing.resizing import resize

CRISP_FROM = 1.3  # the enlargement at which the brush's own edges begin to look soft


def calmed(ink: np.ndarray, plan: np.ndarray) -> np.ndarray:
    """Where the plan is an even wash, the brush has nothing to follow and scribbles. Water takes that out."""
    even = np.exp(-blurred(np.abs(plan - blurred(plan, 2.5)), 3) / 0.022)
    return ink + 0.85 * resize(even, ink.shape) * (blurred(ink, 2) - ink)


def bled(ink: np.ndarray, wetness: np.ndarray, seed: int) -> np.ndarray:
    """Broad, heavy ink spreads a pale and uneven fringe. Thin strokes carry too little water to."""
    rng, side = np.random.default_rng(seed), ink.size**0.5
    sizing = resize(rng.standard_normal([n // 3 + 1 for n in ink.shape], np.float32), ink.shape)
    reach = blurred(ink**1.5, side / 170) * wetness
    fringe = ((reach * (1 + 0.2 * sizing) - 0.06) * 18).clip(0, 1) * (0.09 + 0.45 * reach)
    # Within a wet wash, the strokes melt into each other.
    melted = ink + (cv2.bilateralFilter(ink, 9, 0.22, 3) - ink) * wetness**2
    return np.maximum(melted, fringe)


def _hairs(ink: np.ndarray, wetness: np.ndarray, zoom: float, seed: int) -> np.ndarray:
    """飞白: the tracks of single hairs along each dry stroke."""
    flow = grain_of(torch.from_numpy(blurred(ink, 1))[None, None])
    shape, chance = [round(min(zoom, 3) * side) for side in ink.shape], torch.Generator().manual_seed(seed)
    tracks = streaks(gaussian(flow, 1), shape, 0.8, chance)[0, 0].numpy()
    return tracks * resize(size_of(flow)[0, 0].numpy(), shape) * resize(1.5 * (1 - wetness).clip(0, 1), shape)


def enlarged(ink: np.ndarray, wetness: np.ndarray, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """Density in [0, 1] to uint8 at full size."""
    small, zoom = (255 * ink).round().astype(np.uint8), (shape[0] * shape[1] / ink.size) ** 0.5
    if zoom <= 1:
        return resize(small, shape)
    soft = cv2.resize(small, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
    if zoom < CRISP_FROM:
        return soft
    fibres, bite = grain("paper", shape, seed), min(1, (zoom - 1) / 4)
    cv2.scaleAdd(fibres, 0.8, resize(_hairs(ink, wetness, zoom, seed), shape), fibres)
    # Each pixel goes towards the palest or the darkest ink near it; on an edge, the fibres decide which.
    near = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    pale, dark = (resize(blurred(extreme(small, near), 0.5), shape) for extreme in (cv2.erode, cv2.dilate))
    for rows in bands(shape):
        soft[rows] = _bitten(soft[rows], pale[rows], dark[rows], fibres[rows], bite)
    return soft


def _bitten(
    soft: np.ndarray, pale: np.ndarray, dark: np.ndarray, fibres: np.ndarray, bite: float
) -> np.ndarray:
    swing, middle = (dark - pale) / 2, (dark + pale) / 2
    tooth = 0.09 * middle  # A flat wash shows the paper too.
    lean = (soft - middle) * (1 + bite * np.minimum(swing / 12, 3)) + fibres * (1.1 * bite) * (swing + tooth)
    swing += tooth
    return cv2.convertScaleAbs(np.maximum(middle + lean.clip(-swing, swing), 0))
