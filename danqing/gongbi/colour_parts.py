"""Tells flower from leaf in a painting by colour alone."""

import cv2
import numpy as np

from danqing.masks import pieces
from danqing.modeling.gongbi_palette import Part

ANY = 2 ** len(Part) - 1
PLANT = sum(1 << part for part in (Part.FLOWER, Part.LEAF, Part.HEART, Part.BRANCH))


def possible_parts(painting: np.ndarray) -> np.ndarray:
    """For each pixel of an RGB uint8 painting, a bit for every `Part` that it could be.

    Colour cannot settle white petals, brown leaves or a busy ground, so those stay open.
    """
    smooth = cv2.GaussianBlur(painting, (0, 0), 0.8).astype(np.float32) / 255
    paper = _paper(smooth)
    balanced = cv2.cvtColor((smooth / paper.clip(0.05)).clip(0, 1.2) * 0.83, cv2.COLOR_RGB2LAB)
    change = np.linalg.norm((balanced - [83, 0, 0]) * [0.6, 1, 1], axis=2)
    light, red, yellow = cv2.split(cv2.GaussianBlur(balanced, (0, 0), 1.2))
    seen_red, seen_yellow = cv2.split(cv2.GaussianBlur(cv2.cvtColor(smooth, cv2.COLOR_RGB2LAB), (0, 0), 1.2))[
        1:
    ]
    bare = change < 4.5
    plain_ground = (change < 3).mean() > 0.3 and paper.mean() > 0.6

    painted = change > 9
    green = painted & (red < -2.5) & (seen_red < 0) & (seen_yellow > 4) & (seen_red < -0.16 * seen_yellow + 2)
    golden = painted & (yellow > 22) & (seen_yellow > 42) & (light > 58) & (seen_red > -9)
    rosy = painted & (seen_red > 11) & (red > 9) & ((red > 0.8 * yellow) | (red > 26))
    blue = painted & (seen_yellow < -3) & (seen_red > -3)
    # Yellow petals are shaded with olive, and blue ones on tan paper turn grey-green.
    doubtful = (cv2.blur(golden.astype(np.float32), (21, 21)) > 0.12) | (yellow < -12) | (seen_yellow > 48)
    green &= ~doubtful | (seen_red < -0.45 * seen_yellow - 3)
    possible = np.full(bare.shape, ANY, np.uint8)
    if plain_ground:
        possible[painted & _thick(painted)] = PLANT
        possible[_open_ground(bare, change)] = 1 << Part.GROUND
    possible[green] = 1 << Part.LEAF
    if plain_ground:
        possible[_thick(golden)] = 1 << Part.FLOWER | 1 << Part.HEART
        possible[_thick(rosy | blue)] = 1 << Part.FLOWER
        possible[_hearts(golden, rosy | blue)] = 1 << Part.HEART
    return possible


def likely_parts(painting: np.ndarray) -> np.ndarray:
    """`(3, H, W)` shares of ground, flower and leaf, for a model without a segmenter."""
    possible = possible_parts(painting)
    shares = np.stack([possible >> part & 1 for part in (Part.GROUND, Part.FLOWER, Part.LEAF)]) + np.float32(
        1e-3
    )
    return shares / shares.sum(0)


def _paper(smooth: np.ndarray) -> np.ndarray:
    """The ground's colour at each pixel, allowing for foxing and darkened edges."""
    small = cv2.resize(smooth, (64, 64), interpolation=cv2.INTER_NEAREST)
    rim = np.concatenate([small[:6], small[-6:], small[:, :6].swapaxes(0, 1), small[:, -6:].swapaxes(0, 1)])
    typical = np.median(rim, (0, 1))
    near = (np.linalg.norm(small - typical, axis=2, keepdims=True) < 0.09).astype(np.float32)
    total, weight = (cv2.GaussianBlur(x, (0, 0), 4).reshape(64, 64, -1) for x in (small * near, near))
    return cv2.resize((total + 0.01 * typical) / (weight + 0.01), smooth.shape[1::-1])


def _thick(mask: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3))) > 0


def _open_ground(bare: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Bare areas, without those that are faintly shaded all over: they may be white petals."""
    areas, sizes = pieces(bare)
    clean = np.bincount(areas.ravel(), (change < 1.8).ravel()) / sizes.clip(1)
    return ((sizes > 0.02 * bare.size) | ((clean > 0.4) & (sizes > 12)))[areas] & bare


def _hearts(golden: np.ndarray, petals: np.ndarray) -> np.ndarray:
    """Yellow spots in the middle of flowers of another colour."""
    grown = cv2.dilate(golden.view(np.uint8), np.ones((15, 15))) > 0
    (spots, _), ring = pieces(grown), grown & ~golden
    on_petals, in_all = (np.bincount(spots.ravel(), where.ravel()) for where in (ring & petals, ring))
    framed = on_petals / in_all.clip(1)
    return (framed > 0.55)[spots] & golden
