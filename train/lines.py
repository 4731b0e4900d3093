"""Line drawings extracted from colour pictures, in several manners. All are uint8, dark on white."""

import cv2
import numpy as np
from numpy.random import Generator


def _blurred(picture: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), sigma)


def xdog(picture: np.ndarray, sigma: float = 0.8, threshold: float = 0.012) -> np.ndarray:
    """Winnemöller's extended difference of Gaussians with its soft threshold, then a median filter."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grey /= np.percentile(grey, 90) + 1
    difference = _blurred(grey, sigma) - _blurred(grey, 1.6 * sigma) + threshold / 2
    lines = 1 + np.tanh(np.minimum(difference, 0) / threshold / 2)
    doubled = cv2.medianBlur(cv2.resize((lines * 255).astype(np.uint8), None, fx=2, fy=2), 3)
    return cv2.resize(doubled, grey.shape[::-1], interpolation=cv2.INTER_AREA)


def traced(rng: Generator, picture: np.ndarray) -> np.ndarray:
    """An even pen along the edges between colours, as on tracing paper."""
    scale = rng.uniform(1, 1.7)
    large = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    large = _blurred(cv2.medianBlur(large, int(rng.choice([1, 3, 5, 7]))), rng.uniform(0.8, 1.8))
    strong = rng.uniform(45, 120)
    edges = cv2.Canny(large, 0.4 * strong, strong)
    _, strokes, stats, _ = cv2.connectedComponentsWithStats(edges)
    edges[(stats[:, cv2.CC_STAT_AREA] < rng.uniform(8, 40))[strokes.astype(int)]] = 0
    inked = (_blurred(edges.astype(np.float32), rng.uniform(0.5, 1.0)) * rng.uniform(1.3, 3)).clip(0, 255)
    return 255 - cv2.resize(inked, picture.shape[1::-1], interpolation=cv2.INTER_AREA).astype(np.uint8)


def engraved(rng: Generator, picture: np.ndarray) -> np.ndarray:
    """The picture's own dark strokes and hatching, with the colour lifted off."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    reach = int(rng.choice([3, 5, 9]))
    depth = 1 - grey / (cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((reach, reach))) + np.float32(1))
    strokes = (255 * (1 - (depth - 0.04) * rng.uniform(1.5, 4))).clip(0, 255).astype(np.uint8)
    return np.minimum(strokes, traced(rng, picture))


def any_manner(rng: Generator, picture: np.ndarray) -> np.ndarray:
    manner = rng.random()
    if manner < 0.25:
        return xdog(picture, rng.uniform(0.6, 1.2), rng.uniform(0.008, 0.025))
    return engraved(rng, picture) if manner < 0.45 else traced(rng, picture)


def worn(rng: Generator, lines: np.ndarray) -> np.ndarray:
    """As a shaky hand and a scanner would leave it: uneven pressure, a few lost strokes, some blur."""

    def clouds(cells: int) -> np.ndarray:
        noise = rng.normal(size=(cells, cells)).astype(np.float32)
        return cv2.resize(noise, lines.shape[1::-1], interpolation=cv2.INTER_CUBIC).reshape(
            *lines.shape[:2], 1
        )

    ink = (255 - lines.reshape(*lines.shape[:2], -1)).astype(np.float32)
    ink *= rng.uniform(0.65, 1.2) * (1 + rng.uniform(0, 0.25) * clouds(40))
    if rng.random() < 0.25:
        ink *= (3 * (rng.uniform(1.3, 2) - clouds(90))).clip(0, 1)
    ink = _blurred(ink, rng.uniform(0.1, 0.6))
    return 255 - ink.clip(0, 255).astype(np.uint8).reshape(lines.shape)
