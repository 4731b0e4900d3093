"""分染 at full size: the generator's wash, drawn smooth within each region and stopped at its lines."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import find_objects

from danqing.modeling.gongbi_palette import Part
from danqing.regions import inland
from danqing.resizing import resize

SMALLEST_GRADED = 40  # pixels of a region's box, at search size
OPEN_GROUND = 0.08  # share of the page above which bare ground is no missed petal
WATER_LINE = 0.4  # how much paler the 水线 beside a vein is
SHORTEST_VEIN = 1 / 40  # of the side
LEAF_THINNING = 0.35  # Leaves carry many lines, and look heavy unless their middle tones are thinned.


@dataclass(frozen=True, eq=False)
class Layout:
    """A drawing's regions, at the size where they were found and at its own."""

    regions: np.ndarray
    room: np.ndarray  # each pixel's distance from the ink
    full_regions: np.ndarray
    parts: np.ndarray  # of each region

    @cached_property
    def open_ground(self) -> np.ndarray:
        areas = np.bincount(self.regions[::4, ::4].ravel(), minlength=len(self.parts))
        return (self.parts == Part.GROUND) & (areas > OPEN_GROUND * areas.sum())


def finish_wash(wash: np.ndarray, layout: Layout) -> np.ndarray:
    """Full-size uint8 depths from float ones at working size."""
    regions, full_regions, skipped = layout.regions, layout.full_regions, layout.open_ground
    blur = max(1, (regions.size / wash.size) ** 0.5)  # how far the generator's edges smear, in search pixels
    coarse = cv2.resize(regions, wash.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    wash = wash ** (1 + np.float32(LEAF_THINNING) * (layout.parts == Part.LEAF)).take(
        np.asarray(coarse, np.int32)
    )
    wash = resize(wash * np.float32(255), regions.shape)
    full = resize(wash.astype(np.uint8), full_regions.shape)
    trust = np.minimum(layout.room / (2 * blur), 1) ** 3 + np.float32(0.002)
    water_lines = _water_lines(layout, blur)
    zoom = np.divide(full_regions.shape, regions.shape)
    for region, box in enumerate(find_objects(regions), 1):
        if box is None or skipped[region] or regions[box].size < SMALLEST_GRADED:
            continue
        box = tuple(
            slice(max(0, span.start - 2), min(n, span.stop + 2))
            for span, n in zip(box, regions.shape, strict=True)
        )
        inside = regions[box] == region
        depth = _drawn_out(wash[box], inside * trust[box], blur)
        if layout.parts[region] == Part.LEAF:
            depth *= 1 - np.float32(WATER_LINE / 255) * water_lines[box]
        box = tuple(
            slice(round(span.start * z), round(span.stop * z)) for span, z in zip(box, zoom, strict=True)
        )
        target = full[box]
        np.copyto(target, resize(depth.astype(np.uint8), target.shape), where=full_regions[box] == region)
    return full


def _drawn_out(wash: np.ndarray, weights: np.ndarray, blur: float) -> np.ndarray:
    """As by a water brush: smoothed over the region, taking nothing from across its lines."""
    reach = 2 * round(min(blur + np.count_nonzero(weights) ** 0.5 / 14, 5 * blur)) + 1
    pair = cv2.merge([wash * weights, weights])
    total, weight = cv2.split(cv2.blur(cv2.blur(pair, (reach, reach)), (reach, reach)))
    return (total / np.maximum(weight, 1e-6)).clip(0, 255)


def _water_lines(layout: Layout, blur: float) -> np.ndarray:
    """uint8, high beside long strokes with one region on both sides: veins, not outlines or hatching."""
    veins = inland(layout.regions, round(1.5 * blur)) & (layout.room == 0)
    _, strokes, stats, _ = cv2.connectedComponentsWithStats(veins.view(np.uint8))
    is_long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) > SHORTEST_VEIN * veins.size**0.5
    is_long[0] = False
    long_veins = (is_long * np.uint8(255)).take(np.asarray(strokes, np.int32))
    return cv2.GaussianBlur(cv2.dilate(long_veins, np.ones((3, 3), np.uint8)), (0, 0), 0.6 * blur)
