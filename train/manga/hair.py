"""Hair, mostly in pointed locks."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from danqing.curves import ellipse, heading
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Pose
from danqing.train.manga.face import ears, on_face
from danqing.train.manga.shapes import SPAN, Piece, arc, band, bow_at, scalloped


def _lock(rng: Generator, path: list[ArrayLike], width: float, bare: int, blunt: bool = False) -> Piece:
    """About `bare` points of each side, from the root on, are not inked."""
    spine, (swell, across, first, last, left, right) = arc(*path), rng.random(6)
    widths = width * np.sin((3.14 - 0.8 * blunt) * (0.12 + 0.88 * SPAN) ** (0.9 + 0.7 * swell)) ** 0.8
    outline = band(spine, widths)
    strand = (spine + (outline[: len(SPAN)] - spine) * (1.2 * across - 0.6))[
        4 + int(8 * first) : 15 + int(8 * last)
    ]
    edge = outline[int(bare * (0.5 + left)) : -1 - int(bare * (0.5 + right))]
    return Piece(outline, Role.HAIR, [edge], [strand] * (bare < 10))


def _tied(rng: Generator, who: Character, pose: Pose, bare: int) -> list[Piece]:
    """Tails and buns."""
    pieces, long, low = [], rng.uniform(1.5, 4), rng.uniform(-0.9, 0)
    if who.hairdo in ("tails", "ponytail"):
        for side in (-1, 1) if who.hairdo == "tails" else (-np.sign(pose.yaw),):
            root = np.array([side * 0.95, low])
            for spread in rng.uniform(0.2, 1, 4):
                tip = root + np.array([side * spread + pose.wind * long, long * rng.uniform(0.8, 1)])
                pieces.append(
                    _lock(
                        rng,
                        [root, root + np.array([side * (0.45 + 0.5 * spread), 0.2 * long]), tip],
                        0.3,
                        bare,
                    )
                )
            pieces += bow_at(root * 1.12, rng.uniform(0.2, 0.5), side * 0.8)
    if who.hairdo == "buns":
        for x, y in [(-0.95, -1.05), (0.95, -1.05)] if rng.random() < 0.6 else [(-0.7 * pose.yaw, -1.4)]:
            coils = [ellipse((x, y), 0.4, short, x)[:14] for short in (0.1, 0.28)]
            pieces.append(Piece(scalloped(rng, (x, y), 0.42, 0.4, 9), Role.HAIR, creases=coils))
    return pieces


def _braids(rng: Generator, pose: Pose) -> list[Piece]:
    pieces, long = [], rng.uniform(2.2, 3.6)
    for side in (-1, 1):
        spine = arc((side * 0.95, 0.6), (side * 0.9, 0.5 * long), (side * 0.8 + pose.wind, long), count=10)
        pieces.append(_lock(rng, [spine[-1], spine[-1] + (0, 0.3), spine[-1] + (0.1, 0.7)], 0.18, 1))
        for number, knot in enumerate(spine[::-1]):
            way = (-1) ** number
            pieces.append(
                Piece(
                    ellipse(np.add(knot, (0.08 * way, 0)), 0.26, 0.14, -way),
                    Role.HAIR if number else Role.ACCENT,
                )
            )
    return pieces


def _close_cut(rng: Generator, who: Character, pose: Pose) -> tuple[list[Piece], list[Piece]]:
    """Curls or a crop, with the forehead bare."""
    curly = who.hairdo == "curls"
    size = rng.uniform(1.1, 1.55) if curly else 1.04
    centre = np.array([-0.2 * pose.yaw, -0.25])
    mass = scalloped(rng, centre, size, size * 0.98, int(rng.integers(16, 30)) if curly else 40)
    line = arc(
        (1, 0.15), (0.85, -0.3), (0.5, -0.6), (0, -0.62), (-0.5, -0.6), (-0.85, -0.3), (-1, 0.15), count=40
    )
    line = on_face(line + rng.normal(0, 0.025 if curly else 0.008, line.shape), pose)
    spots = rng.uniform(-size, size, (int(rng.choice([0, 40, 70])), 1, 2)) + centre
    curls = list(
        spots + heading(rng.uniform(0, 7, (len(spots), 1)) + np.linspace(0, 4.5 if curly else 1.5, 8)) * 0.08
    )
    rim = mass[len(mass) // 2 :]
    cap = Piece(np.vstack([rim, line]), Role.HAIR, [rim, line], curls)
    return [Piece(mass, Role.HAIR, creases=curls)], [cap, *ears(pose)]


def _fringe(rng: Generator, who: Character, pose: Pose, bare: int) -> list[Piece]:
    parting, low, sweep = rng.uniform(-0.4, 0.4), rng.uniform(-0.25, 0.2), rng.normal(0, 0.15)
    pieces, count, sidelocks = [], rng.integers(6, 13), min(rng.uniform(0.3, 2.2), who.hair_length + 0.5)
    for x in sorted(np.linspace(-1, 1, count).tolist(), key=abs, reverse=True):
        root, side = (parting + 0.3 * x, -1.05), np.sign(x - parting)
        if abs(x) == 1:
            path = [root, (x * 0.97, -0.3), (x * 0.95, sidelocks)]
        elif who.fringe == "parted":
            path = [
                (parting, -0.85 - 0.2 * abs(x)),
                (0.5 * parting + side * (0.4 + 0.3 * abs(x)), -0.45),
                (side * 0.97, rng.uniform(0, 0.5)),
            ]
        else:
            ragged = rng.normal(0, 0.13 if who.fringe == "pointed" else 0.01)
            path = [root, (x * 0.95, -0.5), (x * 0.93 + sweep + ragged / 2, low + ragged)]
        slid = on_face(path, pose)
        slid[0, 0] *= 0.5
        slid[2, 0] += 0.3 * pose.wind

        lock = _lock(rng, list(slid), 1.5 / count, bare, who.fringe == "blunt" and abs(x) < 1)
        if not (pose.in_profile and x * pose.yaw > 0.6):
            pieces.append(lock)
    return pieces


def hair(who: Character, pose: Pose) -> tuple[list[Piece], list[Piece]]:
    """What hangs behind the body, and what falls over the face."""
    rng = who.habits("hair")
    if who.hairdo in ("curls", "cropped"):
        return _close_cut(rng, who, pose)
    bare, flare, wave = int(rng.integers(5, 14)), rng.uniform(0.8, 1.4), rng.choice([0, 0.18])
    behind, back = _tied(rng, who, pose, bare), -0.25 * pose.yaw
    for x in sorted(np.linspace(-1, 1, 11).tolist(), key=abs, reverse=bool(rng.integers(2))):
        long = who.hair_length * rng.uniform(0.85, 1.1) + 0.2
        tip = x * (flare + 0.4 * who.spikiness) + rng.normal(0, 0.1) + pose.wind * long
        bends = [(x * 0.97, 0.3 * long - 0.5), ((x + tip) / 2 + x * wave * min(long, 1.5), 0.65 * long - 0.2)]
        path = np.array([(0.6 * x, -0.8), *bends, (tip, long)])
        path[:, 0] += back
        behind.append(_lock(rng, list(path), 0.32, bare))
    for angle in rng.uniform(
        np.pi, 2 * np.pi, int(16 * who.spikiness) * (who.spikiness > 0.3) * (who.hat == "none")
    ):
        point = rng.uniform(1.5, 1.85) * heading(angle + rng.normal(0, 0.15)) + (pose.wind, 0)
        behind.append(_lock(rng, [0.5 * heading(angle), 1.2 * heading(angle), point], 0.17, 11))
    dome = heading(np.linspace(np.pi - 0.15, 2 * np.pi + 0.15, 40)) * (1.14, 1.12) + (back / 2, -0.2)
    hairline = on_face([(0.85, -0.3), (0, -0.7), (-0.85, -0.3)], pose)
    nape = np.array([(np.cos(pose.yaw), 0.5), (1.0, 0.45)]) * (-np.sign(pose.yaw), 1)
    outline = np.vstack([dome, hairline, nape] if pose.yaw > 0 else [dome, nape[::-1], hairline])
    strands = [
        arc((0.15 * x - back, -1.2), (0.7 * x, -0.85), (1.02 * x, -0.1), count=12)[rng.integers(4) :]
        for x in rng.uniform(-1, 1, 14 - bare)
    ]
    front = [Piece(outline, Role.HAIR, [dome], strands)]
    front += ears(pose) if who.hair_length < 0.8 or who.hairdo != "loose" else []
    front += _braids(rng, pose) if who.hairdo == "braids" else []
    return behind, front + _fringe(rng, who, pose, bare)
