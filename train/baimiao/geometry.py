"""The flat shapes that a drawing is stacked from."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from danqing.curves import turned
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


def wobble(rng: Generator, count: int, bends: float) -> np.ndarray:
    """Smooth noise of about unit size that turns `bends` times."""
    knots = rng.normal(size=int(bends) + 2)
    return cv2.resize(knots[None], (count, 1), interpolation=cv2.INTER_CUBIC)[0]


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
