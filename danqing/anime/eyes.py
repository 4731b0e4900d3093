"""Closes the eyes' outlines. Artists leave their corners open, which joins the whites to the face."""

import cv2
import numpy as np

from danqing.masks import blurred, grown, opened, pieces
from danqing.modeling.configuration_anime import Role
from danqing.regions import flood

MARGIN = 3  # about an eye, in the network's pixels
SURE = 0.62  # the least mean probability of a piece that is cut from the face
MOST_EYES = 40


def _cut(regions: np.ndarray, ink: np.ndarray, white: np.ndarray, iris: np.ndarray, count: int) -> int:
    """In place, on a window about one eye. New regions are numbered from `count`; returns the new count."""
    face = np.isin(regions, np.r_[regions[0], regions[-1], regions[:, 0], regions[:, -1]])
    eye = white + iris
    # Opened, since the network sees an eye a little too large, which would leave a white rim under the lid.
    inside, seeds, first = opened(face & ~ink & (eye > 0.56), len(ink) / 45), regions.copy(), count
    for part in (white >= iris, white < iris):
        labels, areas = pieces(inside & part)
        # What spills over the lid is a piece apart, and a less certain one.
        kept = (areas > labels.size / 160) & (np.bincount(labels.ravel(), eye.ravel()) > SURE * areas)
        np.copyto(seeds, (kept.cumsum() + count - 1)[labels], casting="unsafe", where=kept[labels])
        count += int(kept.sum())
    if count > first:
        regions[:] = flood(seeds * ~(ink & face & grown(seeds >= first, len(ink) / 12)), ink)
    return count


def with_eyes_closed_off(regions: np.ndarray, ink: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """`roles` is `(h, w, roles)` probabilities, at the network's size."""
    white, iris = (blurred(roles[..., role], 0.6) for role in (Role.WHITE, Role.IRIS))
    boxes = cv2.connectedComponentsWithStats((white + iris > 0.5).view(np.uint8))[2][1:]
    regions, count = regions.copy(), int(regions.max()) + 1
    scale = np.divide(regions.shape, white.shape)
    for x, y, width, height, _ in boxes[np.argsort(-boxes[:, 4])[:MOST_EYES]]:
        start, stop = np.maximum((y - MARGIN, x - MARGIN), 0), np.add((y + height, x + width), MARGIN)
        (top, left), (bottom, right) = (np.rint(corner * scale).astype(int) for corner in (start, stop))
        window = np.s_[top:bottom, left:right]
        if regions[window].size:
            near = (chance[start[0] : stop[0], start[1] : stop[1]] for chance in (white, iris))
            fine_white, fine_iris = (cv2.resize(chance, ink[window].shape[::-1]) for chance in near)
            count = _cut(regions[window], ink[window], fine_white, fine_iris, count)
    return regions
