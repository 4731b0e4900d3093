"""Curves, and the flat shapes that a drawing is stacked from."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from danqing.modeling.gongbi_palette import Part


@dataclass
class Shape:
    """One closed outline. Later shapes hide earlier ones."""

    outline: np.ndarray
    part: Part
    root: np.ndarray  # where the wash is deepest
    veins: list[np.ndarray] = field(default_factory=list)  # a leaf's midrib comes first
    grain: list[np.ndarray] = field(default_factory=list)  # where an engraver would hatch
    tone: float = 1.0
    depth: float = 0.0
    outlined: bool = True
    stalks: list[np.ndarray] = field(default_factory=list)  # lines that run outside the outline


def curve(points: ArrayLike, count: int = 40, closed: bool = False) -> np.ndarray:
    """A smooth `(count, 2)` line through the points."""
    knots = np.asarray(points, float)
    if closed:
        knots = np.vstack([knots, knots[:1]])
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5 + 1e-6)]
    spline = CubicSpline(along, knots, bc_type="periodic" if closed else "natural")
    return spline(np.linspace(0, along[-1], count))


def wobble(rng: Generator, count: int, bends: float) -> np.ndarray:
    """Smooth noise of about unit size that turns `bends` times."""
    knots = rng.normal(size=int(bends) + 2)
    return cv2.resize(knots[None], (count, 1), interpolation=cv2.INTER_CUBIC)[0]


def heading(angle: ArrayLike) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], -1)


def angle_of(vector: np.ndarray) -> float:
    return float(np.arctan2(vector[1], vector[0]))


def turned(points: np.ndarray, angle: float) -> np.ndarray:
    return points @ heading([angle, angle + np.pi / 2])


def ellipse(centre: ArrayLike, long: float, short: float, angle: float = 0.0) -> np.ndarray:
    return turned(heading(np.linspace(0, 2 * np.pi, 28)) * [long, short], angle) + centre


def ribbon(spine: np.ndarray, half_widths: ArrayLike) -> np.ndarray:
    """The outline of a band along `spine`."""
    tangents = np.gradient(spine, axis=0)
    normals = tangents[:, ::-1] * [1, -1] / (np.hypot(*tangents.T)[:, None] + 1e-9)
    offsets = normals * np.reshape(half_widths, (-1, 1))
    return np.vstack([spine + offsets, (spine - offsets)[::-1]])


def moved(
    shapes: list[Shape], pivot: np.ndarray, place: np.ndarray, scale: float, angle: float, mirror: bool
) -> list[Shape]:
    """The shapes scaled and turned about `pivot`, which lands on `place`."""
    matrix = turned(np.eye(2), angle) * [-scale if mirror else scale, scale]

    def move(points: np.ndarray) -> np.ndarray:
        return (points - pivot) @ matrix + place

    return [
        replace(
            shape,
            outline=move(shape.outline),
            root=move(shape.root),
            veins=[*map(move, shape.veins)],
            grain=[*map(move, shape.grain)],
            stalks=[*map(move, shape.stalks)],
        )
        for shape in shapes
    ]
