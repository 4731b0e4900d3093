"""A clothed body, drawn with the neck's foot as its origin."""

import numpy as np
from numpy.random import Generator

from danqing.curves import curve, ellipse, heading, ribbon
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Piece, Pose
from danqing.train.manga.head import SPAN, bow_at


def _mirrored(half: list[tuple[float, float]]) -> np.ndarray:
    side = curve(half)
    return np.vstack([side, side[::-1] * (-1, 1)])


def _folds(rng: Generator, spine: np.ndarray, width: float, count: int) -> list[np.ndarray]:
    starts = spine[rng.integers(len(spine), size=count)] + rng.normal(0, 0.6 * width, (count, 2))
    return [curve(start + np.cumsum(rng.normal((0, 0.18), 0.12, (3, 2)), 0), 12) for start in starts]


def _limb(spine: np.ndarray, widths: tuple[float, ...], role: Role, start: float, stop: float) -> Piece:
    part = slice(int(start * 39), int(stop * 39) + 2)
    return Piece(ribbon(spine[part], np.interp(SPAN, np.linspace(0, 1, len(widths)), widths)[part]), role)


def _arm(rng: Generator, who: Character, side: int, shoulder: float, elbow: float) -> list[Piece]:
    first, second = (heading(np.pi / 2 - side * angle) for angle in (shoulder, shoulder + elbow))
    root = np.array([side * 1.0, 0.5])
    spine = curve([root, root + 1.9 * first, root + 1.9 * first + 1.7 * second])
    angle = np.arctan2(*second[::-1])
    fingers = [
        Piece(
            ellipse(spine[-1] + 0.25 * second + 0.3 * heading(angle + turn), 0.26, 0.06, angle + turn),
            Role.SKIN,
        )
        for turn in (-0.45, -0.15, 0.15, 0.45, -side * 1.2)
    ]
    palm = ellipse(spine[-1] + 0.18 * second, 0.3, 0.21, angle)
    sleeve = _limb(spine, (0.34, 0.36, 0.3), Role.TOP, 0, who.sleeve)
    sleeve.creases, sleeve.edge = _folds(rng, spine[10:28], 0.2, 3), sleeve.outline
    return [
        Piece(ellipse(root, 0.34, 0.34), Role.TOP),
        _limb(spine, (0.3, 0.24, 0.15), Role.SKIN, 0.1, 1),
        *fingers,
        Piece(palm, Role.SKIN, palm[4:24]),
        sleeve,
        _limb(spine, (0.36, 0.38, 0.32), Role.TRIM, who.sleeve - 0.06, who.sleeve),
    ]


def _legs(rng: Generator, who: Character, pose: Pose) -> list[Piece]:
    pieces, sock = [], 0.45 + who.seed % 40 / 100
    for side, angle in zip((-1, 1), pose.stride, strict=True):
        hip = np.array([side * 0.48, 3.0])
        spine = curve(
            [
                hip,
                hip + 3 * heading(np.pi / 2 - side * angle * 0.6),
                hip + 6 * heading(np.pi / 2 - side * angle),
            ]
        )
        widths = (0.52, 0.45, 0.3, 0.32, 0.19)
        pieces += [_limb(spine, widths, Role.SKIN, 0, 1), _limb(spine, widths, Role.TRIM, sock, 1)]
        pieces.append(Piece(ellipse(spine[-1] + (side * 0.1, 0.2), 0.5, 0.3, side * 1.0), Role.ACCENT))
        if not who.skirt:
            pieces.append(_limb(spine, (0.56, 0.46, 0.38), Role.BOTTOM, 0, 0.97))
            pieces[-1].creases = _folds(rng, spine, 0.25, 5)
    if who.skirt:
        across = np.linspace(-1, 1, 11)
        hem = np.stack(
            [across * (1.2 + 0.2 * who.skirt) + 2 * pose.wind, 2.9 + who.skirt - 0.35 * across**2], 1
        )
        hem[::2, 1] -= 0.12
        pleats = [
            curve([(0.7 * x, 3.0 + rng.random()), foot], 12) for x, foot in zip(across, hem, strict=True)
        ]
        pieces.append(Piece(np.vstack([(-0.8, 2.6), hem, (0.8, 2.6)]), Role.BOTTOM, creases=pleats[1:-1]))
    return pieces


def _collar(who: Character) -> list[Piece]:
    def pair(points: list[tuple[float, float]], role: Role) -> list[Piece]:
        return [Piece(np.array(points) * (side, 1), role) for side in (-1, 1)]

    tie = Piece(
        np.array([(0, 0.3), (0.13, 0.42), (0.07, 0.6), (0.2, 1.7), (0, 1.95), (-0.2, 1.7), (-0.07, 0.6)]),
        Role.ACCENT,
    )
    wings = pair([(0.33, -0.15), (0, 0.35), (0.35, 0.62), (0.55, 0.05)], Role.TRIM)
    if who.collar == "sailor":
        return pair([(0.33, -0.1), (0, 0.95), (0.95, 0.45), (1.0, 0.15)], Role.TRIM) + bow_at(
            np.array([0, 1.0]), 0.55, 0
        )
    if who.collar == "jacket":
        shirt = Piece(
            np.array([(-0.45, 0), (0, 0.35), (0.45, 0), (0.3, 1.3), (0, 2.1), (-0.3, 1.3)]), Role.TRIM
        )
        return [
            shirt,
            tie,
            *pair([(0.45, 0), (0, 2.1), (0.72, 0.85), (0.55, 0.7), (0.7, 0.5)], Role.TOP),
            *wings,
        ]
    if who.collar == "scarf":
        end = ribbon(curve([(0.3, 0.2), (0.45, 1), (0.4, 1.9)]), 0.24)
        return [
            Piece(end, Role.ACCENT),
            Piece(ribbon(curve([(-0.6, -0.1), (0, 0.2), (0.6, -0.1)]), 0.27), Role.ACCENT),
        ]
    if who.collar == "round":
        return [Piece(ribbon(curve([(-0.42, 0), (0, 0.42), (0.42, 0)]), 0.09), Role.TRIM)]
    return [tie, *wings]


def body(rng: Generator, who: Character, pose: Pose) -> list[Piece]:
    trunk = _mirrored([(0.3, -0.05), (1.0, 0.22), (1.08, 0.9), (0.82, 2.2), (0.95, 3.05)])
    neckline = 0.95 if who.collar == "sailor" else 0.4
    neck = np.array([(-0.27, -0.9), (-0.33, 0), (0, neckline), (0.33, 0), (0.27, -0.9)])
    arms = [_arm(rng, who, side, *angles) for side, angles in zip((-1, 1), pose.arms, strict=True)]
    return [
        *_legs(rng, who, pose),
        *(arm[0] for arm in arms),
        Piece(trunk, Role.TOP, creases=_folds(rng, np.linspace((0, 1), (0, 2.6), 9), 0.7, 6)),
        Piece(neck, Role.SKIN),
        *(piece for arm in arms for piece in arm[1:]),
        *_collar(who),
    ]
