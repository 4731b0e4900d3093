"""Plum sprigs that tie a free-standing head to its frame, so that it does not hang by the neck alone."""

import numpy as np
from scipy.spatial import cKDTree

from danqing.curves import angle_of, heading, ribbon
from danqing.masks import filled, sampled
from danqing.papercut.motifs import blossom, crescent, dot
from danqing.papercut.outlines import STRIP, Motif

LONGEST = 0.33  # as a share of the window's width
BEARING = 0.85  # radians to either side of straight up


def _sprig(start: np.ndarray, end: np.ndarray, largest: float) -> tuple[list[np.ndarray], Motif]:
    """Its paper, and the holes in it. The shortest are a plain stem, and the longest have leaves."""
    length, angle, middle = np.linalg.norm(end - start), angle_of(end - start), (start + end) / 2
    way = heading(angle)
    paper = [ribbon(np.linspace(start - way * STRIP, end + way * STRIP, 5), 0.7 * STRIP)]
    radius = min(0.52 * length, largest)
    if radius < 2.6 * STRIP:
        return paper, []
    petals = middle + 0.58 * radius * heading(angle + np.arange(5) * 2 * np.pi / 5)
    paper += [dot(petal, 0.42 * radius) for petal in petals] + [dot(middle, 0.5 * radius)]
    if length > 4 * radius:
        root = end - way * 0.3 * STRIP
        for turn in (-2.45, 2.45):
            paper.append(
                crescent(np.array([root, root + heading(angle + turn) * 1.3 * radius]), 0.24 * radius)
            )
    return paper, blossom(middle, radius - 1.25 * STRIP, angle)


def stays(figure: np.ndarray, window: np.ndarray, grain: float) -> tuple[np.ndarray, list[Motif]]:
    """The paper to add, and its holes. `window` is a dense outline on the same grid as `figure`."""
    centre, width = (window.min(0) + window.max(0)) / 2, np.ptp(window[:, 0])
    points = np.argwhere(figure[::3, ::3])[:, ::-1] * 3.0
    paper, motifs = list[np.ndarray](), list[Motif]()
    bearings = np.arctan2(window[:, 0] - centre[0], centre[1] - window[:, 1])
    inwards = window + (centre - window) * 3 * STRIP / width
    if len(points) and not sampled(figure, inwards[np.abs(bearings) < 1.5]).any():
        tree = cKDTree(points, balanced_tree=False)
        for side in (-1, 1):
            end = window[np.abs(bearings - side * BEARING).argmin()]
            length, nearest = tree.query(end)
            if length < LONGEST * width:
                outlines, holes = _sprig(points[nearest], end, 6.5 * grain)
                paper += outlines
                motifs.append(holes)
    return filled(figure.shape, paper), motifs
