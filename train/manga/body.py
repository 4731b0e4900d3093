"""A clothed body, drawn with the neck's foot as its origin."""

import numpy as np
from numpy.random import Generator

from danqing.curves import ellipse
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Pose
from danqing.train.manga.limbs import arm, legs, skirt
from danqing.train.manga.shapes import Piece, arc, band, bow_at, folds, mirrored, moved, scalloped

NECKLINES = {"sailor": (0.36, 0.95), "scoop": (0.58, 0.85), "round": (0.42, 0.4)}  # half-width and depth


def _pair(points: list[tuple[float, float]], role: Role) -> list[Piece]:
    return [Piece(np.array(points) * (side, 1), role) for side in (-1, 1)]


def _collar(who: Character) -> list[Piece]:
    rng = who.habits("collar")
    blade = np.array([(0, 0.3), (0.13, 0.42), (0.07, 0.6), (0.2, 1.7), (0, 1.95), (-0.2, 1.7), (-0.07, 0.6)])
    tie = [[Piece(blade, Role.ACCENT)], bow_at(np.array([0, 0.5]), 0.45, 0), []][rng.integers(3)]
    wings = _pair([(0.33, -0.15), (0, 0.35), (0.35, 0.62), (0.55, 0.05)], Role.TRIM)
    if who.collar == "sailor":
        return _pair([(0.33, -0.1), (0, 0.95), (0.95, 0.45), (1.0, 0.15)], Role.TRIM) + bow_at(
            np.array([0, 1.0]), 0.55, 0
        )
    if who.collar in ("jacket", "vest"):
        foot = [(0.35, 2.6), (-0.35, 2.6)] if rng.random() < 0.5 else [(0, 2.0)]
        shirt = Piece(
            np.array([(-0.45, 0), (0, 0.35), (0.45, 0), (0.33, 1.2), *foot, (-0.33, 1.2)]), Role.TRIM
        )
        lapels = _pair([(0.45, 0), (0.25, 1.7), (0.72, 0.85), (0.55, 0.7), (0.7, 0.5)], Role.TOP)
        return [shirt, *lapels * (who.collar == "jacket"), *wings, *tie]
    if who.collar == "scarf":
        end, wrap = arc((0.3, 0.2), (0.45, 1), (0.4, 1.9)), arc((-0.6, -0.1), (0, 0.2), (0.6, -0.1))
        return [
            Piece(band(end, 0.24), Role.ACCENT),
            Piece(band(wrap, 0.27), Role.ACCENT, creases=[wrap[3:18]]),
        ]
    if who.collar == "hoodie":
        cords = [np.array([(x, 0.5), (x * 1.2, 1.4)]) for x in (-0.2, 0.2)]
        roll = band(arc((-0.55, -0.25), (-0.5, 0.15), (0, 0.42), (0.5, 0.15), (0.55, -0.25)), 0.2)
        return [Piece(roll, Role.TOP, [roll, *cords])]
    if who.collar == "round":
        return [Piece(band(arc((-0.42, 0), (0, 0.42), (0.42, 0)), 0.07), Role.TRIM)] * rng.integers(2)
    return [*wings, *tie] * (who.collar == "shirt")


def _neck(who: Character) -> Piece:
    wide, deep = NECKLINES.get(who.collar, (0.34, 0.4))
    throat = np.vstack(
        [(0.36, -1.1 / who.build), arc((0.3, -0.6), (0.29, -0.3), (wide, 0.25 * wide - 0.07), count=10)]
    )
    line = arc(
        throat[-1], (0.6 * wide, (0.45 if who.collar == "sailor" else 0.8) * deep), (0, deep), count=10
    )
    bones = [arc((side * 0.1, 0.32), (side * 0.25, 0.24), (side * 0.5, 0.22), count=6) for side in (-1, 1)]
    return Piece(mirrored(np.vstack([throat, line])), Role.SKIN, creases=bones * (deep > 0.5))


def _trunk(rng: Generator, who: Character) -> list[Piece]:
    habits = who.habits("trunk")
    waist, low = habits.uniform(0.66, 0.92), 2.4 if who.lower == "dress" else habits.uniform(2.3, 3.3)
    waist = 0.7 if who.lower == "dress" else waist
    flank = arc((0.95, 0.3), (0.93, 1.1), (waist, 0.65 * low + 0.4), (max(waist, 0.45 * low - 0.4), low))
    side = np.vstack([arc((0.3, -0.08), (0.6, 0.1), (0.95, 0.24), count=8), flank])
    outline = np.vstack([side, arc(side[-1], (0, low + 0.12), side[-1] * (-1, 1)), side[::-1] * (-1, 1)])
    marks = folds(rng, np.linspace((0, 1), (0, low), 9), 0.7, int(habits.integers(9)))
    if habits.random() < 0.35:
        marks += [arc((x * 0.15, 1.45), (x * 0.5, 1.6), (x * 0.85, 1.35), count=10) for x in (-1, 1)]
    pattern = habits.choice(5, p=(0.55, 0.25, 0.07, 0.07, 0.06))  # plain, buttons, stripes, a print, dots
    if pattern == 1:
        marks += [np.array([(0.1, 0.4), (0.1, low)]), *(ellipse((0, y), 0.05, 0.05) for y in (1, 1.5, 2))]
    elif pattern == 2:
        marks += [arc((-1, y), (0, y + 0.1), (1, y), count=8) for y in np.arange(0.7, low, 0.3)]
    elif pattern == 3:
        marks.append(scalloped(habits, (0, 1.4), 0.28, 0.28, 5))
    elif pattern == 4:
        marks += list(habits.uniform((-1, 0), (1, low), (30, 1, 2)) + ellipse((0, 0), 0.04, 0.04)[::3])
    seamless = who.lower == "dress"
    pieces = [Piece(outline, Role.TOP, [side, side * (-1, 1)] if seamless else None, marks)]
    if habits.random() < 0.3:
        belt = arc(side[-1], (0, low + 0.1), side[-1] * (-1, 1))
        pieces += [Piece(band(belt, 0.13), Role.ACCENT), Piece(band(belt[9:15], 0.17), Role.ACCENT)]
    return pieces


def _cape(rng: Generator, pose: Pose) -> Piece:
    outline = mirrored(arc((0.4, -0.1), (1.3, 0.4), (1.8, 2.5), (2.2, 5), (1.2, 5.2), (0, 5.1)))
    outline[:, 0] += pose.wind * outline[:, 1]
    return Piece(
        outline,
        Role.BOTTOM,
        creases=[np.linspace((0.5 * x, 1), (x + 5 * pose.wind, 5.2), 8) for x in rng.uniform(-2, 2, 6)],
    )


def body(rng: Generator, who: Character, pose: Pose) -> tuple[list[Piece], list[Piece]]:
    """What goes behind the head, and the forearms that are raised before it."""
    if who.lower == "trousers":
        seat = mirrored(arc((0.7, 2.2), (0.88, 2.7), (0.95, 3.2), (0, 3.65)))
        pockets = [arc((x * 0.45, 2.6), (x * 0.6, 2.95), (x * 0.9, 3.05), count=8) for x in (-1, 1)]
        lower = [
            Piece(seat, Role.BOTTOM, [seat[:15], seat[-15:]], [np.array([(0, 2.5), (0, 3.6)]), *pockets])
        ]
    else:
        lower = skirt(rng, who, pose, Role.TOP if who.lower == "dress" else Role.BOTTOM)
    chest = moved([_neck(who), *_collar(who)], angle=-0.2 * pose.yaw, to=(0.08 * pose.yaw, 0))
    far: list[Piece] = [_cape(rng, pose)] * who.cape
    near: list[Piece] = []
    raised: list[Piece] = []
    for side, (shoulder, elbow) in zip((-1, 1), pose.arms, strict=True):
        pieces = arm(rng, who, side, shoulder, elbow)
        if elbow < -2.3:
            near, raised = near + pieces[:-6], raised + pieces[-6:]
        elif side * pose.yaw > 0.3 and elbow > -1:
            far += pieces
        else:
            near += pieces
    return [*far, *legs(rng, who, pose), *lower, *_trunk(rng, who), *chest, *near], raised
