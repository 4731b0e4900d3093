"""Closed outlines: tracing them, and finding where two sides come too close.

A loop is `(count, 2)` x and y without its first point repeated, and its normals point into the paper.
Lengths are in grid cells, of which the narrowest strip allowed takes `STRIP`.
"""

from dataclasses import dataclass
from itertools import product

import contourpy
import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import cKDTree

from danqing.curves import along, resampled

STRIP = 6.0
SPACING = STRIP / 3
# Necks are measured between points, which can lie a little further apart than the lines through them.
SAFE = 1.03 * STRIP
FAIRING = 0.7
Motif = list[np.ndarray]  # holes that are cut together or not at all


def area(loop: np.ndarray) -> float:
    """Positive for a hole."""
    return cv2.contourArea(loop.astype(np.float32), oriented=True)


def as_hole(loop: np.ndarray) -> np.ndarray:
    return loop if area(loop) > 0 else loop[::-1]


def traced(field: np.ndarray) -> list[np.ndarray]:
    """The loops round where `field` is positive. It must have one sign all along its edge."""
    lines = contourpy.contour_generator(z=field, line_type="Separate").lines(0.0)
    return [_faired(resampled(np.asarray(line), SPACING, least=5)[:0:-1]) for line in lines]


def _faired(loop: np.ndarray) -> np.ndarray:
    """Takes out the grid's ripple. No point moves far, so corners stay."""
    smooth = gaussian_filter1d(loop, 3, axis=0, mode="wrap")
    # Smoothing shrinks a curve, and the difference from a second pass puts that back.
    shift = 2 * smooth - gaussian_filter1d(smooth, 3, axis=0, mode="wrap") - loop
    size = np.hypot(shift[:, :1], shift[:, 1:])
    return loop + shift / (1 + (size / FAIRING) ** 3)


def _dense(loop: np.ndarray) -> np.ndarray:
    """With its corners kept, and no step much longer than `SPACING`."""
    closed = np.vstack([loop, loop[:1]])
    marks = np.r_[0, np.cumsum(np.ceil(np.diff(along(closed)) / SPACING / 1.1).clip(1))]
    return np.stack([np.interp(np.arange(marks[-1]), marks, axis) for axis in closed.T], 1)


@dataclass(frozen=True)
class Necks:
    middles: np.ndarray
    widths: np.ndarray
    in_paper: np.ndarray
    loops: np.ndarray  # (count, 2): the loop on either side


def necks(loops: list[np.ndarray], narrower_than: float = SAFE) -> Necks:
    """Where a strip or a slit is narrow and widens both ways. A tapering tip only widens one way."""
    dense = [_dense(loop) for loop in loops]
    counts = np.array([len(loop) for loop in dense])
    points, owner = np.vstack(dense), np.repeat(np.arange(len(dense)), counts)
    first = (np.cumsum(counts) - counts)[owner]
    before, after = (first + (np.arange(len(points)) - first + way) % counts[owner] for way in (-1, 1))
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
    here, there = tree.query_pairs(narrower_than, output_type="ndarray").T
    spots = points[:, 0] + 1j * points[:, 1]
    # What lies behind two points this close on one loop is too small to hang by a neck.
    apart = np.minimum(there - here, counts[owner[here]] - (there - here))
    distinct = (owner[here] != owner[there]) | (apart * SPACING > 1.4 * narrower_than)
    here, there = here[distinct], there[distinct]
    stay = np.arange(len(points))
    for one, other in list(product((stay, before, after), repeat=2))[1:]:
        closest = np.abs(spots[here] - spots[there]) <= np.abs(spots[one[here]] - spots[other[there]])
        here, there = here[closest], there[closest]
    across, forwards = spots[there] - spots[here], spots[after[here]] - spots[before[here]]
    return Necks(
        middles=(points[here] + points[there]) / 2,
        widths=np.abs(across),
        in_paper=(across * forwards.conj()).imag < 0,
        loops=np.stack([owner[here], owner[there]], 1),
    )


def admitted(fixed: list[np.ndarray], motifs: list[Motif]) -> list[np.ndarray]:
    """The holes of the motifs that leave no neck. Of two that crowd each other, the earlier stays."""
    holes = [as_hole(hole) for motif in motifs for hole in motif]
    owners = np.repeat(np.arange(-1, len(motifs)), [len(fixed), *map(len, motifs)])
    refused: set[int] = set()
    for earlier, later in np.unique(np.sort(owners[necks(fixed + holes).loops]), axis=0).tolist():
        if earlier not in refused and later >= 0:
            refused.add(later)
    return [hole for hole, owner in zip(holes, owners[len(fixed) :], strict=True) if owner not in refused]


def simplified(loop: np.ndarray) -> np.ndarray:
    return cv2.approxPolyDP(loop.astype(np.float32), STRIP / 120, closed=True)[:, 0].astype(float)
