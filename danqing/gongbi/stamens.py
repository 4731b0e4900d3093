"""点蕊: raised dots of opaque colour at the flowers' hearts."""

import cv2
import numpy as np
from numpy.random import Generator

from danqing.masks import SUBPIXEL_BITS
from danqing.modeling.gongbi_palette import Part

PASTE, PASTE_RIM = (253, 240, 170, 255), (196, 140, 48, 255)
SMALLEST_HEART = 5e-5  # share of the page
Dot = tuple[float, float, float]


def stamen_dots(rng: Generator, heart: np.ndarray, shape: tuple[int, ...]) -> list[Dot]:
    """`(x, y, radius)` in the pixels of `shape`, from the heart's probability at working size."""
    count, spots, stats, _ = cv2.connectedComponentsWithStats((cv2.blur(heart, (5, 5)) > 0.22).view(np.uint8))
    zoom = np.divide(shape[1::-1], heart.shape[::-1])
    dots: list[Dot] = []
    for spot in range(1, count):
        left, top, width, height, area = stats[spot]
        if area < SMALLEST_HEART * heart.size:
            continue
        radius = np.clip(area**0.5 / 15, heart.size**0.5 / 520, heart.size**0.5 / 240)
        free = rng.permutation(np.argwhere(spots[top : top + height, left : left + width] == spot))[
            :600, ::-1
        ]
        free = free + rng.random(free.shape) + [left, top]
        while len(free):
            x, y = free[0] * zoom
            dots.append((x, y, radius * zoom.mean() * rng.uniform(0.8, 1.15)))
            free = free[np.linalg.norm(free - free[0], axis=1) > 2.7 * radius]
    return dots


def stamen_layer(rng: Generator, dots: list[Dot], regions: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """RGBA, with paint only on regions that are flower."""
    layer = np.zeros((*regions.shape, 4), np.uint8)
    is_flower = (parts == Part.FLOWER) | (parts == Part.HEART)
    for (x, y, radius), angle in zip(dots, rng.uniform(0, 180, len(dots)), strict=True):
        left, top, side = (
            max(0, int(x - 1.5 * radius) - 1),
            max(0, int(y - 1.5 * radius) - 1),
            int(3 * radius) + 4,
        )
        box = np.s_[top : top + side, left : left + side]
        rim, paste = masks = np.zeros((2, *regions[box].shape), np.uint8)
        centre = [round((n - 0.5) * 2**SUBPIXEL_BITS) for n in (x - left, y - top)]
        for mask, size in zip(masks, (radius, 0.72 * radius), strict=True):
            axes = [round(max(n * size - 0.5, 0.1) * 2**SUBPIXEL_BITS) for n in (1.2, 0.85)]
            cv2.ellipse(mask, centre, axes, angle, 0, 360, 255, -1, cv2.LINE_AA, SUBPIXEL_BITS)
        dot = PASTE_RIM + np.subtract(PASTE, PASTE_RIM) * (paste[..., None] / 255)
        dot[..., 3] = rim * is_flower[regions[box]]
        np.copyto(layer[box], dot, casting="unsafe", where=dot[..., 3:] > layer[box][..., 3:])
    return layer
