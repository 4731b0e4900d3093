"""Lines and outlines as `(count, 2)` arrays of x and y."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline


def curve(points: ArrayLike, count: int = 40, closed: bool = False) -> np.ndarray:
    """A smooth `(count, 2)` line through the points."""
    knots = np.asarray(points, float)
    if closed:
        knots = np.vstack([knots, knots[:1]])
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5 + 1e-6)]
    spline = CubicSpline(along, knots, bc_type="periodic" if closed else "natural")
    return spline(np.linspace(0, along[-1], count))


def heading(angle: ArrayLike) -> np.ndarray:
    angles: np.ndarray = np.asarray(angle)
    return np.stack([np.cos(angles), np.sin(angles)], -1)


def angle_of(vector: np.ndarray) -> float:
    return float(np.arctan2(vector[1], vector[0]))


def turned(points: np.ndarray, angle: float) -> np.ndarray:
    return points @ heading([angle, angle + np.pi / 2])


def ellipse(centre: ArrayLike, long: float, short: float, angle: float = 0.0) -> np.ndarray:
    return turned(heading(np.linspace(0, 2 * np.pi, 28)) * [long, short], angle) + centre


def normals(line: np.ndarray) -> np.ndarray:
    tangents = np.gradient(line, axis=0)
    return tangents[:, ::-1] * [1, -1] / (np.hypot(*tangents.T)[:, None] + 1e-9)


def ribbon(spine: np.ndarray, half_widths: ArrayLike) -> np.ndarray:
    """The outline of a band along `spine`."""
    offsets = normals(spine) * np.reshape(half_widths, (-1, 1))
    return np.vstack([spine + offsets, (spine - offsets)[::-1]])


def along(line: np.ndarray) -> np.ndarray:
    """The length of the line up to each of its points."""
    steps = line[1:] - line[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def resampled(line: np.ndarray, spacing: float, least: int = 2) -> np.ndarray:
    """The same line from end to end, in equal steps of at most `spacing`."""
    marks = along(line)
    stops = np.linspace(0, marks[-1], max(least, int(marks[-1] / spacing) + 2))
    return np.stack([np.interp(stops, marks, axis) for axis in line.T], 1)
