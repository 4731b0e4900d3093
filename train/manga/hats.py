"""What is worn on the head."""

import numpy as np
from numpy.random import Generator

from danqing.curves import ellipse, heading
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import Character, Pose
from danqing.train.manga.shapes import Piece, arc, band, bow_at, folds, mirrored, moved

Layers = tuple[list[Piece], list[Piece]]


def _brimmed(rng: Generator, pointed: bool) -> Layers:
    wide, tall, bend = rng.uniform(1.6, 2.6), rng.uniform(0.7, 1.6), rng.normal(0, 0.6)
    brim = ellipse((0, -0.7), wide, rng.uniform(0.4, 0.9))
    brim = arc(*brim[::2] + np.vstack([(0, 0), rng.normal(0, 0.06, (12, 2)), (0, 0)]), brim[0], count=60)
    if pointed:
        tip = (bend, -2.2 - tall)
        cone = np.vstack([arc((-1.05, -1), (-0.5, -2), tip), arc(tip, (0.55, -1.9), (1.05, -1))])
    else:
        cone = mirrored(arc((0, -1.1 - tall), (0.85, -1 - tall), (1, -0.9 - tall / 2), (1.05, -1)))
    crown = Piece(cone, Role.BOTTOM, creases=folds(rng, np.array([(0, -1.8)]), 0.5, 3))
    ribbon = Piece(band(arc((-1.05, -1.1), (0, -1), (1.05, -1.1)), 0.15), Role.ACCENT)
    if rng.random() < 0.5:  # Seen from below, the brim frames the hair.
        return [
            crown,
            Piece(brim, Role.BOTTOM),
            Piece(ellipse((0, -1), wide * 0.7, 0.5), Role.BOTTOM, []),
        ], []
    near = np.vstack(
        [arc((-wide, -0.7), (0, -0.42), (wide, -0.7)), arc((wide, -0.7), (0, -1.35), (-wide, -0.7))]
    )
    return [Piece(brim, Role.BOTTOM)], [Piece(near, Role.BOTTOM), crown, ribbon]


def _animal_ears(rng: Generator) -> list[Piece]:
    long, pieces = rng.uniform(0.7, 1.4), []
    for side in (-1, 1):
        tip = (side * 1.05, -0.95 - long)
        ear = np.vstack(
            [
                arc((side * 0.3, -1.15), (side * 0.6, -1.1 - 0.55 * long), tip),
                arc(tip, (side * 1.17, -1.2), (side * 1.0, -0.7)),
            ]
        )
        pieces.append(Piece(ear, Role.HAIR, [ear], [0.6 * ear + 0.4 * ear.mean(0)]))
    return pieces


def hat(who: Character, pose: Pose) -> Layers:
    """What goes behind the hair, and what goes over it."""
    rng = who.habits("hat")
    dome = heading(np.linspace(np.pi, 2 * np.pi, 24))
    rim = arc((1.2, -0.45), (0.4 * pose.yaw, -0.62), (-1.2, -0.45))
    behind: list[Piece] = []
    front: list[Piece] = []
    if who.hat in ("witch", "brimmed"):
        behind, front = _brimmed(rng, who.hat == "witch")
    elif who.hat == "cap":
        seams = [arc((0, -1.5), (0.6 * x, -1.15), (0.8 * x, -0.5)) for x in (-1, 0.1, 1)]
        front = [Piece(np.vstack([dome * (1.2, 1.05) + (0, -0.45), rim]), Role.BOTTOM, creases=seams)]
        peak = ellipse((1.1 * pose.yaw, -0.5), 1, 0.2) if rng.random() < 0.6 else band(rim, 0.16)
        front.append(Piece(peak, Role.BOTTOM))
    elif who.hat == "beret":
        puff = arc(rim[-1], (-1.45, -0.95), (-0.6, -1.55), (0.8, -1.5), (1.55, -0.9), rim[0])
        front = [
            Piece(
                np.vstack([puff, rim]),
                Role.BOTTOM,
                creases=[rim - (0, 0.18), *folds(rng, rim - (0, 0.6), 0.2, 3)],
            )
        ]
    elif who.hat == "hood":
        outer = arc(
            (-0.5, 1.6), (-1.45, 0.7), (-1.3, -0.8), (0, -1.6), (1.3, -0.8), (1.45, 0.7), (0.5, 1.6), count=40
        )
        inner = (outer * (0.76, 0.72) + (0.15 * pose.yaw, 0.3))[::-1]
        behind = [Piece(outer, Role.BOTTOM)]
        front = [Piece(np.vstack([outer, inner]), Role.BOTTOM, creases=folds(rng, outer, 0.1, 6))]
    elif who.hat == "ears":
        front = _animal_ears(rng)
    elif who.hat == "band":
        front = [Piece(band(dome * (1.1, 0.75) + (0, -0.25), 0.09), Role.ACCENT)]
        front += bow_at(np.array([0.6, -1]), rng.uniform(0.4, 0.8), 0.5) * rng.integers(2)
    slant = rng.normal(0, 0.1)
    return moved(behind, angle=slant), moved(front, angle=slant)
