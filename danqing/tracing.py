"""A line drawing from a photo or a painting, for the tools that colour lines."""

import cv2
import numpy as np
from skimage.filters import apply_hysteresis_threshold
from skimage.morphology import skeletonize

from danqing.masks import blurred, grown, without_specks
from danqing.pictures import Picture
from danqing.resizing import resize

SIDE = 800  # Lines are found at about this many pixels squared, so that their number follows the subject.
SHORTEST = 22  # pixels of a stroke, at that size


def _own_strokes(light: np.ndarray) -> np.ndarray:
    """Lines that a painter drew. An edge finder would trace both their sides."""
    depth = (blurred(light, 2.6) - blurred(light, 1.1)) / (blurred(light, 6) + 60)
    thin = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)) > 6
    firm = max(0.02, 0.6 * float(np.percentile(depth, 99)))
    return apply_hysteresis_threshold(depth * thin, 0.4 * firm, firm)


def _borders(lab: np.ndarray) -> np.ndarray:
    """Where colours meet, once strokes and texture are wiped away."""
    flat = cv2.bilateralFilter(cv2.medianBlur(lab, 5), 9, 30, 5)
    smooth = blurred(flat * np.array([8, 18, 18], np.float32), 1.3)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *axes) for axes in ((1, 0), (0, 1)))
    firm = max(100, float(np.percentile(np.hypot(across, down).max(2), 87)))
    return cv2.Canny(across.astype(np.int16), down.astype(np.int16), 0.4 * firm, firm, L2gradient=True) > 0


def traced(picture: Picture) -> np.ndarray:
    """Even black lines on white, as RGB at the picture's size."""
    shape = picture.rgb.shape[:2]
    zoom = min(SIDE / np.sqrt(np.prod(shape)), 3 * SIDE / max(shape))
    lab = cv2.cvtColor(resize(picture.rgb, [max(1, round(side * zoom)) for side in shape]), cv2.COLOR_RGB2LAB)
    strokes = _own_strokes(lab[..., 0].astype(np.float32))
    middles = skeletonize(blurred(strokes | grown(_borders(lab) & ~grown(strokes, 1.5), 1), 1) > 0.3)
    middles &= without_specks(grown(middles, 1), 2.7 * SHORTEST)
    soft = blurred(middles, max(1, 0.6 * zoom))
    # A slanting line has fewer pixels.
    soft /= blurred(cv2.dilate(soft, np.ones((5, 5), np.uint8)), 1) + 0.02
    # Enlarged while soft and sharpened afterwards, the lines show no steps at any size.
    soft = cv2.resize(soft, shape[::-1], interpolation=cv2.INTER_CUBIC if zoom < 1 else cv2.INTER_AREA)
    grey = cv2.convertScaleAbs(np.maximum(0.5 - (soft - 0.55) * (1.6 / min(zoom, 1)), 0), alpha=255)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
