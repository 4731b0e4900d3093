"""Which way hair, cloth and fur run."""

import cv2
import numpy as np

from danqing.masks import blurred, depth


def _axis(values: np.ndarray) -> np.ndarray:
    """The direction along the level lines, with its angle doubled so that opposites add up."""
    x, y = cv2.Scharr(values, -1, 1, 0, scale=1 / 32), cv2.Scharr(values, -1, 0, 1, scale=1 / 32)
    return np.dstack([y * y - x * x, -2 * x * y])


def flow_in(region: np.ndarray, light: np.ndarray, reach: float) -> np.ndarray:
    """Doubled directions as complex numbers: the photo's grain where it is clear, else the region's edge."""
    grain = _axis(blurred(light, 0.7))
    grain /= np.hypot(grain[..., 0], grain[..., 1])[..., None] + 2e-4
    inland = depth(region).clip(0, 1e3)
    contour = _axis(blurred(inland, 1.5)) * (0.1 + 0.7 * np.exp(-inland / reach))[..., None]
    hanging = np.array([-0.02, 0], np.float32)
    return blurred((grain + contour + hanging) * region[..., None], reach).view(np.complex64)[..., 0]


def streamlines(flow: np.ndarray, seeds: np.ndarray, step: float, count: int) -> np.ndarray:
    """`(seeds, 2 * count + 1, 2)`: lines that follow the flow for `count` steps each way from each seed."""
    directions = np.exp(0.5j * np.angle(flow)).astype(np.complex64)
    last_x, last_y = flow.shape[1] - 1, flow.shape[0] - 1

    def at(spots: np.ndarray) -> np.ndarray:
        return directions[
            (spots.imag + 0.5).clip(0, last_y).astype(int), (spots.real + 0.5).clip(0, last_x).astype(int)
        ]

    start = seeds[:, 0] + 1j * seeds[:, 1]
    path, course = [np.stack([start, start])], at(start) * np.array([[-1], [1]])
    for _ in range(count):
        turn = np.angle((at(path[-1] + course * step) * course.conj()) ** 2) / 2
        course = course * np.exp(1j * (0.6 * turn).clip(-0.085, 0.085))  # A blade turns gently.
        path.append(path[-1] + course * step)
    back, forth = np.stack(path, 2)
    lines = np.hstack([back[:, :0:-1], forth])
    return np.stack([lines.real, lines.imag], 2)
