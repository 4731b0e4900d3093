"""Eyes, brows, nose and lips as outlines. Each is tied to a neighbour, as a cutter would tie it."""

from dataclasses import dataclass, field

import numpy as np

from danqing.curves import curve, ellipse, normals, ribbon
from danqing.masks import sampled
from danqing.train.jianzhi.mesh import (
    ABOVE_TEETH,
    BELOW_TEETH,
    LIP_TOP,
    LOWER_LIP,
    NOSE_BASE,
    NOSE_TIP,
    SIDES,
    UPPER_LIP,
    Mesh,
    Side,
    length,
)

LINE = 0.042  # the finest line, in eye distances


@dataclass
class Feature:
    """Paper, then what is cut from it, then paper again, then cuts again."""

    paper: list[np.ndarray] = field(default_factory=list)
    cuts: list[np.ndarray] = field(default_factory=list)
    inset: list[np.ndarray] = field(default_factory=list)  # shows only within the cuts
    glints: list[np.ndarray] = field(default_factory=list)
    ties: list[np.ndarray] = field(default_factory=list)


def stroke(mesh: Mesh, points: np.ndarray | list[np.ndarray], *widths: float) -> np.ndarray:
    """A line through the points whose width passes through `widths`, counted in finest lines."""
    profile = np.interp(np.linspace(0, 1, 32), np.linspace(0, 1, len(widths)), widths)
    return ribbon(curve(points, 32), profile * LINE * mesh.unit / 2)


def _lens(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.vstack([top, bottom[::-1]])


def _swell(power: float = 0.7) -> np.ndarray:
    return np.sin(np.linspace(0, np.pi, 32)).clip(0)[:, None] ** power


def eye(mesh: Mesh, side: Side) -> Feature:
    """Drawn a little larger than life, since the lids' lines would crowd it."""
    unit, down, out = mesh.unit, mesh.down, mesh.outwards(side)
    upper, lower = mesh.line(side.upper_lid), mesh.line(side.lower_lid)
    centre = (upper + lower).mean(0) / 2
    upper, lower = (centre + (lid - centre) * 1.1 for lid in (upper, lower))
    opening = length(upper[16] - lower[16]) / unit
    flick = upper[-1] + (0.1 * out - 0.015 * down) * unit * min(mesh.eye_width(side) / 0.42 / unit, 1)
    ties = [
        stroke(
            mesh, [upper[-9] - down * LINE * unit / 2, upper[-1] - down * 0.01 * unit, flick], 1.6, 1.8, 0.2
        )
    ]
    # The eye hangs from the nose's line, or from its brow by the shadow of the socket.
    if side is mesh.far_side:
        ties.append(stroke(mesh, [upper[0], _nose_line(mesh)[2]], 1.4, 1, 1.1))
    else:
        head = _brow_line(mesh, side)[0]
        bend = 0.4 * head + 0.6 * upper[0] - 0.05 * unit * out
        ties.append(
            stroke(
                mesh,
                [head + 0.04 * unit * out, head - 0.01 * unit * out + 0.03 * unit * down, bend, upper[0]],
                1.5,
                1,
                1,
                1.2,
            )
        )
    if opening < 0.075:
        return Feature([stroke(mesh, lower[::6], 0.6, 1.6, 1.9, 1.4)], ties=ties)
    widening = max(0.145 - opening, 0) * unit * _swell() * down
    upper, lower = upper - 0.55 * widening, lower + 0.45 * widening
    white = _lens(upper, lower)
    line, corners = LINE * unit, np.linspace(-1, 1, 32)[:, None] ** 3 * out * LINE * unit * 1.4
    rim = _lens(
        upper - down * line * 1.7 * _swell(0.35) + corners, lower + down * line * _swell(0.3) + corners
    )
    iris = centre + (mesh[side.iris] - centre) * 1.1
    radius = 0.108 * unit
    wide = min(radius, 0.28 * mesh.eye_width(side))
    angle = np.arctan2(mesh.across[1], mesh.across[0])
    middle = iris + down * (((upper[16] + lower[16]) / 2 - iris) @ down)
    pupil = ellipse(
        (iris + middle) / 2 - 0.012 * unit * down, wide, max(radius, 0.62 * opening * unit), angle
    )
    glint = ellipse(middle + mesh.rightwards * wide * 0.22 - down * 0.025 * unit, 0.027 * unit, 0.027 * unit)
    return Feature([rim], [white], [pupil], [glint] if wide > 0.08 * unit else [], ties)


def _brow_line(mesh: Mesh, side: Side) -> np.ndarray:
    return 0.38 * mesh[side.brow_top] + 0.62 * mesh[side.brow_bottom]


def brow(mesh: Mesh, side: Side, weight: float) -> Feature:
    """`weight` runs from 0 for a faint brow to 1 for a heavy one. Its tail runs on to the temple."""
    spine, width = _brow_line(mesh, side), 1.7 + 1.3 * weight
    temple = mesh[side.temple] + (0.05 * mesh.outwards(side) + 0.13 * mesh.down) * mesh.unit
    near = 0 < (temple - spine[-1]) @ mesh.outwards(side) < 0.5 * mesh.unit
    tail = [stroke(mesh, [*spine[-2:], temple], 1.2, 1, 1, 1.2)] if near else []
    return Feature(
        [stroke(mesh, spine, 0.6 * width, width, width, 0.95 * width, 0.7 * width, 0.9)], ties=tail
    )


def brow_weight(mesh: Mesh, light: np.ndarray) -> float:
    """`light` is log brightness, whose differences are the same on every skin."""
    contrasts = []
    for side in mesh.seen:
        spine = curve((mesh[side.brow_top] + mesh[side.brow_bottom]) / 2)[3:22]
        contrasts.append(
            np.mean(sampled(light, spine - 0.16 * mesh.unit * mesh.down) - sampled(light, spine))
        )
    return float(np.clip((np.mean(contrasts) - 0.2) / 0.9, 0, 1))


def _nose_wing(mesh: Mesh, side: Side) -> np.ndarray:
    points = mesh[side.nose_wing]
    points[-1] -= 0.03 * mesh.unit * mesh.down
    return points - 0.13 * np.outer((points - mesh[NOSE_BASE]) @ mesh.across, mesh.across)


def _nose_line(mesh: Mesh) -> np.ndarray:
    """From the far brow down the nose's flank, or down its ridge as the face turns away."""
    side, turned = mesh.far_side, np.clip((abs(mesh.turn) - 0.2) / 0.35, 0, 1)
    flank = np.vstack([mesh[side.nose_side], _nose_wing(mesh, side)[0]])
    ridge = np.vstack([mesh[[168, 6, 195, 5]], mesh[NOSE_TIP] + mesh.outwards(side) * 0.05 * mesh.unit])
    head = _brow_line(mesh, side)[:2]
    return np.vstack([head.mean(0), head[0], ((1 - turned) * flank + turned * ridge)[[1, 2, 4]]])


def nose(mesh: Mesh) -> Feature:
    """One line flows from a brow down the nose, round its wings and on to the lips."""
    unit, down, line = mesh.unit, mesh.down, _nose_line(mesh)
    end, base = line[-1], mesh[NOSE_BASE] - 0.015 * unit * down
    paper = [stroke(mesh, line, 1.4, 1.3, 1, 1, 1.1)]
    for side in SIDES:
        wing = _nose_wing(mesh, side)
        if side is not mesh.far_side:
            paper.append(stroke(mesh, [wing[:2].mean(0), *wing[1:], base], 0.4, 1.1, 1.1, 1.8, 1.2))
        elif abs(mesh.turn) < 0.375:
            paper.append(stroke(mesh, [end, *wing[1:], base], 1.1, 1.1, 1.1, 1.8, 1.2))
        else:
            paper.append(
                stroke(mesh, [end, (end + base) / 2 + 0.04 * unit * mesh.outwards(side), base], 1, 1.3)
            )
    paper += [ellipse(joint, 0.55 * LINE * unit, 0.55 * LINE * unit) for joint in (end, base)]
    return Feature(paper, ties=[stroke(mesh, [base, mesh[LIP_TOP] + 0.05 * unit * down], 1.2, 1, 1.3)])


def lips(mesh: Mesh) -> Feature:
    unit, down = mesh.unit, mesh.down
    top, bottom = mesh.line(UPPER_LIP), mesh.line(LOWER_LIP)
    above, below = mesh.line(ABOVE_TEETH), mesh.line(BELOW_TEETH)
    top, bottom = top + 0.1 * (above - top), bottom + 0.17 * (below - bottom)
    gape = length(above[16] - below[16]) / unit
    parting = max(0.05 - gape, 0) * unit * _swell(0.5) * down
    above, below = above - 0.3 * parting, below + 0.7 * parting
    least = 1.3 * LINE * unit * _swell(0.3)
    top = top - down * np.maximum(least - ((above - top) @ down)[:, None], 0)
    bottom = bottom + down * np.maximum(1.15 * least - ((bottom - below) @ down)[:, None], 0)
    corners = [
        stroke(
            mesh, [above[near], above[end], top[end] + way * 0.045 * unit - down * 0.012 * unit], 2.8, 2, 0.5
        )
        for near, end, way in ((4, 0, -mesh.across), (-5, -1, mesh.across))
    ]
    # The upper teeth are cut out, and the dark of a wide mouth stays paper.
    teeth = above + (below - above) * min(1, 0.17 / (gape + 1e-6))
    cuts = [_lens(above[2:-2], teeth[2:-2])]
    if gape > 0.3:
        cuts.append(_lens(below[4:-4], (below - down * 0.07 * unit * _swell(3))[4:-4]))
    return Feature([_lens(top, bottom), *corners], cuts)


def smile_lines(mesh: Mesh, light: np.ndarray) -> Feature:
    """Drawn where the photo shows a fold on every side that is seen."""
    folds, strengths = [], []
    for side in mesh.seen if abs(mesh.turn) < 0.35 else [SIDES[int(mesh.turn < 0)]]:
        line = mesh.line(side.smile_line)
        step = normals(line)[6:] * mesh.unit
        profile = np.array([sampled(light, line[6:] + step * k).mean() for k in np.arange(-0.14, 0.15, 0.02)])
        strengths.append(((profile[:-6] + profile[6:]) / 2 - profile[3:-3]).max())
        folds.append(stroke(mesh, [_nose_wing(mesh, side)[1], *mesh[side.smile_line[1:]]], 1, 1, 1.1, 0.2))
    return Feature(folds if min(strengths) > 0.085 else [])
