"""Flower heads: whorls of petals around a heart."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from danqing.curves import ellipse, heading
from danqing.modeling.gongbi_palette import Part
from danqing.train.baimiao.blades import Pose, arch, faces, petal
from danqing.train.baimiao.geometry import Shape


@dataclass(frozen=True)
class Bloom:
    """Pairs run from the outermost whorl to the innermost. Lengths are in flower radii."""

    petals: tuple[int, ...]
    width: float
    widest: float = 0.62
    point: float = 0.5  # 0.4 is a blunt tip, 1 a sharp one
    frill: float = 0.0
    rise: tuple[float, float] = (0.0, 0.9)
    curl: tuple[float, float] = (0.3, 0.9)
    innermost: float = 0.55
    cup: float = 0.7
    heart: str = "stamens"  # or "pod", "disc", "none"
    heart_size: float = 0.22
    tilt: tuple[float, float] = (0.15, 1.0)


def wild_bloom(rng: Generator) -> Bloom:
    """No flower in particular: anything from a daisy to a tulip."""
    count = int(rng.choice([4, 5, 5, 5, 6, 6, 8, 13, 20]))
    rise = rng.uniform(-0.1, 1.0)
    return Bloom(
        petals=(count,) * int(rng.choice([1, 1, 1, 2, 3])),
        width=rng.uniform(2.2, 6) / count,
        widest=rng.uniform(0.45, 0.72),
        point=rng.uniform(0.4, 1.1),
        frill=rng.choice([0, 0, 0.05, 0.1]),
        rise=(rise, rise + 0.3),
        curl=(rng.uniform(-1.6, 0.9), rng.uniform(-0.6, 0.9)),
        innermost=0.8,
        heart="disc" if count > 8 else rng.choice(["stamens", "stamens", "disc", "none"]),
        heart_size=rng.uniform(0.14, 0.32),
        tilt=(0.1, 1.5),
    )


def bud_of(bloom: Bloom) -> Bloom:
    closed = {"rise": (0.65, 1.05), "curl": (1.4, 1.2), "tilt": (1.2, 1.6), "heart": "none"}
    return replace(bloom, petals=(4, 3), width=max(0.55, bloom.width * 0.8), innermost=1, cup=1.5, **closed)  # type: ignore[arg-type]


def flower(rng: Generator, bloom: Bloom, place: np.ndarray, radius: float, angle: float) -> list[Shape]:
    """A flower that leans towards `angle` on the page, farthest petal first."""
    head = Rotation.from_euler("yz", [rng.uniform(*bloom.tilt), angle])
    creases, shapes = int(rng.choice([0, 0, 1, 2, 5]) * min(1, 1.5 * bloom.width)), []
    for count, inward in zip(bloom.petals, np.linspace(0, 1, len(bloom.petals)), strict=True):
        for turn in (np.arange(count) + rng.random() + rng.normal(0, 0.13, count)) * 2 * np.pi / count:
            pattern = petal(rng, bloom.width, bloom.widest, bloom.point, bloom.frill, creases)
            rise = np.interp(inward, [0, 1], bloom.rise) + rng.normal(0, 0.1)
            curl = np.interp(inward, [0, 1], bloom.curl) + rng.normal(0, 0.25)
            bend = arch(rng, rise, curl, bloom.cup, 0.04 + bloom.frill, rng.normal(0, 0.2))
            size = radius * np.interp(inward, [0, 1], [1, bloom.innermost]) * rng.uniform(0.9, 1.1)
            where = Pose(place, size, head * Rotation.from_euler("z", turn))
            shapes += faces(pattern, bend, where, Part.FLOWER, 0.85 + 0.25 * inward)
    if bloom.heart != "none":
        shapes += _heart(rng, bloom.heart, Pose(place, radius * bloom.heart_size, head))
    return sorted(shapes, key=lambda shape: shape.depth)


def _heart(rng: Generator, kind: str, where: Pose) -> list[Shape]:
    def ring(radius: float, height: float, turns: np.ndarray) -> np.ndarray:
        return where.apply(np.c_[heading(turns) * radius, np.full(len(turns), height)])

    def dot(centre: np.ndarray, size: float) -> np.ndarray:
        return ellipse(centre[:2], size * where.size, size * where.size * 0.7, rng.uniform(0, 3))

    circle = np.linspace(0, 2 * np.pi, 30)
    top = ring(1, 0.7, circle)
    middle, depth = top.mean(0), top[:, 2].mean() + 1.3 * where.size * rng.uniform(0.3, 1.2)
    heart = Shape(top[:, :2], Part.HEART, middle[:2], depth=depth, outlined=kind != "stamens")
    if kind == "disc":
        seeds = [ring(r**0.5, 0.7, rng.uniform(0, 7, 1))[0] for r in rng.uniform(0, 0.8, rng.integers(35))]
        heart.veins = [dot(seed, 0.07) for seed in seeds]
        return [heart]
    shapes, anthers, size = [heart], rng.integers(7, 30), rng.uniform(0.05, 0.13)
    for turn in np.linspace(0, 2 * np.pi, anthers, endpoint=False):
        tip = ring(rng.uniform(1.2, 1.5) if kind == "pod" else rng.uniform(0.5, 1.15), 0.8, np.array([turn]))[
            0
        ]
        anther = Shape(dot(tip, size), Part.HEART, tip[:2], tone=0.3, depth=depth + 1e-6)
        anther.stalks = [np.linspace(tip[:2], middle[:2] + (tip - middle)[:2] * 0.25, 5)]
        shapes.append(anther)
    if kind == "pod":
        heart.depth += 2e-6
        heart.veins = [dot(seed, 0.17) for seed in [middle, *ring(0.6, 0.7, circle[:-2:4])]]
    return shapes
