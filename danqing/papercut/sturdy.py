"""Makes a design cuttable: one piece, with no strip or slit narrower than `STRIP`.

A field is positive in paper and, near an edge, is the distance to it. That keeps edges finer than the grid.
"""

import cv2
import numpy as np
from scipy.spatial import cKDTree

from danqing.masks import blurred, depth, pieces
from danqing.papercut.bridges import bridges
from danqing.papercut.outlines import SPACING, STRIP, necks, traced

HALF = 0.56 * STRIP  # Half a strip, and what smoothing takes off it.
ROOMY = 0.5 * STRIP + 0.55  # A cut this deep on the grid surely holds a circle one strip wide.
TIP = 2.4 * STRIP  # How far a cut may taper on past its last roomy spot.


def _disc(radius: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)


def field_of(level: np.ndarray) -> np.ndarray:
    """From any smooth values that are positive in paper."""
    paper = level > 0
    whole = depth(paper) - depth(~paper)
    slope = cv2.magnitude(*(cv2.Sobel(level, -1, x, 1 - x, scale=1 / 8) for x in (0, 1)))
    field = whole - np.copysign(np.float32(0.5), whole)
    edge = np.abs(whole) < 1.5
    field[edge] = (level[edge] / (slope[edge] + 1e-6)).clip(-1.4, 1.4)
    return field.clip(-3 * STRIP, 3 * STRIP)


def thickened(field: np.ndarray, half: float = HALF) -> np.ndarray:
    """Each line grows by what it lacks."""
    lack = (half - 0.15 - cv2.dilate(field, _disc(half + 1.5))).clip(0) * (field > 0)
    return field + blurred(cv2.dilate(lack, _disc(half)), 1.5)


def _without_slivers(field: np.ndarray) -> np.ndarray:
    roomy = (depth(field <= 0) >= ROOMY).view(np.uint8)
    return np.maximum(field, depth(1 - roomy) - np.float32(ROOMY + TIP)).clip(max=3 * STRIP)


def _stamp(field: np.ndarray, start: np.ndarray, end: np.ndarray, radius: float) -> None:
    """Adds a round-ended strip of paper."""
    low = np.maximum(np.minimum(start, end) - radius - 3, 1).astype(int)
    high = np.minimum(np.maximum(start, end) + radius + 4, np.array(field.shape[::-1]) - 1).astype(int)
    offsets = np.arange(low[0], high[0]) - start[0] + 1j * (np.arange(low[1], high[1]) - start[1])[:, None]
    run = complex(*(end - start))
    share = ((offsets * run.conjugate()).real / (abs(run) ** 2 + 1e-9)).clip(0, 1)
    part = field[low[1] : high[1], low[0] : high[0]]
    np.maximum(part, radius - np.abs(offsets - share * run), out=part)


def _joined(field: np.ndarray, keep_clear: np.ndarray, features: np.ndarray) -> np.ndarray:
    labels, areas = pieces(field > 0)
    spans, dropped = bridges(labels, areas, keep_clear, features)
    if dropped:
        field[cv2.dilate(np.isin(labels, dropped).view(np.uint8), _disc(2)).view(bool)] = -2
    for start, end in spans:
        _stamp(field, start, end, HALF)
    return field


def _small_cuts(field: np.ndarray, loops: list[np.ndarray]) -> np.ndarray:
    """Holes in which a circle one strip wide does not fit. Doubtful ones are measured on the outlines."""
    cut = field <= 0
    (labels, areas), depths = pieces(cut), depth(cut)
    small = np.bincount(labels[depths > ROOMY + 1.5], minlength=len(areas)) == 0
    small[[0, labels[0, 0]]] = False
    spots = np.argwhere(small[labels] & (depths > ROOMY - 1))
    room, _ = cKDTree(np.vstack(loops)).query(spots[:, ::-1])
    small[labels[*spots[room > np.hypot(STRIP, SPACING) / 2 + 0.06].T]] = False
    return small[labels]


def cuttable(
    level: np.ndarray, keep_clear: np.ndarray, features: np.ndarray, margin: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The paper and its loops. No bridge crosses `keep_clear`; `features` marks what must not be lost.

    `margin` cells along the edge stay empty.
    """
    field = thickened(field_of(level))
    field = blurred(_without_slivers(_joined(field, keep_clear, features)), 0.7)
    extra = 0.0
    while True:  # Each round lays larger patches, so it ends.
        if margin:
            field[:margin] = field[-margin:] = field[:, :margin] = field[:, -margin:] = -3
        loops = traced(field)
        if not loops:
            return field > 0, loops
        found, small = necks(loops), _small_cuts(field, loops)
        field[small] = 2
        if not len(found.widths) and not small.any():
            if len(pieces(field > 0)[1]) <= 2:
                return field > 0, loops
            field = _joined(field, keep_clear, features)
        for middle in found.middles:
            _stamp(field, middle, middle, HALF + extra)
        extra += 0.15
