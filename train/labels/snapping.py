"""Moves a probe's coarse labels onto the edges between a picture's colours."""

import cv2
import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from skimage.segmentation import felzenszwalb

TILES = 18  # along a side. They cut up the regions, so that one that leaks misleads only its own tile.
# Regions agree within a share of the side and a distance in Lab: near and alike, or far and the same.
KERNELS = ((0.04, 7), (0.12, 2))
PULL, ROUNDS = 2.4, 4


def _regions(rgb: np.ndarray, side: float) -> np.ndarray:
    patches = felzenszwalb(rgb, scale=35, sigma=0.6, min_size=int(side**2 / 8000) + 1)
    rows, columns = (np.indices(patches.shape) * TILES / side).astype(int)
    tiles = rows * (columns.max() + 1) + columns
    return np.unique(tiles * (patches.max() + 1) + patches, return_inverse=True)[1].reshape(patches.shape)


def snapped(rgb: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's region, and `(regions, labels)` probabilities, from `(rows, columns, labels)` ones.

    This is the mean field of a dense CRF (Krähenbühl and Koltun), over regions in place of pixels.
    """
    side = np.sqrt(rgb.size / 3)
    regions = _regions(rgb, side)
    areas = np.bincount(regions.ravel())

    def means(values: np.ndarray) -> np.ndarray:
        sums = [np.bincount(regions.ravel(), plane.ravel()) for plane in np.moveaxis(values, 2, 0)]
        return np.stack(sums, 1) / areas[:, None]

    own = means(cv2.resize(chances, regions.shape[::-1]))
    # Shadows change lightness more than hue.
    colours = means(cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)) * (0.7, 1, 1)
    places = means(np.indices(regions.shape).transpose(1, 2, 0)) / side
    unlike, apart = (cdist(traits, traits, "sqeuclidean").astype(np.float32) for traits in (colours, places))
    ties = np.zeros_like(apart)
    for reach, likeness in KERNELS:
        kernel = np.exp(-(apart / reach**2 + unlike / likeness**2).clip(0, 60) / 2) * areas.astype(np.float32)
        ties += kernel / kernel.sum(1, keepdims=True)
    agreed = own
    for _ in range(ROUNDS):
        agreed = softmax(np.log(own + 0.01) + PULL * (ties @ agreed.astype(np.float32)), 1)
    return regions, agreed
