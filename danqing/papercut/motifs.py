"""The cutter's vocabulary, as outlines of holes. Lengths are in grid cells."""

import numpy as np

from danqing.curves import along, heading, normals, resampled, ribbon, turned
from danqing.papercut.outlines import STRIP

SLIMMEST = 0.6 * STRIP  # half the width of the narrowest motif
TOOTH_PITCH = 1.7  # in strips, where teeth are finest


def crescent(spine: np.ndarray, half_width: float) -> np.ndarray:
    """月牙纹: a curved slit, pointed at both ends."""
    spine = resampled(spine, STRIP / 1.8, least=9)
    swell = 1 - np.abs(np.linspace(-1, 1, len(spine))) ** 2.2
    return np.delete(ribbon(spine, max(half_width, SLIMMEST) * swell), [len(spine), -1], axis=0)


def sawtooth(spine: np.ndarray, reach: float, pitch: float) -> np.ndarray:
    """锯齿纹: a slit with a row of teeth, which stand `reach` out along the normals in its middle."""
    teeth = max(3, int(along(spine)[-1] / pitch) - 2)
    spine = resampled(spine, np.inf, least=2 * teeth + 5)
    outwards = normals(spine) * np.sign(reach)
    swell = np.sin(np.linspace(0.12, np.pi - 0.12, 2 * teeth + 1)) ** 0.6
    heights = SLIMMEST + (abs(reach) - SLIMMEST) * swell * (np.arange(2 * teeth + 1) % 2)
    back = (spine - outwards * SLIMMEST)[2:-2]
    return np.vstack([spine[0], spine[2:-2] + outwards[2:-2] * heights[:, None], spine[-1], back[::-1]])


def dot(centre: np.ndarray, radius: float) -> np.ndarray:
    return centre + heading(np.linspace(0, 2 * np.pi, 20, endpoint=False)) * max(radius, SLIMMEST)


def blossom(centre: np.ndarray, radius: float, angle: float, count: int = 5) -> list[np.ndarray]:
    """A plum flower whose petals stand a strip apart, or a dot where there is no room for petals."""
    half_angle = np.pi / count
    start = SLIMMEST / np.sin(half_angle)
    # A petal is a wedge closed by a circle, so its sides run parallel to its neighbours'.
    tip = (radius - start) * np.sin(half_angle) / (1 + np.sin(half_angle))
    if tip < SLIMMEST:
        return [dot(centre, 0.4 * radius)]
    sweep = np.linspace(-1, 1, 16) * (np.pi / 2 + half_angle)
    shape = np.vstack([(start, 0), (radius - tip, 0) + tip * heading(sweep)])
    return [centre + turned(shape, angle + 2 * half_angle * number) for number in range(count)]
