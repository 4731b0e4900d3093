"""Arms and legs, bare or clothed. The origin is the neck's foot."""

import numpy as np
from numpy.random import Generator

from danqing.curves import angle_of, ellipse, heading
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Pose
from danqing.train.manga.shapes import SPAN, Piece, arc, band, folds, moved, rooted

ARM, LEG = np.array([0.27, 0.28, 0.21, 0.22, 0.14]), np.array([0.5, 0.46, 0.3, 0.33, 0.17])


def _jointed(root: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Two straight bones, rounded at the joint."""
    joint = root + first
    return arc(
        root, root + first / 2, joint + (second - first) * 0.04, joint + second / 2, joint + second, count=25
    )


def _tube(spine: np.ndarray, widths: np.ndarray, role: Role, start: float, stop: float) -> list[Piece]:
    """In a piece for each bone, so that a folded limb hides itself."""
    widths = np.interp(np.linspace(0, 4, len(spine)), range(5), widths)
    first, last = int(start * 24), max(int(start * 24) + 1, round(stop * 24))
    outline = band(spine[first : last + 1], widths[first : last + 1])
    if not first < 11 < 14 < last:
        return [Piece(outline, role) if start else rooted(outline, role)]
    cut, half = 12 - first, len(outline) // 2
    sides = [outline[: cut + 1], outline[-cut - 1 :]]
    upper = Piece(
        np.vstack([outline[: cut + 2], outline[-cut - 2 :]]), role, sides + [outline[[0, -1]]] * bool(start)
    )
    return [upper, rooted(outline[cut : 2 * half - cut], role)]


def _hand(rng: Generator) -> list[Piece]:
    """Pointing along x from the wrist."""
    spread, curl, long = rng.uniform(0, 0.3), rng.normal(0, 0.35), rng.choice([0.17, 0.4, 0.45])
    palm = band(arc((-0.05, 0), (0.42, 0), count=5), np.array([0.14, 0.16, 0.21, 0.22, 0.2]))
    pieces, taper = [Piece(palm, Role.SKIN, [palm[:5], palm[5:]])], np.array([1, 1, 0.95, 0.9, 0.8, 0.35])
    digits = [((0.38, 0.1 * at), at * spread, long * (1 - 0.1 * abs(at))) for at in (-1.5, -0.5, 0.5, 1.5)]
    for root, angle, length in (*digits, ((0.14, -0.12), -rng.uniform(0.5, 1.1), 0.34)):
        knuckle = root + length * 0.55 * heading(angle)
        spine = arc(root, knuckle, knuckle + length * 0.45 * heading(angle + curl), count=6)
        pieces.append(rooted(band(spine, 0.058 * taper), Role.SKIN))
    return pieces


def arm(rng: Generator, who: Character, side: int, shoulder: float, elbow: float) -> list[Piece]:
    habits = who.habits("sleeves")
    first, second = (heading(np.pi / 2 - side * angle) for angle in (shoulder, shoulder + elbow))
    spine = _jointed(np.array([side * 0.92, 0.5]), 1.75 * first, rng.uniform(1.2, 1.6) * second)
    cuts = np.array([(3, 6, 9, 6, 8), (6, 12, 18, 20, 26), (7, 24, 10, 14, 6), (3, 3, 3, 3, 3)]) / 100
    loose = ARM + cuts[habits.choice(4, p=(0.45, 0.2, 0.2, 0.15))]
    size = loose[0] if who.sleeve else ARM[0]
    cap = heading(angle_of(first) + np.linspace(np.pi / 2, 1.5 * np.pi, 12)) * size + spine[0]
    role = Role.TOP if who.sleeve else Role.SKIN
    pieces = [Piece(ellipse(spine[0], size, size), role, [cap[4:] if side > 0 else cap[:8]])]
    if who.sleeve < 0.9:
        pieces += _tube(spine, ARM, Role.SKIN, 0, 1)
    hand = moved(
        _hand(rng),
        (1, side * int(rng.choice([-1, 1]))),
        angle_of(second) + rng.normal(0, 0.2),
        spine[-1] - 0.1 * second,
    )
    if who.sleeve:
        sleeve = _tube(spine, loose, Role.TOP, 0, who.sleeve)
        for piece in sleeve:
            piece.creases = folds(rng, spine[6:16], 0.2, int(habits.integers(5)))
        if habits.random() < 0.4:
            sleeve += _tube(spine, loose + 0.02, Role.TRIM, who.sleeve - 0.06, who.sleeve)
        pieces += sleeve
    return pieces + hand


def _foot(ankle: np.ndarray, shin: np.ndarray, way: float, role: Role) -> list[Piece]:
    outline = arc(
        (-0.19, -0.1), (-0.24, 0.3), (-0.1, 0.52), (0.45, 0.62), (0.8, 0.52), (0.5, 0.25), (0.19, -0.1)
    )
    bare = role == Role.SKIN
    marks = (
        [np.array([(x, 0.42), (x + 0.1, 0.6)]) for x in (0.35, 0.47, 0.59)]
        if bare
        else [outline[5:17] - (0, 0.1)]
    )
    foot = Piece(outline, role, [outline] if bare else None, marks)
    return moved([foot], (way, 1), angle_of(shin) - np.pi / 2, ankle)


def legs(rng: Generator, who: Character, pose: Pose) -> list[Piece]:
    pieces = []
    for side, angles in zip((-1, 1), pose.legs, strict=True):
        habits, (thigh, shin) = who.habits("legs"), heading(np.pi / 2 - angles)
        spine = _jointed(np.array([side * 0.42, 3.0]), 2.7 * thigh, 2.7 * shin)
        pieces += _tube(spine, LEG, Role.SKIN, 0, 1)
        pieces[-1].creases = [spine[13] + arc((-0.1, -0.15), (-0.08, 0), (0.05, 0.1), count=6)]
        sock, shod, top = habits.random() < 0.4, habits.random() < 0.87, habits.uniform(0.35, 0.92)
        pieces += _tube(spine, LEG + 0.01, Role.TRIM, top, 1) * (sock and shod)
        way = side if abs(pose.legs[:, 0].sum()) < 0.15 else np.sign(pose.legs[:, 0].sum())
        pieces += _foot(spine[-1], shin, way, Role.ACCENT if shod else Role.SKIN)
        if shod and habits.random() < 0.3:
            pieces += _tube(spine, LEG + 0.05, Role.ACCENT, habits.uniform(0.58, 0.85), 1)
        if who.lower == "trousers":
            cloth = _tube(
                spine,
                LEG + habits.uniform(0.2, 1) * np.array([0.05, 0.1, 0.2, 0.16, 0.28]),
                Role.BOTTOM,
                0,
                who.hem,
            )
            for piece in cloth:
                piece.creases = folds(rng, spine, 0.25, 4)
            pieces += cloth
    return pieces


def skirt(rng: Generator, who: Character, pose: Pose, role: Role) -> list[Piece]:
    """It hangs from the waist to wherever the legs are."""
    habits = who.habits("skirt")
    ways = heading(np.pi / 2 - pose.legs)
    reach = ways[:, 0] * 2.7 * min(1, 2 * who.hem) + ways[:, 1] * 2.7 * max(0, 2 * who.hem - 1) * 0.8
    ends = reach + np.array([(-0.42, 3), (0.42, 3)])
    flare = 0.55 + habits.uniform(0.1, 1.3) * who.hem**0.5
    left, right = min(ends[:, 0].min() - flare, -1), max(ends[:, 0].max() + flare * 0.9, 1)
    low = max(ends[:, 1].max(), 3.8)
    hem = arc(
        (left + pose.wind, low - 0.25), ((left + right) / 2, low + 0.1), (right + pose.wind, low - 0.25)
    )
    pleated = habits.random() < 0.4
    hem[:, 1] += (
        0.12 * (np.arange(len(hem)) // 2 % 2) if pleated else 0.08 * np.sin(SPAN * habits.uniform(8, 28))
    )
    tops = np.stack([1.3 * SPAN - 0.65, 2.5 + rng.random(len(SPAN)) * (0.3 if pleated else 1.5)], 1)
    creases = list(np.linspace(tops, hem, 8, axis=1)[2 : -1 : 2 if pleated else 5])
    hips = [
        arc((side * 0.7, 2.25), (side * 0.95 + 0.3 * (end[0] - side), 3), end)
        for side, end in ((-1, hem[0]), (1, hem[-1]))
    ]
    outline = np.vstack([hips[0], hem, hips[1][::-1]])
    pieces = [Piece(outline, role, [outline], creases)]
    return pieces + [Piece(band(hem, 0.12), Role.TRIM)] * (habits.random() < 0.2)
