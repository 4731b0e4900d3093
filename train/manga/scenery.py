"""What shares the page with a character, and is left unpainted. The page runs from 0 to 1."""

import numpy as np
from numpy.random import Generator

from danqing.curves import ellipse, heading
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import pick
from danqing.train.manga.shapes import Piece, arc, band, scalloped

BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)


def _marks(lines: list[np.ndarray]) -> Piece:
    return Piece(np.full((1, 2), -1.0), Role.GROUND, lines)


def _balloon(rng: Generator, centre: np.ndarray) -> Piece:
    size = rng.uniform(0.07, 0.15, 2)
    outline = ellipse(centre, size[0], size[1])
    outline[7] += (0.1 * np.sign(0.5 - centre[0]), 0.05)
    cells = np.mgrid[-0.5:0.51:0.33, -0.5:0.51:0.25].reshape(2, -1).T * size + centre
    return Piece(
        outline, Role.GROUND, creases=list(cells[:, None] + rng.uniform(-0.011, 0.011, (len(cells), 5, 2)))
    )


def _prop(rng: Generator) -> list[Piece]:
    kind = pick(rng, balloon=2, bush=2, tree=1, window=2, wall=1, floor=2, grass=1, speed=0.7, frame=1)
    centre = np.array([rng.choice([0.13, 0.87]), rng.uniform(0.1, 0.9)]) + rng.normal(0, 0.05, 2)
    size, horizon = rng.uniform(0.07, 0.2, 2), rng.uniform(0.55, 0.9)
    if kind == "balloon":
        return [_balloon(rng, centre * (1, 0.5))]
    if kind in ("bush", "tree"):
        trunk = band(centre + arc((0, 0), (0.02, 0.2), (0, 0.5)), 0.025)
        leaves = scalloped(rng, centre, size[0], 0.7 * size[0], 14)
        return [Piece(trunk, Role.GROUND)] * (kind == "tree") + [Piece(leaves, Role.GROUND)]
    if kind == "window":
        return [Piece(BOX * size * inset + centre, Role.GROUND) for inset in (1, 0.87, (0.05, 0.87))]
    if kind == "frame":
        return [_marks([BOX[[0, 1, 2, 3, 0]] * rng.uniform(0.44, 0.49) + 0.5])]
    if kind == "wall":
        rows = np.arange(0, horizon, 0.09)
        joints = [np.array([(x, y), (x, y + 0.09)]) for y in rows[:-1] for x in rng.random(3)]
        return [_marks([np.array([(0, y), (1, y)]) for y in rows] + joints)]
    if kind == "floor":
        boards = [np.array([(x, horizon), (2 * x - 0.5, 1)]) for x in np.linspace(0, 1, rng.choice([0, 7]))]
        return [_marks([arc(*np.c_[(0, 0.5, 1), horizon + rng.normal(0, 0.02, 3)]), *boards])]
    if kind == "grass":
        blades = np.c_[np.linspace(0, 0.06, 7), -0.04 * (np.arange(7) % 2)]
        return [
            _marks(
                [
                    blades * rng.uniform(0.5, 1.3, (7, 1)) + spot
                    for spot in rng.uniform((0, horizon), 1, (8, 2))
                ]
            )
        ]
    return [
        _marks([0.5 + np.outer((rng.uniform(0.35, 0.5), 0.8), way) for way in heading(rng.uniform(0, 7, 30))])
    ]


def scenery(rng: Generator) -> list[Piece]:
    return [piece for _ in range(rng.integers(1, 4)) for piece in _prop(rng)]
