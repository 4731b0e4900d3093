"""Finds the props and scenery that are drawn on the ground, and leaves blank paper and writing alone."""

import cv2
import numpy as np

from danqing.anime.tally import Tally
from danqing.masks import grown, pieces
from danqing.regions import clearance, enclosed, inland

LARGEST_PROP = 1 / 7  # of the page
SMALLEST_PROP = 1 / 1000
GUTTER = 0.03  # of the side: the most area that a margin or a gutter has for its length of border
LOOSE_GAP = 1 / 36  # of the side: scenery is drawn with wider breaks than figures are
LOOSELY_DRAWN = 0.62  # the least share of such a shape's border that is a line
LETTERS = 6  # loose marks that make a shape a speech balloon


def _is_open(regions: np.ndarray, count: int) -> np.ndarray:
    """The regions that are large or lie mostly along the page's edge."""
    areas = np.bincount(regions.ravel(), minlength=count)
    edge = np.bincount(np.r_[regions[0], regions[-1], regions[:, 0], regions[:, -1]], minlength=count)
    return (areas > LARGEST_PROP * regions.size) | (edge > 1.3 * np.sqrt(areas))


def pockets(tally: Tally, ground: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """At the network's size: where loose outlines almost close off a part of the open ground."""
    open_ground = (ground & _is_open(tally.small, tally.count))[tally.small] & ~grown(taken, 1.5)
    walls = (tally.inked > 0.08) | ~open_ground
    cells = enclosed(walls, clearance(walls), LOOSE_GAP * walls.size**0.5)
    return ~_is_open(cells, cells.max() + 1)[cells] & inland(cells, 1) & open_ground


def _lettered(tally: Tally) -> np.ndarray:
    """The regions that hold writing."""
    stats = cv2.connectedComponentsWithStats(tally.ink.view(np.uint8))[2][1:]
    short, long = np.sort(stats[:, 2:4] / tally.ink.size**0.5, 1).T
    x, y = stats[(long > 1 / 150) & (long < 1 / 12) & (short > 0.35 * long), :2].T
    return np.bincount(tally.regions[y, x], minlength=tally.count) >= LETTERS


def _blank(tally: Tally, ground: np.ndarray) -> np.ndarray:
    """The open ground, whether it runs to the edge of the page or to the frame of a panel."""
    lengths, blank = tally.contacts[0], ground & _is_open(tally.small, tally.count)
    gutters = blank & (tally.areas < GUTTER * lengths.sum(1))
    return blank | (ground & (lengths @ gutters > 0.7 * np.sqrt(tally.areas)))


def props(tally: Tally, ground: np.ndarray) -> np.ndarray:
    """Closed shapes with the ground on both sides. A gap between arm and body has the figure about it."""
    (lengths, undrawn), blank = tally.contacts, _blank(tally, ground)
    border = lengths.sum(1)
    inked = np.bincount(tally.small.ravel(), tally.inked.ravel(), tally.count) / tally.small.size
    closed = (undrawn @ blank < (1 - LOOSELY_DRAWN) * border) & (lengths @ ground > 0.4 * border)
    found = ground & ~blank & closed & (inked < 0.45 * tally.areas)
    if tally.areas[found].sum() < SMALLEST_PROP:
        return np.zeros_like(found)
    found &= ~_lettered(tally)
    # Hatching and speed lines close off slivers, with no room in them.
    labels, areas = pieces(found[tally.small])
    roomy = inland(tally.small, 1) & (tally.inked < 0.05)
    large = np.bincount(labels[roomy], minlength=len(areas)) > np.maximum(
        SMALLEST_PROP * labels.size, areas / 5
    )
    large[0] = False
    return found & (tally.mean(large[labels].astype(np.float32))[:, 0] > 0.5)
