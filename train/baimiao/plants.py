"""Whole plants: flowers and leaves arranged on stems."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from danqing.curves import angle_of, curve, ellipse, heading, ribbon
from danqing.modeling.gongbi_palette import Part
from danqing.train.baimiao.blades import arch, bowl, faces, leaf, lobed_leaf, pose, round_leaf
from danqing.train.baimiao.flowers import Bloom, bud_of, flower, wild_bloom
from danqing.train.baimiao.geometry import Shape, wobble


@dataclass(frozen=True)
class Species:
    """Lengths are shares of the page."""

    bloom: Bloom
    radius: float
    flowers: int
    leaves: int  # on each stem
    leaf_length: float = 0.2
    leaf_width: float = 0.45
    lobes: int = 0
    teeth: float = 0.0
    ribs: int = 4
    leaflets: int = 1
    woody: bool = False
    round_leaves: int = 0
    blades: int = 0  # long leaves that rise from the foot


PEONY = Bloom((7, 8, 8, 7, 6), 0.9, 0.7, 0.45, 0.1, (-0.25, 0.75), (0.2, 0.7), 0.42, heart_size=0.13)
LOTUS = Bloom((6, 6, 5), 0.58, 0.55, 0.8, 0, (-0.15, 0.6), (0.6, 1.0), 0.85, 1.0, "pod", 0.15, (0.6, 1.25))
CHRYSANTHEMUM = Bloom((20, 18, 15, 11, 7), 0.2, 0.72, 0.5, 0, (-0.2, 0.5), (0.5, 2.6), 0.5, 1.5, "none")
MAGNOLIA = Bloom((4, 3, 3), 0.48, 0.6, 0.55, 0, (0.45, 0.95), (0.5, 0.9), 0.95, 1.2, "none", tilt=(1.0, 1.5))
PLUM = Bloom((5,), 0.95, 0.62, 0.45, 0, (0.1, 0.1), (0.4, 0.4), heart_size=0.42, tilt=(0.05, 0.9))
SPECIES = {
    "peony": Species(PEONY, 0.25, 3, 3, 0.19, lobes=1, leaflets=3),
    "lotus": Species(LOTUS, 0.23, 2, 0, round_leaves=3),
    "chrysanthemum": Species(CHRYSANTHEMUM, 0.19, 3, 5, 0.19, lobes=2, teeth=0.12),
    "magnolia": Species(MAGNOLIA, 0.17, 7, 1, 0.11, woody=True),
    "plum": Species(PLUM, 0.06, 16, 0, woody=True),
}


def wild_species(rng: Generator) -> Species:
    radius, grassy = rng.uniform(0.05, 0.24), rng.random() < 0.25
    return Species(
        wild_bloom(rng),
        radius,
        flowers=int(rng.uniform(0.25, 0.6) / radius) + 1,
        leaves=int(rng.integers(1, 3) if grassy else rng.integers(2, 8)),
        leaf_length=rng.uniform(0.1, 0.33),
        leaf_width=rng.uniform(0.1, 0.25) if grassy else rng.uniform(0.25, 0.9),
        lobes=0 if grassy else int(rng.choice([0, 0, 0, 1, 2, 3])),
        teeth=rng.choice([0, 0, 0.07]),
        ribs=0 if grassy else int(rng.integers(0, 8)),
        leaflets=int(rng.choice([1, 1, 1, 3])),
        woody=rng.random() < 0.15,
        round_leaves=int(rng.random() < 0.06) * 2,
        blades=int(rng.integers(3, 9)) * grassy,
    )


def plant(rng: Generator, species: Species) -> list[Shape]:
    foot = np.array([rng.uniform(0.25, 0.75), rng.choice([0.96, 1.05])])
    stems: list[np.ndarray] = []
    wood: list[Shape] = []
    heads: list[Shape] = []
    behind: list[Shape] = []
    before: list[Shape] = []
    for index, (place, radius) in enumerate(_places(rng, species.radius, species.flowers)):
        joins = stems and not species.round_leaves and rng.random() < (0.95 if species.woody else 0.5)
        start = _fork(rng, stems, place) if joins else foot + np.array([rng.normal(0, 0.05), 0])
        spine = _spine(rng, start, place, species.woody)
        stems.append(spine)
        wood.insert(0, _stem(rng, spine, species.woody, 0.5 if joins else 1))
        is_bud = index > 0 and (index == species.flowers - 1 or rng.random() < 0.15)
        bloom, size = (bud_of(species.bloom), radius * 0.7) if is_bud else (species.bloom, radius)
        lean = angle_of(spine[-1] - spine[-5]) + rng.normal(0, 0.3)
        heads = flower(rng, bloom, place, size, lean) + heads
        if is_bud and not species.round_leaves:
            heads += _sepals(rng, place, size * 0.45, lean)
        for side, at in enumerate(rng.integers(8, 38, species.leaves)):
            angle = angle_of(spine[at + 1] - spine[at]) + (-1) ** side * rng.uniform(0.6, 1.9)
            low = np.linalg.norm(spine[at] - place) > 1.2 * size and rng.random() < 0.35
            (before if low else behind).extend(_sprig(rng, species, spine[at], angle, size * (at > 28)))
    behind += [shape for _ in range(species.blades) for shape in _blade(rng, foot)]
    pads = [_pad(rng, *spot) for spot in _places(rng, 0.3, species.round_leaves, top=0.4)]
    stalks, tops = [stalk for stalk, _ in pads], [shape for _, top in pads for shape in top]
    return [*stalks, *behind, *tops, *wood, *heads, *before]


def _places(rng: Generator, radius: float, count: int, top: float = 0.1) -> list[tuple[np.ndarray, float]]:
    """Spots that mostly keep clear of each other, the largest first."""
    spots: list[tuple[np.ndarray, float]] = []
    for index in range(count):
        size = radius * (rng.uniform(0.65, 0.95) if index else rng.uniform(0.95, 1.2))
        margin = 0.04 + 0.75 * size
        tries = rng.uniform([margin, max(margin, top)], [1 - margin, top + 0.47], (6, 2))
        room = [min((math.dist(at, other) for other, _ in spots), default=0) for at in tries]
        spots.append((tries[np.argmax(room)], size))
    return spots


def _fork(rng: Generator, stems: list[np.ndarray], place: np.ndarray) -> np.ndarray:
    points = np.vstack([stem[:30] for stem in stems])
    return points[np.linalg.norm(points - place - [0, rng.uniform(0.1, 0.3)], axis=1).argmin()]


def _spine(rng: Generator, start: np.ndarray, end: np.ndarray, woody: bool) -> np.ndarray:
    knots = np.linspace(start, end, 6 if woody else 3)
    knots[1:-1] += rng.normal(0, np.linalg.norm(end - start) * (0.035 if woody else 0.06), knots[1:-1].shape)
    return curve(knots)


def _stem(rng: Generator, spine: np.ndarray, woody: bool, girth: float) -> Shape:
    if not woody:
        return Shape(ribbon(spine, np.linspace(1.2, 0.8, 40) * rng.uniform(0.004, 0.01)), Part.LEAF, spine[0])
    widths = np.linspace(rng.uniform(0.018, 0.035) * girth, 0.006, 40) * (1 + 0.12 * wobble(rng, 40, 16))
    bark = [spine[at : at + 4] + rng.normal(0, widths[at] / 2, 2) for at in rng.integers(0, 30, 9)]
    return Shape(ribbon(spine, widths), Part.BRANCH, spine[0], bark)


def _sprig(rng: Generator, species: Species, start: np.ndarray, angle: float, reach: float) -> list[Shape]:
    """A leaf or a group of leaflets, on a stalk long enough to clear `reach`."""
    length = species.leaf_length * rng.uniform(0.7, 1.2)
    end = start + heading(angle) * (length * rng.uniform(0.05, 0.4) + 0.55 * reach)
    shapes = [Shape(ribbon(_spine(rng, start, end, False), 0.0035), Part.LEAF, start, tone=0.7)]
    tone = rng.uniform(0.75, 1.1)
    for spread in (-1.0, 1.0, 0.0)[-species.leaflets :]:
        if species.lobes:
            pattern = lobed_leaf(rng, species.lobes, species.teeth)
        else:
            pattern = leaf(rng, species.leaf_width, species.teeth, species.ribs)
        bend = arch(rng, 0.3, rng.normal(-0.7, 0.5), rng.uniform(0, 0.9), 0.12, rng.normal(0, 0.7))
        where = pose(end, length * (1 - 0.15 * abs(spread)), angle + spread, 0, rng.normal(0, 0.45))
        shapes += faces(pattern, bend, where, Part.LEAF, tone)
    return shapes


def _sepals(rng: Generator, place: np.ndarray, size: float, lean: float) -> list[Shape]:
    poses = [pose(place, size, lean + spread) for spread in (-0.8, 0.8, 0)]
    return [
        s for at in poses for s in faces(leaf(rng, 0.45, 0, 0), arch(rng, 0, 0, 0, 0), at, Part.LEAF, 0.6)
    ]


def _blade(rng: Generator, foot: np.ndarray) -> list[Shape]:
    bend = arch(rng, 0, rng.normal(0, 1.6), 1, 0.05, rng.normal(0, 1.5))
    where = pose(foot, rng.uniform(0.45, 0.85), rng.normal(-np.pi / 2, 0.35), 0, rng.normal(0, 0.7))
    return faces(leaf(rng, rng.uniform(0.05, 0.16), 0, 0), bend, where, Part.LEAF)


def _pad(rng: Generator, place: np.ndarray, radius: float) -> tuple[Shape, list[Shape]]:
    """A lotus leaf's prickly stalk, and the leaf."""
    spine = _spine(rng, np.array([place[0] + rng.normal(0, 0.1), 1.05]), place, False)
    stalk = _stem(rng, spine, False, 1)
    stalk.veins = [ellipse(point + rng.normal(0, 0.003, 2), 0.0006, 0.0006) for point in spine[::2]]
    where = pose(place, radius, rng.normal(-np.pi / 2, 0.4), rng.uniform(0.4, 1.25))
    return stalk, faces(round_leaf(rng), bowl(rng), where, Part.LEAF)
