"""Petals and leaves: flat patterns bent in space, so that they foreshorten and fold over as real ones do."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d
from scipy.spatial.transform import Rotation

from danqing.curves import curve, heading, turned
from danqing.modeling.gongbi_palette import Part
from danqing.train.baimiao.geometry import Shape, wobble

RIM_POINTS, RASTER = 161, 240
EVERY_POINT = cv2.CHAIN_APPROX_NONE
FORKS = ((10, 0.5), (12, -0.5), (14, 0.5), (7, -0.4))  # where along a rib, and at what angle
Bend = Callable[[np.ndarray], np.ndarray]


@dataclass
class Pattern:
    """A blade laid flat: its root at the origin, its tip at (1, 0)."""

    rim: np.ndarray
    veins: list[np.ndarray] = field(default_factory=list)


@dataclass
class Pose:
    place: np.ndarray
    size: float
    rotation: Rotation

    def apply(self, points: np.ndarray) -> np.ndarray:
        return points @ self.rotation.as_matrix().T * self.size + [*self.place, 0]


def pose(place: np.ndarray, size: float, angle: float, pitch: float = 0.0, roll: float = 0.0) -> Pose:
    """Pointing along `angle` on the page; a positive pitch tips the upper face that way too."""
    return Pose(place, size, Rotation.from_euler("xyz", [roll, pitch, angle]))


def _rim(width: float, widest: float, point: float) -> np.ndarray:
    along = np.sin(np.linspace(0, np.pi, RIM_POINTS)) ** 1.3
    across = np.sin(np.pi * along ** (np.log(0.5) / np.log(widest))).clip(0) ** point
    return np.c_[along, across * width / 2 * np.sign(np.linspace(1, -1, RIM_POINTS))]


def _scallops(rng: Generator, count: float) -> np.ndarray:
    """Uneven round lobes between sharp notches, from 0 to 1 along the rim."""
    phase = np.linspace(0, count, RIM_POINTS) + 0.3 * wobble(rng, RIM_POINTS, count / 2) + rng.random()
    return (1 - np.abs(np.sin(np.pi * phase))) * (0.7 + 0.3 * wobble(rng, RIM_POINTS, count)).clip(0, 1.3)


def petal(rng: Generator, width: float, widest: float, point: float, frill: float, creases: int) -> Pattern:
    rim = _rim(width * rng.uniform(0.85, 1.15), widest, point)
    rim = curve(rim[::4], RIM_POINTS) if point < 0.7 else rim
    notches = _scallops(rng, rng.uniform(7, 15)) + 0.8 * _scallops(rng, rng.uniform(3, 5))
    rim = rim * (1 - frill * notches * rim[:, 0] + 0.015 * wobble(rng, RIM_POINTS, 5))[:, None]
    veins = []
    for side in rng.uniform(-0.7, 0.7, creases):
        start = rng.uniform(0.05, 0.6)
        along = np.linspace(start, min(0.92, start + rng.uniform(0.25, 0.7)), 12)
        half = rim[: RIM_POINTS // 2]
        veins.append(np.c_[along, side * np.interp(along, np.sort(half[:, 0]), half[:, 1])])
    return Pattern(rim, veins)


def leaf(rng: Generator, width: float, teeth: float, ribs: int) -> Pattern:
    """With no `ribs` the veins run lengthwise, as on an iris."""
    smooth = _rim(width * rng.uniform(0.85, 1.15), rng.uniform(0.36, 0.55), rng.uniform(0.8, 1.2))
    from_tip = np.abs(np.linspace(-1, 1, RIM_POINTS))
    bite = teeth * (from_tip * 14 % 1) * (from_tip < 0.8) + 0.012 * wobble(rng, RIM_POINTS, 8)
    rim = smooth - (smooth - [0.25, 0]) * bite[:, None]
    veins = [np.c_[np.linspace(0, rng.uniform(0.85, 0.98), 24), np.zeros(24)]]
    for side in (1, -1):
        half = smooth[: RIM_POINTS // 2] * [1, side]
        if not ribs and width > 0.14:
            veins.append(half[8::3] * [1, 0.5])
        for start in np.linspace(0.06, 0.68, ribs) + rng.normal(0, 0.015, ribs):
            end = half[np.abs(half[:, 0] - start - 0.26).argmin()] * [1, rng.uniform(0.7, 0.95)]
            veins.append(curve([(start, 0), (start + 0.1, end[1] * 0.52), end], 10))
    return Pattern(rim, veins)


def lobed_leaf(rng: Generator, lobes: int, teeth: float) -> Pattern:
    """`lobes` on each side of the middle one, fanning out from near the root."""
    hub, fan = np.array([0.12, 0]), rng.uniform(0.42, 0.62)
    angles = np.pi * np.sinh(np.linspace(-1.5, 1.5, RIM_POINTS)) / np.sinh(1.5)
    radii = [np.full(RIM_POINTS, 0.12)]
    veins, blunt = [], rng.uniform(1.1, 1.5) + 8 * teeth
    for rank in sorted(range(-lobes, lobes + 1), key=abs):
        aim, reach = rank * fan + rng.normal(0, 0.04), 0.88 * rng.uniform(0.72, 0.85) ** abs(rank)
        radii.append(reach * (1 - np.abs((angles - aim) / (fan * (1 + 0.25 * abs(rank)))) ** blunt))
        rib = curve([(0, 0), hub + heading(aim * 0.7) * reach * 0.3, hub + heading(aim) * reach * 0.88], 20)
        forks = [rib[at] + np.linspace([0, 0], heading(aim + turn) * 0.2 * reach, 6) for at, turn in FORKS]
        veins += [rib, *forks[: 4 if rank == 0 else 2]]
    radius = np.max(radii, 0) * (1 - teeth * _scallops(rng, 26))
    return Pattern(hub + heading(angles) * radius[:, None], veins)


def round_leaf(rng: Generator) -> Pattern:
    """A lotus leaf, held at its middle, with forked ribs."""
    angles = np.linspace(0, 2 * np.pi, RIM_POINTS)
    swell = 1 + 0.04 * wobble(rng, RIM_POINTS, 14) * np.sin(angles / 2) ** 2
    veins, ribs, forked = [], rng.integers(11, 21), rng.random() < 0.7
    for angle in np.linspace(0, 2 * np.pi, ribs, endpoint=False) + rng.normal(0, 0.04, ribs):
        fork = rng.uniform(0.55, 0.75) if forked else 0.98
        rays = [curve([(0.06, 0), (fork / 2, rng.normal(0, 0.012)), (fork, 0)], 12)]
        if forked:
            rays += [curve([(fork, 0), (0.85, 0.7 * y), (0.97, y)], 6) for y in (1.4 / ribs, -1.4 / ribs)]
        veins += [turned(ray, angle) for ray in rays]
    return Pattern(heading(angles) * swell[:, None], [heading(angles[::8]) * 0.06, *veins])


def arch(rng: Generator, rise: float, curl: float, cup: float, ruffle: float, twist: float = 0.0) -> Bend:
    """Leaves the root at `rise` radians and turns a further `curl` by the tip; `cup` lifts the sides."""
    steps = np.linspace(0, 1.2, 25)
    slopes = rise + curl * steps**1.5
    spine = np.cumsum(heading(slopes), 0) * steps[1]
    spine -= spine[0]
    sway, waves, phase = rng.normal(0, 0.1), rng.uniform(5, 11), rng.uniform(0, 7)

    def bend(flat: np.ndarray) -> np.ndarray:
        along, across = flat[..., 0], flat[..., 1]
        lift = cup * across**2 + ruffle * np.abs(across) * np.sin(waves * along + 5 * across + phase)
        cos, sin = np.cos(twist * along), np.sin(twist * along)
        across, lift = across * cos - lift * sin, across * sin + lift * cos
        slope = np.interp(along, steps, slopes)
        x = np.interp(along, steps, spine[:, 0]) - lift * np.sin(slope)
        z = np.interp(along, steps, spine[:, 1]) + lift * np.cos(slope)
        return np.stack([x, across + sway * along**2, z], -1)

    return bend


def bowl(rng: Generator) -> Bend:
    depth, ruffle, waves = rng.uniform(-0.35, 0.55), rng.uniform(0.04, 0.13), rng.integers(3, 8)
    phase, saddle = rng.uniform(0, 7), rng.normal(0, 0.2)

    def bend(flat: np.ndarray) -> np.ndarray:
        radius, angle = np.hypot(flat[..., 0], flat[..., 1]), np.arctan2(flat[..., 1], flat[..., 0])
        z = radius**2 * (depth + saddle * np.cos(2 * angle + phase) + ruffle * radius * np.sin(waves * angle))
        return np.concatenate([flat * (1 - 0.2 * z**2)[..., None], z[..., None]], -1)

    return bend


def faces(pattern: Pattern, bend: Bend, where: Pose, part: Part, tone: float = 1.0) -> list[Shape]:
    """The pieces of a blade's upper and under side that face the viewer, farthest first."""

    def project(flat: np.ndarray) -> np.ndarray:
        return where.apply(bend(flat))

    low, high = pattern.rim.min(0) - 0.01, pattern.rim.max(0) + 0.01
    grid = project(np.dstack(np.meshgrid(*np.linspace(low, high, 24).T)))
    aside, ahead = np.gradient(grid, axis=(0, 1))
    facing = ahead[..., 0] * aside[..., 1] - ahead[..., 1] * aside[..., 0]
    upper = cv2.resize(facing, (RASTER, RASTER)) > 0
    scale = (RASTER - 1) / (high - low)
    inside = np.zeros((RASTER, RASTER), np.uint8)
    cv2.fillPoly(inside, [((pattern.rim - low) * scale).round().astype(np.int32)], 1)

    def lying_on(piece: np.ndarray, lines: list[np.ndarray]) -> list[np.ndarray]:
        cells = [((line - low) * scale).clip(0, RASTER - 1).astype(int) for line in lines]
        kept = [line[piece[cell[:, 1], cell[:, 0]] > 0] for line, cell in zip(lines, cells, strict=True)]
        return [project(line)[:, :2] for line in kept if len(line) > 2]

    shapes = []
    grain = [np.linspace(0.1, 1, 10)[:, None] * end for end in pattern.rim[10:-10:6]]
    for is_upper in (True, False):
        for contour in cv2.findContours(inside * (upper == is_upper), cv2.RETR_EXTERNAL, EVERY_POINT)[0]:
            if len(contour) < 40:
                continue
            edge = project(uniform_filter1d(contour[:, 0] / scale + low, 5, 0, mode="wrap")[::4])
            if cv2.contourArea(edge[:, :2].astype(np.float32)) < 0.003 * where.size**2:
                continue
            piece = cv2.fillPoly(np.zeros_like(inside), [contour], 1)
            paler = 1.0 if is_upper else 0.8 if part == Part.FLOWER else 0.35
            lines = lying_on(piece, pattern.veins), lying_on(piece, grain)
            shapes.append(Shape(edge[:, :2], part, where.place, *lines, tone * paler, edge[:, 2].mean()))
    return sorted(shapes, key=lambda shape: shape.depth)
