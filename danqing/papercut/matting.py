"""Fits a coarse mask to a photo."""

import cv2
import numpy as np

from danqing.masks import blurred
from danqing.resizing import resize

COLOUR_SIDE = 320  # Colours are weighed at this size.


def sharpened(chance: np.ndarray, rgb: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """Moves a blurry probability's edge to where the colours on its two sides meet."""
    shape = tuple(max(1, round(side * COLOUR_SIDE / max(rgb.shape[:2]))) for side in rgb.shape[:2])
    lab = blurred(cv2.cvtColor(resize(rgb, shape), cv2.COLOR_RGB2LAB), 0.8) * np.array(
        [0.6, 1.5, 1.5], np.float32
    )
    prior = resize(chance.astype(np.float32), shape).clip(0.004, 0.996)
    counted = np.ones(shape, np.float32) if among is None else resize(among.astype(np.float32), shape)
    guess = prior
    for _ in range(3):
        misfits = []
        for share in (guess, 1 - guess):
            weight = share**2 * counted + 1e-5
            total = blurred(weight, 9)
            mean = blurred(lab * weight[..., None], 9) / total[..., None]
            distance = ((lab - mean) ** 2).sum(2)
            spread = blurred(distance * weight, 9) / total + 40
            misfits.append(1.5 * (distance / spread + np.log(spread)))
        evidence = blurred((misfits[1] - misfits[0]).clip(-4, 4), 1.2)
        guess = 1 / (1 + np.exp(-evidence) * (1 - prior) / prior)
    return resize(guess, rgb.shape)
