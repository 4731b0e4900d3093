"""Carries the network's small maps over to the regions that the lines enclose."""

from functools import cached_property

import cv2
import numpy as np
from scipy.sparse import csr_array

from danqing.masks import grown, pieces, shrunk
from danqing.regions import borders, flood, inland
from danqing.resizing import resize

NECK = 0.12  # the share of a stray's whole border that may be open to its host in any case
SMALLEST_STRAY = 1 / 500  # of the page


def _nearest(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(values, (shape[1], shape[0]), interpolation=cv2.INTER_NEAREST_EXACT)


def _cells(shape: tuple[int, ...], size: tuple[int, ...]) -> np.ndarray:
    """For each pixel of a picture of `size`, the number of its cell in a grid of `shape`."""
    return _nearest(np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape[:2]), size)


class Tally:
    """Means over each region of values at the network's size. Pixels by a region's edge count for little."""

    def __init__(self, regions: np.ndarray, ink: np.ndarray, shape: tuple[int, ...]) -> None:
        self.regions, self.ink = regions, ink
        self.count, self.small = int(regions.max()) + 1, _nearest(regions, shape)
        self.inked = resize(ink.view(np.uint8) * np.uint8(255), shape) / np.float32(255)
        self.trust = np.where(inland(self.small, 1), 1, 0.03).astype(np.float32) * (1.02 - self.inked)
        self.areas = np.bincount(self.small.ravel(), minlength=self.count) / self.small.size  # of the page
        # A region too small to show at that size takes the pixel in which it lies.
        home, unseen = np.zeros(self.count, int), np.flatnonzero((self.areas == 0).take(regions))
        home[regions.take(unseen)] = _cells(shape, regions.shape).take(unseen)
        home[self.small.ravel()] = np.arange(self.small.size)
        self._owners = np.r_[self.small.ravel(), : self.count]
        self._pixels = np.r_[: self.small.size, home]
        trust = np.r_[self.trust.ravel(), np.full(self.count, 1e-3)]
        self.weights = np.bincount(self._owners, trust)
        self._shares = (trust / self.weights[self._owners]).astype(np.float32)
        self._means = csr_array((self._shares, (self._owners, self._pixels)), (self.count, self.small.size))

    def mean(self, values: np.ndarray) -> np.ndarray:
        """`(regions, channels)`, from a map at the network's size or a coarser one."""
        flat = values.reshape(values.shape[0] * values.shape[1], -1)
        if values.shape[:2] == self.small.shape:
            return self._means @ flat
        cells = _cells(values.shape, self.small.shape).take(self._pixels)
        return csr_array((self._shares, (self._owners, cells)), (self.count, len(flat))) @ flat

    @cached_property
    def contacts(self) -> tuple[csr_array, csr_array]:
        """The length of the border between each two regions, and of its undrawn part, in page sides."""
        here, there, inked = borders(self.regions, self.ink)
        step, shape = np.full(len(here), self.ink.size**-0.5, np.float32), (self.count, self.count)
        return csr_array((step, (here, there)), shape), csr_array((step * ~inked, (here, there)), shape)

    def polled(self, chances: np.ndarray, alone: np.ndarray) -> np.ndarray:
        """Each region's chances, once the scraps that do not stand `alone` have heeded their neighbours."""
        lengths, undrawn = self.contacts
        pull, hold, votes = 0.001 * lengths + 0.012 * undrawn, self.areas[:, None] + 1e-5, chances
        for _ in range(2):
            votes = (hold * chances + pull @ (votes * ~alone[:, None])) / (hold + pull @ ~alone[:, None])
        return np.where(alone[:, None], chances, votes)

    def split(self, apart: np.ndarray, drawn: float | np.ndarray) -> "Tally":
        """Splits off the patches that stand `apart`, if the share `drawn` of their border is a line."""
        regions, ink = self.regions, self.ink
        labels, areas = pieces(shrunk(apart & inland(self.small, 1), 1))
        large = areas > SMALLEST_STRAY * labels.size
        if not large.any():
            return self
        strays = np.where(large, large.cumsum() + self.count - 1, 0).astype(np.int32)[labels]
        # The ground between a stray and its host is shared out again, so that their border finds any line.
        hosted = (np.bincount(self.small[strays > 0], minlength=self.count) > 0).take(regions)
        contested = _nearest((grown(strays > 0, 3.5) | grown(apart, 1.5)).view(np.uint8), regions.shape) > 0
        found = _nearest(strays, regions.shape) * (hosted & ~ink)
        split = flood(regions * ~(contested & (hosted | ink)) + found, ink)
        needed, host_of = np.zeros(strays.max() + 1), np.zeros(strays.max() + 1, int)
        needed[strays], seeded = drawn, np.flatnonzero(found)
        host_of[found.take(seeded)] = regions.take(seeded)
        np.copyto(split, regions, where=self._unfounded(split, host_of, needed).take(split))
        return Tally(split, ink, self.small.shape)

    def _unfounded(self, split: np.ndarray, host_of: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        """The strays whose border with their host is too little drawn, and is more than a narrow gap."""
        # A border deep in a solid black is no line between two colours.
        solid = _nearest(shrunk(self.inked > 0.9, 1).view(np.uint8), split.shape)
        here, there, inked = borders(split * (solid == 0), self.ink)
        facing = there == host_of[here]
        whole, shared, lined = (np.bincount(here, w, len(host_of)) for w in (None, facing, facing & inked))
        loose = (lined <= drawn * shared) & (shared - lined > NECK * whole)
        # One may also have taken over a whole closed region, against that region's vote.
        gone = np.bincount(_nearest(split, self.small.shape).ravel(), minlength=len(host_of)) == 0
        return (loose | gone[host_of]) & (host_of > 0)
