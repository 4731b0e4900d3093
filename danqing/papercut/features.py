"""Measures eyes, lips and spectacles in the network's soft drawing, so that they can be inked cleanly."""

from dataclasses import dataclass, field

import numpy as np

from danqing.masks import blurred, opened, pieces
from danqing.papercut.faces import Face, Maps
from danqing.papercut.rims import best_rims


@dataclass(frozen=True)
class Almond:
    """A shape that is pointed at both ends and bent along its length."""

    centre: np.ndarray
    axes: np.ndarray  # unit vectors, along it and down
    long: float  # half its length
    high: float  # half its height
    sag: float  # how far its ends lie below its middle

    def at(self, along: np.ndarray, down: np.ndarray | float) -> np.ndarray:
        """Points from lengths along its spine and below it."""
        return self.centre + np.stack([along, down + self.sag * (along / self.long) ** 2], -1) @ self.axes


@dataclass(frozen=True)
class Eye:
    shape: Almond  # Its first axis points away from the nose.
    gaze: float | None  # where the iris lies along it, or None if it is shut
    anchor: np.ndarray | None  # the nearest point of the nose's line or the brow's head


@dataclass(frozen=True)
class Features:
    unit: float
    eyes: list[Eye] = field(default_factory=list)
    mouth: Almond | None = None  # the parting of the lips
    gape: float = 0.0  # how much of the teeth shows
    rims: list[np.ndarray] = field(default_factory=list)
    shaded: bool = False  # The lenses are dark.


def _blobs(chance: np.ndarray, face: Face, least: float) -> list[np.ndarray]:
    """The points of each patch near the face, largest first."""
    labels, areas = pieces(chance > 0.4)
    large = [blob for blob in np.argsort(-areas) if areas[blob] > least * face.unit**2]
    blobs = [np.argwhere(labels == blob)[:, ::-1] for blob in large]
    return [blob for blob in blobs if np.linalg.norm(blob.mean(0) - face.centre) < 1.15 * face.unit]


def _almond(points: np.ndarray, weights: np.ndarray, down: np.ndarray) -> Almond:
    """Fitted by its moments, which are steadier than a soft edge."""
    centre = np.average(points, 0, weights)
    across = down[::-1] * (1, -1)
    principal = np.linalg.eigh(np.cov((points - centre).T, aweights=weights))[1][:, 1]
    if abs(principal @ across) > 0.93:
        across = principal * np.sign(principal @ across)
    axes = np.array([across, across[::-1] * (-1, 1)])
    along, below = ((points - centre) @ axes.T).T
    long = np.sqrt(5 * np.average(along**2, weights=weights)) + 0.5
    sag, middle = np.polyfit((along / long) ** 2, below, 1, w=np.sqrt(weights))
    spread = np.average((below - middle - sag * (along / long) ** 2) ** 2, weights=weights)
    return Almond(centre + middle * axes[1], axes, long, np.sqrt(4.4 * spread), sag)


def _values(grid: np.ndarray, points: np.ndarray) -> np.ndarray:
    return grid[points[:, 1], points[:, 0]]


def _eye(maps: Maps, points: np.ndarray, face: Face, down: np.ndarray, outwards: float) -> Eye:
    weights = _values(maps["eyes"], points) * (0.6 + _values(maps["drawn"], points))
    fit = _almond(points, weights, down)
    shape = Almond(fit.centre, fit.axes * [[outwards], [1]], fit.long, fit.high, fit.sag)
    iris = _values(maps["irises"], points)
    is_open = iris.max() > 0.35 or (iris.max() > 0.05 and shape.high > 0.105 * face.unit)
    gaze = (np.average(points, 0, iris**2) - shape.centre) @ shape.axes[0] if is_open else None
    corner = shape.at(np.array(-shape.long), 0)
    holds = np.argwhere((maps["nose"] + maps["brows"]) * maps["drawn"] > 0.25)[:, ::-1]
    offsets = (holds - corner) @ shape.axes.T / face.unit
    astray = (np.abs(offsets[:, 0] + 0.05) > 0.12) | (offsets[:, 1] > 0.1)
    distances = np.linalg.norm(offsets, axis=1) + astray
    return Eye(shape, gaze, holds[distances.argmin()] if distances.min(initial=1) < 0.42 else None)


def _mouth(maps: Maps, points: np.ndarray, down: np.ndarray) -> tuple[Almond, float]:
    lips = _almond(points, _values(maps["lips"], points), down)
    along = np.linspace(-0.7, 0.7, 15) * lips.long
    depths = np.linspace(-1.2, 1.2, 25) * lips.high
    grid = np.rint(lips.at(*np.meshgrid(along, depths))).astype(int)
    grid = grid.clip(0, np.array(maps["drawn"].shape[::-1]) - 1)
    drawn = maps["drawn"][grid[..., 1], grid[..., 0]]
    # Pale counts only between the lips, not in the skin above or below them.
    pale = np.minimum(np.maximum.accumulate(drawn), np.maximum.accumulate(drawn[::-1])[::-1]) - drawn
    weights = pale**2 + 1e-3 * np.exp(-((3 * depths[:, None] / lips.high) ** 2))
    bend, shift = np.polyfit((along / lips.long) ** 2, depths @ weights / weights.sum(0), 1)
    gape = ((pale > 0.2) & (drawn < 0.5))[:, 5:10].mean() * np.ptp(depths)
    return Almond(lips.centre + shift * lips.axes[1], lips.axes, lips.long, lips.high, lips.sag + bend), gape


def _glasses(maps: Maps, face: Face) -> np.ndarray:
    return np.vstack([np.zeros((0, 2), int), *_blobs(2 * maps["glasses"], face, 0.01)])


def wears_glasses(maps: Maps, face: Face) -> bool:
    return len(_glasses(maps, face)) > 0.16 * face.unit**2


def _dark_lenses(maps: Maps, face: Face) -> list[np.ndarray]:
    points = np.argwhere(opened(maps["glasses"] > 0.5, 0.13 * face.unit))[:, ::-1]
    points = points[np.linalg.norm(points - face.centre, axis=1) < 1.4 * face.unit]
    if len(points) < 0.3 * face.unit**2:
        return []
    pair = _almond(points, np.ones(len(points)), np.array([0.0, 1.0]))
    along = (points - pair.centre) @ pair.axes[0]
    sides = (-1, 1) if pair.long > 0.65 * face.unit else (0,)
    frames = []
    for side in sides:
        own = along * side >= 0
        wide = np.clip(along[own].std() / 0.21, 0.55 * face.unit, 1.1 * face.unit)
        axes = pair.axes * [[(side or 1) * wide], [face.unit]]
        frames.append((points[own].mean(0) - (0.03, 0.08) @ axes, axes))
    # The map's edge is the outside of the rims, and a rim is given by its middle line.
    edges = best_rims(maps["glasses"] * (1 - maps["glasses"]), frames)
    return [edge + 0.08 * (edge.mean(0) - edge) for edge in edges]


def measure(maps: Maps, face: Face) -> Features:
    eye_blobs, mouths = (
        _blobs(maps["eyes"], face, 0.012)[:2],
        _blobs(1.4 * blurred(maps["lips"], 2.5), face, 0.04),
    )
    down = np.array([0.0, 1.0])
    if len(eye_blobs) == 2:
        eye_blobs.sort(key=lambda blob: blob[:, 0].mean())
        across = eye_blobs[1].mean(0) - eye_blobs[0].mean(0)
        down = across[::-1] * (-1, 1) / np.linalg.norm(across)
        sides = [-1.0, 1.0]
    else:
        middle = mouths[0].mean(0) if mouths else face.centre
        sides = [1.0 if blob[:, 0].mean() > middle[0] else -1.0 for blob in eye_blobs]
    eyes = [_eye(maps, blob, face, down, side) for blob, side in zip(eye_blobs, sides, strict=True)]

    mouth, gape = _mouth(maps, mouths[0], down) if mouths else (None, 0.0)
    rims = _dark_lenses(maps, face)
    if rims:
        return Features(face.unit, [], mouth, gape, rims, shaded=True)
    if wears_glasses(maps, face) and eyes:
        widest = max(eye.shape.long for eye in eyes)
        reach = [face.unit * np.array([max(eye.shape.long / widest, 0.6), 1]) for eye in eyes]
        frames = [
            (eye.shape.centre, np.array([down[::-1] * (side, -side), down]) * size[:, None])
            for eye, side, size in zip(eyes, sides, reach, strict=True)
        ]
        rims = best_rims(np.sqrt(maps["glasses"] * maps["drawn"]), frames)
    return Features(face.unit, eyes, mouth, gape, rims)
