"""The roles that each pixel of a painted picture may have, as one bit for each."""

from threading import Lock

import numpy as np
import torch

from danqing.modeling.configuration_anime import Role
from danqing.resizing import resize
from danqing.train.labels import FIGURE
from danqing.train.labels.snapping import snapped

ALLOWED = {
    "ground": [Role.GROUND],
    "skin": [Role.SKIN],
    "eye": [Role.IRIS, Role.WHITE],
    "mouth": [Role.MOUTH],
    "hair": [Role.HAIR],
    "fur": [Role.HAIR],
    "top": [Role.TOP],
    "bottom": [Role.BOTTOM],
    "trim": [Role.TRIM],
    "ribbon": [Role.ACCENT],
    "hat": [Role.BOTTOM],
    "shoes": [Role.ACCENT],
}
BITS = np.array([sum(1 << role for role in ALLOWED[label]) for label in FIGURE.labels], np.int16)
ANY_ROLE = 2 ** len(Role) - 1
RIVAL = 0.25  # A label is allowed if it is this likely, against the likeliest.
LARGEST = 480  # Snapping sees at most this many pixels squared.
PROBE_IN_USE = Lock()  # Threads snap side by side, but share one backbone.


def possible_roles(rgb: np.ndarray) -> np.ndarray:
    """int16, in the picture's proportions but no larger than `LARGEST`."""
    with PROBE_IN_USE:
        coarse = np.dstack(list(FIGURE(rgb, "cuda" if torch.cuda.is_available() else "cpu").values()))
    zoom = min(1, LARGEST / np.sqrt(rgb.size / 3))
    small = resize(rgb, [max(1, round(length * zoom)) for length in rgb.shape[:2]])
    regions, chances = snapped(small, coarse)
    likely = chances >= RIVAL * chances.max(1, keepdims=True)
    bits = np.bitwise_or.reduce(BITS * likely, 1)[regions]
    for feature in map(FIGURE.labels.index, ("eye", "mouth")):  # Small ones are outvoted by the face.
        bits[(resize(coarse[..., feature], bits.shape) > 0.15) & (bits & 1 << Role.SKIN > 0)] |= BITS[feature]
    return bits
