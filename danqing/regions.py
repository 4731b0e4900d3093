"""The regions that lines enclose. A region map is int32, numbered from 1, and meets itself under the ink."""

import cv2
import numpy as np

from danqing import lineart
from danqing.errors import InputError
from danqing.masks import depth
from danqing.options import Hint
from danqing.resizing import resize

SEARCH_PIXELS = 1200**2
INK_LEVEL = 205
SMALLEST_CELL = 3
DEFAULT_GAP = 1 / 200  # of the picture's side


def search_shape(height: int, width: int) -> tuple[int, int]:
    """The bounded size at which regions are found; their edges are then fitted at full size."""
    scale = min(1, (SEARCH_PIXELS / (height * width)) ** 0.5)
    return max(1, round(height * scale)), max(1, round(width * scale))


def clearance(ink: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the nearest ink."""
    return depth(~ink)


def enclosed(ink: np.ndarray, room: np.ndarray, gap: float) -> np.ndarray:
    """A region for each place that a ball `gap` wide cannot leave, and each cell too small for it."""
    roomy = room > (gap + 1) / 2
    count, cells = cv2.connectedComponents((~ink).view(np.uint8), connectivity=4)
    cells = np.asarray(cells, np.int32)
    tight = np.flatnonzero(~(roomy | ink))  # Few pixels are, so only they are looked up.
    owners = cells.take(tight)
    cramped = np.bincount(owners, minlength=count) >= SMALLEST_CELL
    cramped[cells[:, 1:][roomy[:, 1:] & ~roomy[:, :-1]]] = cramped[cells[:, 0][roomy[:, 0]]] = False
    roomy.put(tight[cramped[owners]], True)
    count, seeds = cv2.connectedComponents(roomy.view(np.uint8), connectivity=4)
    return flood(seeds, ink) if count > 1 else np.ones_like(seeds)


def flood(seeds: np.ndarray, ink: np.ndarray) -> np.ndarray:
    """Spreads the seeds over the zeros: through open paper first, then into the ink from both sides."""
    # OpenCV's watershed takes the smallest colour step first. Ink is chequered in two colours, so that
    # every step into or through it costs the same, and all regions cross it at one pace.
    walls = cv2.copyMakeBorder(ink.view(np.uint8) * np.uint8(255), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    odd = walls.copy()
    odd[::2, ::2] = odd[1::2, 1::2] = 0
    regions = cv2.copyMakeBorder(seeds, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.watershed(cv2.merge([walls, odd, odd]), regions)
    inner = regions[1:-1, 1:-1]
    # The watershed leaves a seam where two regions meet; each seam pixel joins a neighbour.
    ys, xs = np.divmod(np.flatnonzero(inner <= 0), inner.shape[1])
    while len(ys):
        around = [regions[ys + dy, xs + dx] for dy, dx in ((0, 1), (1, 0), (1, 2), (2, 1))]
        inner[ys, xs] = joined = np.max(around, 0)
        ys, xs = ys[joined <= 0], xs[joined <= 0]
    return np.ascontiguousarray(inner)


def borders(regions: np.ndarray, ink: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each step from one region into another: the two regions, and whether there is ink at the step."""
    flat, inked, width = regions.ravel(), ink.ravel(), regions.shape[1]
    across = np.flatnonzero(flat[1:] != flat[:-1])
    across = across[across % width != width - 1]
    down = np.flatnonzero(flat[width:] != flat[:-width])
    start, end = np.r_[across, down, across + 1, down + width], np.r_[across + 1, down + width, across, down]
    return flat[start], flat[end], inked[start] | inked[end]


def inland(regions: np.ndarray, margin: int) -> np.ndarray:
    """The pixels with no other region within `margin` of them."""
    values, around = regions.astype(np.float32), np.ones((2 * margin + 1,) * 2, np.uint8)
    return cv2.dilate(values, around) == cv2.erode(values, around)


def enlarged(regions: np.ndarray, ink: np.ndarray) -> np.ndarray:
    """The regions at the size of `ink`, with their edges fitted again to its lines."""
    if regions.shape == ink.shape:
        return regions
    cores = regions * inland(regions, 1)
    slivers = np.bincount(cores.ravel(), minlength=regions.max() + 1) == 0
    seeds = np.where(slivers[regions], regions, cores)
    seeds = cv2.resize(seeds, ink.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    return flood(seeds, ink)


class Outlines:
    """A drawing's ink at the size at which regions are searched."""

    def __init__(self, grey: np.ndarray, toned: bool = False) -> None:
        """In a `toned` drawing, broad greys are shading within a region and not outlines."""
        self.grey, small = grey, resize(grey, search_shape(*grey.shape))
        self.ink = lineart.firmed(lineart.without_tones(small) if toned else small) < INK_LEVEL
        self.room = clearance(self.ink)

    def regions(self, gap: float | None) -> np.ndarray:
        """`gap` is in the drawing's own pixels."""
        side = self.ink.size**0.5
        return enclosed(
            self.ink, self.room, DEFAULT_GAP * side if gap is None else gap * side / self.grey.size**0.5
        )

    def at_full_size(self, regions: np.ndarray) -> np.ndarray:
        """Only for looking up: a large map is kept in the narrowest type that holds its numbers."""
        if regions.shape == self.grey.shape:
            return regions
        return enlarged(regions, lineart.firmed(self.grey) < INK_LEVEL).astype(
            np.min_scalar_type(regions.max())
        )


def hinted(regions: np.ndarray, hints: list[Hint]) -> list[tuple[int, str]]:
    """Each hint's region and value, in order."""
    height, width = regions.shape
    for x, y, _ in hints:
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f"hints: ({x:g}, {y:g}) lies outside the {width} x {height} picture")
    return [(int(regions[int(y), int(x)]), value) for x, y, value in hints]
