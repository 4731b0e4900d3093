"""A face with large eyes, from the front round to a profile."""

import numpy as np
from numpy.typing import ArrayLike

from danqing.curves import ellipse
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Pose
from danqing.train.manga.shapes import SPAN, Piece, arc, band


def on_face(points: ArrayLike, pose: Pose) -> np.ndarray:
    """Slid round the head as it turns."""
    slid = np.array(points, float)
    slid[:, 0] = np.sin((np.arcsin(slid[:, 0].clip(-1, 1)) + 0.8 * pose.yaw).clip(-np.pi / 2, np.pi / 2))
    return slid


def _eye(who: Character, pose: Pose, side: int) -> list[Piece]:
    rng = who.habits("eyes")
    wide = 0.15 + 0.11 * who.eye_size
    high = (0.04 + 0.2 * who.eye_size**1.5) * pose.lids * rng.uniform(0.7, 1.1)
    slant, level, hooded = rng.uniform(-0.07, 0.04), rng.uniform(0.2, 0.36), rng.uniform(0.6, 1)
    iris, lash, frown = rng.uniform(0.45, 0.7) * wide, rng.uniform(0.01, 0.055), rng.normal(0, 0.04)

    def placed(points: np.ndarray) -> np.ndarray:
        x, y = points.T
        return on_face(np.stack([side * (0.45 + x), level + y + slant * x / wide], 1), pose)

    swell, above = np.sin(SPAN * 3.1), -0.2 - 0.25 * who.eye_size
    brow = placed(arc((-wide, above + frown), (0, above - 0.07), (wide, above - frown)))
    brow = band(brow, rng.uniform(0.008, 0.035) * swell)
    if not pose.lids:
        shut = placed(arc((-wide, 0.03), (0, 0.03 + 0.11 * np.sign(pose.gaze)), (wide, 0.03)))
        return [Piece(shut[:1], Role.SKIN, [], blacks=[band(shut, 0.03 * swell), brow])]
    upper = arc(
        (-wide, 0), (-0.55 * wide, -0.85 * high * hooded), (0.45 * wide, -high * hooded), (wide, -0.15 * high)
    )
    lower = arc((wide, -0.15 * high), (0.6 * wide, 0.8 * high), (-0.5 * wide, 0.85 * high), (-wide, 0))
    centre, tall = np.array([side * pose.gaze * 0.25 * wide, 0]), max(iris, rng.uniform(0.8, 1.1) * high)

    def disc(middle: np.ndarray, across: float, down: float) -> np.ndarray:
        x, y = ellipse(middle, across, down).T
        return placed(np.stack([x, y.clip(np.interp(x, *upper.T), np.interp(x, *lower[::-1].T))], 1))

    lashes = [band(placed(upper), 0.01 + lash * who.eye_size * np.sin(SPAN**1.5 * 3)), brow]
    for at in (21, 18, 15)[: rng.integers(4)]:
        lashes.append(placed(np.array([upper[at - 2], upper[at] + (0.08, -0.08), upper[at + 1]])))
    rim = [placed(lower[slice(*rng.choice([(5, 17), (0, 24), (0, 14)]))])]
    rim += [placed(upper[3:18] - (0, 0.07))] * rng.integers(2)
    pupil = disc(centre, *rng.uniform(0.3, 0.55) * np.array([iris, tall]))
    filling = rng.choice(4, p=(0.4, 0.3, 0.2, 0.1))  # a pupil; its outline; a dark upper half; nothing
    blacks = [[pupil], [], [pupil, disc(centre - (0, 0.6 * tall), 0.85 * iris, 0.5 * tall)], []][filling]
    glint = disc(centre - (side * 0.4 * iris, 0.35 * high), 0.3 * iris, 0.33 * iris)
    return [
        Piece(placed(np.vstack([upper, lower])), Role.WHITE, rim),
        Piece(disc(centre, iris, tall), Role.IRIS, creases=[pupil] * int(filling == 1), blacks=blacks),
        Piece(glint, Role.WHITE, [] if blacks else None, blacks=lashes),
    ]


def _jaw(who: Character, pose: Pose) -> np.ndarray:
    chin, way = who.chin, np.sign(pose.yaw)
    if pose.in_profile:
        brow = arc((0.85, -0.6), (0.99, -0.1), (0.95, 0.3), (1.13, 0.54 * chin))
        lips = arc(
            (1.13, 0.54 * chin),
            (1.0, 0.63 * chin),
            (0.92, 0.82 * chin),
            (0.78, chin),
            (0.3, 0.9 * chin),
            (-0.3, 0.5),
        )
        return np.vstack([brow, lips, (-0.9, 0)]) * (way, 1)
    cheek = who.habits("jaw").uniform(0, 0.12)
    half = np.array(
        [
            (0.97, -0.5),
            (0.96, 0.2),
            (0.74 + cheek, 0.66 * chin),
            (0.34 + cheek, 0.92 * chin),
            (0, chin + 0.03),
        ]
    )
    jaw = np.vstack([arc(*half), arc(*half[::-1] * (-1, 1))])
    jaw[:, 0] += 0.55 * pose.yaw * (jaw[:, 1].clip(0) / chin) ** 2
    return jaw


def ears(pose: Pose) -> list[Piece]:
    pieces = []
    for side in (-1, 1):
        if side * pose.yaw < 0.25:
            x = side * np.cos(pose.yaw) * 1.03
            whorl = arc((x, 0.22), (x + side * 0.07, 0.3), (x, 0.48), count=8)
            pieces.append(Piece(ellipse((x, 0.36), 0.16, 0.24), Role.SKIN, creases=[whorl]))
    return pieces


def face(who: Character, pose: Pose) -> list[Piece]:
    rng, lips = who.habits("face"), 0.72 * who.chin + 0.06
    wide, curl, long = rng.uniform(0.1, 0.28), rng.uniform(-0.02, 0.07), rng.uniform(0.08, 0.3)
    smile = on_face(arc((-wide, lips - curl), (0, lips + 0.02), (wide, lips - curl)), pose) * (0.85, 1)
    nose = arc((0, lips - 0.2 - long), (0.2 * pose.yaw + 0.03, lips - 0.25), (-0.03, lips - 0.19), count=10)
    marks = [smile] if pose.in_profile else [smile, on_face(nose, pose)]
    if rng.random() < 0.25:  # a blush
        marks += [
            on_face([(x + 0.03, 0.6), (x - 0.02, 0.7)], pose) * (0.9, 1)
            for x in (-0.65, -0.57, -0.49, 0.49, 0.57)
        ]
    pieces = [Piece(np.vstack([_jaw(who, pose), (0, -1)]), Role.SKIN, creases=marks)]
    if pose.mouth:
        drop = np.outer(np.sin(SPAN * 3.14) ** 0.6, (0, 0.17 * pose.mouth))
        tongue = [(smile + drop * 0.4)[3:-3]] * rng.integers(2)
        pieces.append(Piece(np.vstack([smile, (smile + drop)[::-1]]), Role.MOUTH, creases=tongue))
    for side in (-1, 1):
        if not (pose.in_profile and side * pose.yaw > 0):
            pieces += _eye(who, pose, side)
    if rng.random() < 0.08 and not pose.in_profile:
        rims = [on_face(ellipse((x, 0.3), 0.37, 0.28), pose) for x in (-0.45, 0.45)]
        pieces.append(Piece(rims[0][:1], Role.SKIN, rims))
    return pieces
