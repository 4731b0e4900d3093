"""A face with large eyes, and hair in pointed locks."""

import numpy as np
from numpy.random import Generator

from danqing.curves import curve, ellipse, heading, ribbon
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Piece, Pose

SPAN = np.linspace(0, 1, 40)


def _on_face(points: np.ndarray | list[tuple[float, float]], pose: Pose) -> np.ndarray:
    """Slid round the head as it turns."""
    x, y = np.asarray(points, float).T
    return np.stack([x + 0.42 * pose.yaw * (1 - x**2).clip(0), y], 1)


def _eye(who: Character, pose: Pose, side: int) -> list[Piece]:
    wide, high = 0.2 + 0.07 * who.eye_size, 0.24 * who.eye_size**1.5 * pose.lids
    slant = np.random.default_rng(who.seed).uniform(-0.06, 0.04)

    def placed(points: np.ndarray | list[tuple[float, float]]) -> np.ndarray:
        x, y = np.asarray(points, float).T
        return _on_face(np.stack([side * (0.46 + x), 0.33 + y + slant * x / wide], 1), pose)

    upper = curve(
        [(-wide, 0), (-0.5 * wide, -0.85 * high), (0.45 * wide, -0.95 * high), (wide, -0.15 * high)]
    )
    brow = ribbon(placed(curve([(-wide, -0.42), (0, -0.5), (wide, -0.43)])), 0.018 * np.sin(SPAN * 3.1))
    if not pose.lids:
        shut = placed(curve([(-wide, 0.03), (0, -0.08), (wide, 0.03)]))
        return [
            Piece(shut[:1], Role.SKIN, blacks=[ribbon(shut, 0.03 * np.sin(SPAN * 3.1)), brow], outlined=False)
        ]
    lower = curve([(wide, -0.15 * high), (0.6 * wide, 0.8 * high), (-0.5 * wide, 0.85 * high), (-wide, 0)])
    centre = np.array([side * pose.gaze * 0.2 * wide, 0])

    def disc(middle: np.ndarray, across: float, down: float) -> np.ndarray:
        x, y = ellipse(middle, across, down).T
        return placed(np.stack([x, y.clip(np.interp(x, *upper.T), np.interp(x, *lower[::-1].T))], 1))

    lashes = ribbon(placed(upper), 0.012 + 0.04 * who.eye_size * np.sin(SPAN**1.5 * 3))
    glint = disc(centre + np.array([-side * 0.25 * wide, -0.4 * high]), 0.05, 0.055)
    return [
        Piece(placed(np.vstack([upper, lower])), Role.WHITE, edge=placed(lower[8:28])),
        Piece(
            disc(centre, 0.62 * wide, 1.05 * high), Role.IRIS, blacks=[disc(centre, 0.24 * wide, 0.42 * high)]
        ),
        Piece(glint, Role.WHITE, blacks=[lashes, brow]),
    ]


def face(who: Character, pose: Pose) -> list[Piece]:
    half = np.array([(0.97, -0.5), (0.96, 0.2), (0.8, 0.68 * who.chin), (0.38, 0.93 * who.chin)])
    chin = np.array([(0.0, who.chin + 0.03)])
    jaw = np.vstack([curve(np.vstack([half, chin])), curve(np.vstack([chin, half[::-1] * (-1, 1)]))])
    jaw[:, 0] += 0.3 * pose.yaw * (jaw[:, 1].clip(0) / who.chin) ** 2
    lips = 0.72 * who.chin + 0.06
    smile = _on_face(curve([(-0.15, lips - 0.02), (0, lips + 0.02), (0.15, lips - 0.02)]), pose) - (
        0.08 * pose.yaw,
        0,
    )
    nose = _on_face(
        curve([(0.05 * pose.yaw, lips - 0.3), (0.13 * pose.yaw, lips - 0.23), (0, lips - 0.19)]), pose
    )
    ears = [Piece(ellipse((side * 0.98 - 0.1 * pose.yaw, 0.36), 0.15, 0.24), Role.SKIN) for side in (-1, 1)]
    pieces = [*ears, Piece(np.vstack([jaw, (0, -1)]), Role.SKIN, creases=[smile, nose])]
    if pose.mouth:
        drop = np.outer(np.sin(SPAN * np.pi) ** 0.6, (0, 0.2 * pose.mouth))
        pieces.append(Piece(np.vstack([smile, (smile + drop)[::-1]]), Role.MOUTH))
    return pieces + _eye(who, pose, -1) + _eye(who, pose, 1)


def _lock(rng: Generator, path: list[np.ndarray], width: float) -> Piece:
    """Its root is left open, as artists leave it."""
    spine = curve(path)
    widths = width * np.sin(np.pi * (0.12 + 0.88 * SPAN) ** rng.uniform(0.9, 1.6)).clip(0) ** 0.8
    outline = ribbon(spine, widths)
    strands = [ribbon(spine, widths * rng.uniform(-0.6, 0.6))[rng.integers(8, 20) : rng.integers(26, 38)]]
    return Piece(
        outline, Role.HAIR, outline[rng.integers(6, 20) : -rng.integers(6, 20)], strands * rng.integers(2)
    )


def hair(who: Character, pose: Pose) -> tuple[list[Piece], list[Piece]]:
    """What hangs behind the body, and what falls over the face."""
    rng, wind = np.random.default_rng(who.seed), np.array([pose.wind, 0])
    crown = np.array([rng.uniform(-0.35, 0.35) + 0.3 * pose.yaw, -1.12])
    flare, behind = rng.uniform(0.8, 1.35), list[Piece]()
    for side in [-1, 1][: who.tails]:
        root, long = np.array([side * 0.95, -0.75]), rng.uniform(2, 4)
        for spread in rng.uniform(0.2, 1, 4):
            bow = root + np.array([side * (0.45 + 0.5 * spread), 0.7])
            behind.append(
                _lock(rng, [root, bow, root + (side * spread, long * rng.uniform(0.8, 1)) + wind * long], 0.3)
            )
    for x in sorted(np.linspace(-1, 1, 13), key=abs):
        long = who.hair_length * rng.uniform(0.85, 1.1)
        tip = np.array([x * (flare + 0.4 * who.spikiness) + rng.normal(0, 0.1), long + 0.2])
        behind.append(
            _lock(
                rng,
                [np.array([0.6 * x, -0.8]), np.array([1.0 * x, 0.3 * long - 0.3]), tip + wind * long],
                0.3,
            )
        )
    dome = heading(np.linspace(np.pi - 0.15, 2 * np.pi + 0.15, 50)) * (1.14, 1.12) + (0, -0.2)
    front = [Piece(np.vstack([dome, (0.9, -0.3), (0, -0.55), (-0.9, -0.3)]), Role.HAIR, dome)]
    for angle in rng.uniform(np.pi, 2 * np.pi, int(12 * who.spikiness + rng.integers(2))):
        bend = angle + rng.normal(0, 0.3)
        behind.append(
            _lock(rng, [0.5 * heading(angle), 1.2 * heading(angle), 1.75 * heading(bend) + wind], 0.2)
        )
    fringe, sweep, sidelocks = rng.uniform(-0.2, 0.15), rng.normal(0, 0.12), rng.uniform(0.5, 1.8)
    count = rng.integers(6, 12)
    for x in sorted(np.linspace(-1, 1, count), key=abs, reverse=True):
        low = min(sidelocks, who.hair_length + 0.3) if abs(x) == 1 else fringe + rng.normal(0, 0.1)
        bulge, tip = _on_face([(x * 0.95, -0.45), (x * 0.93 + sweep * (abs(x) < 1), low)], pose)
        front.append(_lock(rng, [crown + np.array([0.3 * x, 0.08]), bulge, tip + 0.4 * wind], 1.5 / count))
    for side in [-1, 1][: who.tails or int(rng.random() < 0.25)]:
        front += bow_at(np.array([side * 0.92, -0.8]), 0.42, side * 0.8)
    return behind, front


def bow_at(centre: np.ndarray, size: float, angle: float) -> list[Piece]:
    loops = [
        curve([centre, *(centre + size * heading(way + np.array([-0.5, 0.5])))], closed=True)
        for way in (angle, angle + np.pi)
    ]
    return [Piece(outline, Role.ACCENT) for outline in (*loops, ellipse(centre, 0.2 * size, 0.24 * size))]
