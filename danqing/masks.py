"""Shapes as boolean `(H, W)` arrays. Lengths are in pixels."""

from collections.abc import Iterable

import cv2
import numpy as np

SUBPIXEL_BITS = 4


def blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32, copy=False), (0, 0), sigma)


def smoothed(mask: np.ndarray, sigma: float) -> np.ndarray:
    return blurred(mask, sigma) > 0.5


def depth(mask: np.ndarray) -> np.ndarray:
    """How far each pixel is from the nearest one outside the mask. The array's edge is no limit."""
    return cv2.distanceTransform(mask.astype(np.uint8, copy=False), cv2.DIST_L2, cv2.DIST_MASK_5)


def shrunk(mask: np.ndarray, radius: float) -> np.ndarray:
    return depth(mask) > radius


def grown(mask: np.ndarray, radius: float) -> np.ndarray:
    return depth(~mask) <= radius


def opened(mask: np.ndarray, radius: float) -> np.ndarray:
    """What a disc of that radius reaches from inside."""
    return grown(shrunk(mask, radius), radius) & mask


def pieces(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's piece, counted from 1, and the pieces' areas with 0 for the outside."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    return labels, np.r_[0, stats[1:, cv2.CC_STAT_AREA]]


def without_specks(mask: np.ndarray, area: float) -> np.ndarray:
    labels, areas = pieces(mask)
    return (areas > area)[labels]


def tidied(mask: np.ndarray, area: float) -> np.ndarray:
    """With no piece and no hole up to that area."""
    return ~without_specks(~without_specks(mask, area), area)


def touching(mask: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The pieces of `mask` that overlap `other`."""
    labels, _ = pieces(mask)
    return np.isin(labels, np.unique(labels[other & mask]))


def holes_filled(mask: np.ndarray, area: float) -> np.ndarray:
    """A gap that reaches the array's edge is no hole."""
    labels, areas = pieces(np.pad(~mask, 1, constant_values=True))
    areas[labels[0, 0]] = area + 1
    return (areas <= area)[labels[1:-1, 1:-1]]


def filled(shape: tuple[int, ...], outlines: Iterable[np.ndarray]) -> np.ndarray:
    """The union of closed outlines."""
    canvas = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        points = np.rint(outline * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(canvas, [points], 1, shift=SUBPIXEL_BITS)
    return canvas.view(bool)


def sampled(values: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The nearest pixel's value at each `(..., 2)` x and y."""
    x, y = np.rint(points[..., 0]).astype(int), np.rint(points[..., 1]).astype(int)
    return values[y.clip(0, values.shape[0] - 1), x.clip(0, values.shape[1] - 1)]
