"""One finished drawing, composed from a seed."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from danqing.train.baimiao.company import bird, butterfly, inscription, rock, surroundings
from danqing.train.baimiao.geometry import Shape, moved
from danqing.train.baimiao.plants import SPECIES, plant, wild_species
from danqing.train.baimiao.sheet import Pen, ink, parts_and_wash

MIDDLE = np.array([0.5, 0.5])
SEAL_RED = np.array([190, 45, 40])
SUBJECTS = {"peony": 0.18, "lotus": 0.15, "chrysanthemum": 0.11, "magnolia": 0.1, "plum": 0.06, "wild": 0.4}


@dataclass
class Scene:
    lines: np.ndarray  # (H, W, 3) uint8, on white
    parts: np.ndarray  # (H, W) uint8
    wash: np.ndarray  # (H, W) float32 in [0, 1]


def compose(rng: Generator) -> list[Shape]:
    """Any subject, seen from any distance, in any company."""
    subject = rng.choice(list(SUBJECTS), p=list(SUBJECTS.values()))
    shapes = plant(rng, SPECIES.get(subject) or wild_species(rng))
    if rng.random() < 0.25:
        shapes = (
            moved(plant(rng, wild_species(rng)), MIDDLE, rng.uniform(0.25, 0.75, 2), 0.8, 0, False) + shapes
        )
    slant = rng.normal(0, 0.12) if rng.random() < 0.7 or subject == "lotus" else rng.uniform(-2.4, 2.4)
    shapes = moved(shapes, MIDDLE, MIDDLE, 1, slant, False)
    for draw_it, chance in ((rock, 0.17), (bird, 0.22), (butterfly, 0.08)):
        if rng.random() < chance:
            shapes = draw_it(rng) + shapes if draw_it is rock else shapes + draw_it(rng)
    zoom = rng.uniform(0.85, 1.2) if rng.random() < 0.6 else rng.uniform(1.2, 2.0)
    shapes = moved(shapes, MIDDLE + rng.normal(0, 0.06, 2) - [0, 0.1 * (zoom - 1)], MIDDLE, zoom, 0, False)
    return surroundings(rng) + shapes if rng.random() < 0.25 else shapes


def render(rng: Generator, shapes: list[Shape], side: int, pen: Pen, inscribed: bool) -> Scene:
    parts, wash = parts_and_wash(shapes, side)

    def shrunk(mask: np.ndarray) -> np.ndarray:
        return cv2.resize(mask, (side, side), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)

    lines = (1 - shrunk(ink(rng, shapes, pen, 3 * side))).repeat(3, 2)
    if inscribed:
        clear = cv2.erode((parts == 0).view(np.uint8), np.ones((side // 50,) * 2))[..., None]
        writing, seals = (shrunk(mask) * clear for mask in inscription(rng, 3 * side))
        lines *= (1 - writing) * (1 - seals * (1 - SEAL_RED / 255))
    return Scene((lines * 255).round().astype(np.uint8), parts, wash)
