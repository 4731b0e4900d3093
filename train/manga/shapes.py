"""The outlines that a page is made of."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from danqing.curves import ellipse, heading
from danqing.modeling.configuration_anime import Role

SPAN = np.linspace(0, 1, 24)


@dataclass
class Piece:
    """One closed outline. Later pieces hide earlier ones."""

    outline: np.ndarray
    role: Role
    edges: list[np.ndarray] | None = None  # the inked parts of the outline, if that is not all of it
    creases: list[np.ndarray] = field(default_factory=list)  # fine lines within it
    blacks: list[np.ndarray] = field(default_factory=list)  # outlines filled with ink
    wearer: int = 0  # whose colours it has


@cache
def _spline(knots: int, count: int) -> np.ndarray:
    return CubicSpline(range(knots), np.eye(knots), bc_type="natural")(np.linspace(0, knots - 1, count))


def arc(*points: ArrayLike, count: int = len(SPAN)) -> np.ndarray:
    """A smooth line through fairly evenly spaced points. A page has hundreds, so the weights are kept."""
    return _spline(len(points), count) @ np.array(points, float)


def band(spine: np.ndarray, half_widths: ArrayLike) -> np.ndarray:
    """An outline along `spine`: up one side and down the other."""
    steps = np.empty_like(spine)
    steps[1:-1], steps[0], steps[-1] = spine[2:] - spine[:-2], spine[1] - spine[0], spine[-1] - spine[-2]
    offsets = steps[:, ::-1] * (1, -1) * (half_widths / (np.hypot(*steps.T) + 1e-9))[:, None]
    return np.concatenate([spine + offsets, (spine - offsets)[::-1]])


def rooted(outline: np.ndarray, role: Role, bare: int = 0) -> Piece:
    """A band whose root is left open, as artists leave it."""
    return Piece(outline, role, [outline[bare : len(outline) - bare]])


def mirrored(side: np.ndarray) -> np.ndarray:
    return np.concatenate([side, side[::-1] * (-1, 1)])


def scalloped(rng: Generator, centre: ArrayLike, long: float, short: float, bumps: int) -> np.ndarray:
    """Curls, a cloud or a bush."""
    angles = np.linspace(0, 2 * np.pi, 6 * bumps + 1)
    heights = np.repeat(rng.uniform(0.7, 2, bumps + 1) / bumps, 6)[: len(angles)]
    return (
        heading(angles) * (1 + heights * np.abs(np.sin(angles * bumps / 2)))[:, None] * (long, short) + centre
    )


def folds(rng: Generator, spine: np.ndarray, width: float, count: int) -> list[np.ndarray]:
    starts = spine[rng.integers(len(spine), size=count)] + rng.normal(0, 0.6 * width, (count, 2))
    drifts = rng.normal((0, 0.12), 0.15, (count, 1, 2)) + rng.normal(0, 0.06, (count, 3, 2))
    return list(_spline(3, 8) @ (starts[:, None] + drifts.cumsum(1)))


def bow_at(centre: np.ndarray, size: float, angle: float) -> list[Piece]:
    loops = [
        arc(centre, *(centre + size * heading(way + np.array([-0.5, 0.5]))), centre)
        for way in (angle, angle + np.pi)
    ]
    return [Piece(outline, Role.ACCENT) for outline in (*loops, ellipse(centre, 0.2 * size, 0.24 * size))]


def moved(
    pieces: list[Piece], scale: ArrayLike = 1, angle: float = 0, to: ArrayLike = 0, wearer: int = 0
) -> list[Piece]:
    """Scaled, then turned, then shifted."""
    matrix, shift = np.reshape(scale, (-1, 1)) * heading([angle, angle + np.pi / 2]), np.asarray(to)

    def move(lines: list[np.ndarray]) -> list[np.ndarray]:
        return [line @ matrix + shift for line in lines]

    return [
        Piece(
            piece.outline @ matrix + shift,
            piece.role,
            piece.edges and move(piece.edges),
            move(piece.creases),
            move(piece.blacks),
            wearer,
        )
        for piece in pieces
    ]
