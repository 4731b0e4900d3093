"""Spectacles: the pair of rounded rims that best follows the photo's thin lines."""

from itertools import product

import numpy as np

from danqing.curves import heading, ribbon
from danqing.masks import blurred, filled, sampled
from danqing.train.jianzhi.features import LINE, Feature, stroke
from danqing.train.jianzhi.mesh import NOSE_ROOT, Mesh, Side

WORN, SHADED = 0.12, 0.45  # the probe's least verdicts for glasses and for sunglasses
CIRCLE = heading(np.linspace(0, 2 * np.pi, 48))
# Half width, half height, drop below the eye and shift outwards, in eye distances; and roundness.
RIMS = np.array(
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


def _rims(mesh: Mesh, side: Side) -> np.ndarray:
    wide, high, drop, shift, roundness = RIMS.T[..., None, None]
    shape = np.sign(CIRCLE) * np.abs(CIRCLE) ** roundness
    foreshortening = np.clip(mesh.eye_width(side) / (0.42 * mesh.unit), 0.55, 1)
    sideways = (shape[..., :1] * wide + shift) * foreshortening * mesh.outwards(side)
    # Lenses stand in front of the eyes, so they move with the nose.
    centre = mesh[side.upper_lid + side.lower_lid].mean(0) + mesh.across * mesh.turn * 0.12 * mesh.unit
    return centre + (sideways + (shape[..., 1:] * high + drop) * mesh.down) * mesh.unit


def glasses(mesh: Mesh, rgb: np.ndarray, light: np.ndarray, verdict: float) -> tuple[Feature, bool]:
    """Also whether they are dark enough to hide the eyes."""
    if verdict < WORN:
        return Feature(), False
    unit = mesh.unit
    lines = blurred(np.abs(blurred(light, 0.008 * unit) - blurred(light, 0.03 * unit)), 0.012 * unit)
    candidates = [_rims(mesh, side) for side in mesh.seen]
    best = np.argmax(sum(np.sqrt(sampled(lines, rims)).mean(1) for rims in candidates))
    rims = [rims[best] for rims in candidates]

    paper = [
        ribbon(half, 0.62 * LINE * unit) for rim in rims for half in (rim[:27], rim[[*range(23, 48), 1, 2]])
    ]
    saddle = mesh[NOSE_ROOT] + 0.03 * unit * mesh.down
    for rim, side in zip(rims, mesh.seen, strict=True):
        paper.append(stroke(mesh, [rim[26], saddle, saddle - 0.03 * unit * mesh.outwards(side)], 1.4, 1.4))
        hinge = mesh[side.temple] + 0.2 * unit * mesh.down + 0.08 * unit * mesh.outwards(side)
        if (hinge - rim[44]) @ mesh.outwards(side) > 0:
            paper.append(stroke(mesh, [rim[44], hinge], 1.6, 1.3))

    behind = filled(rgb.shape, [rim.mean(0) + 0.7 * (rim - rim.mean(0)) for rim in rims])
    skin = filled(rgb.shape, [mesh[[6, 209, 205, 2, 425, 429]]])
    if verdict < SHADED or not behind.any() or not skin.any():
        return Feature(paper), False
    tint = np.median(np.log(rgb[behind] + 8.0), 0) - np.median(np.log(rgb[skin] + 8.0), 0)
    if -tint[0] < 0.95 and tint[2] - tint[0] < 0.45:
        return Feature(paper), False
    slant = (mesh.rightwards - 1.3 * mesh.down) * 0.09 * unit
    glints = [
        stroke(mesh, [middle - slant * size, middle + slant * size], 0.1, 1.3, 1.3, 0.1)
        for rim in rims
        for middle, size in (
            (rim.mean(0) - 0.08 * unit * mesh.rightwards, 1.3),
            (rim.mean(0) + 0.07 * unit * mesh.rightwards, 0.9),
        )
    ]
    return Feature([*paper, *rims], glints), True
