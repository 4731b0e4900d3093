"""Spectacles: rims fitted to the photo's thin lines, with solid lenses where they are dark."""

import numpy as np

from danqing.masks import blurred, filled
from danqing.papercut.rims import HINGE, NOSE_END, best_rims, rim_outlines
from danqing.train.jianzhi.features import LINE, Feature, stroke
from danqing.train.jianzhi.mesh import NOSE_ROOT, Mesh, Side

WORN, SHADED = 0.12, 0.45  # the probe's least verdicts for glasses and for sunglasses


def _lens_frame(mesh: Mesh, side: Side) -> tuple[np.ndarray, np.ndarray]:
    foreshortening = np.clip(mesh.eye_width(side) / (0.42 * mesh.unit), 0.55, 1)
    # Lenses stand in front of the eyes, so they move with the nose.
    centre = mesh[side.upper_lid + side.lower_lid].mean(0) + mesh.across * mesh.turn * 0.12 * mesh.unit
    return centre, np.array([foreshortening * mesh.outwards(side), mesh.down]) * mesh.unit


def glasses(mesh: Mesh, rgb: np.ndarray, light: np.ndarray, verdict: float) -> tuple[Feature, bool]:
    """Also whether they are dark enough to hide the eyes."""
    if verdict < WORN:
        return Feature(), False
    unit = mesh.unit
    lines = blurred(np.abs(blurred(light, 0.008 * unit) - blurred(light, 0.03 * unit)), 0.012 * unit)
    rims = best_rims(np.sqrt(lines), [_lens_frame(mesh, side) for side in mesh.seen])
    paper = [outline for rim in rims for outline in rim_outlines(rim, 0.62 * LINE * unit)]
    saddle = mesh[NOSE_ROOT] + 0.03 * unit * mesh.down
    for rim, side in zip(rims, mesh.seen, strict=True):
        paper.append(
            stroke(mesh, [rim[NOSE_END], saddle, saddle - 0.03 * unit * mesh.outwards(side)], 1.4, 1.4)
        )
        hinge = mesh[side.temple] + 0.2 * unit * mesh.down + 0.08 * unit * mesh.outwards(side)
        if (hinge - rim[HINGE]) @ mesh.outwards(side) > 0:
            paper.append(stroke(mesh, [rim[HINGE], hinge], 1.6, 1.3))

    behind = filled(rgb.shape, [rim.mean(0) + 0.7 * (rim - rim.mean(0)) for rim in rims])
    skin = filled(rgb.shape, [mesh[[6, 209, 205, 2, 425, 429]]])
    if verdict < SHADED or not behind.any() or not skin.any():
        return Feature(paper), False
    tint = np.median(np.log(rgb[behind] + 8.0), 0) - np.median(np.log(rgb[skin] + 8.0), 0)
    if -tint[0] < 0.95 and tint[2] - tint[0] < 0.45:
        return Feature(paper), False
    return Feature([*paper, *rims]), True
