"""Spectacles: the pair of rounded rims that best follows some evidence."""

from itertools import product

import numpy as np

from danqing.curves import heading, ribbon
from danqing.masks import sampled

CIRCLE = heading(np.linspace(0, 2 * np.pi, 48))
NOSE_END, HINGE = 26, 44  # places on a rim
# Half width, half height, drop below the eye and shift outwards, in eye distances; and roundness.
SHAPES = np.array(
    list(
        product(
            np.arange(0.36, 0.49, 0.03),
            np.arange(0.24, 0.46, 0.03),
            np.arange(-0.02, 0.2, 0.03),
            (0.0, 0.03, 0.06),
            (0.65, 0.82, 1.0),
        )
    )
)
_SQUARED = np.sign(CIRCLE) * np.abs(CIRCLE) ** SHAPES[:, None, 4:]
RIMS = _SQUARED * SHAPES[:, None, :2] + SHAPES[:, None, [3, 2]]


def best_rims(evidence: np.ndarray, eyes: list[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    """Each eye is its centre and its two axes, outwards and down, each one eye distance long."""
    best = np.argmax(sum(sampled(evidence, centre + RIMS @ axes).mean(1) for centre, axes in eyes))
    return [centre + RIMS[best] @ axes for centre, axes in eyes]


def rim_outlines(rim: np.ndarray, half_width: float) -> list[np.ndarray]:
    """In two halves, since one outline would cross itself."""
    return [ribbon(half, half_width) for half in (rim[:27], rim[[*range(23, 48), 1, 2]])]
