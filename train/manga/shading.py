"""Cel shadows, the shine on hair, and the glow of an iris."""

import cv2
import numpy as np
from numpy.random import Generator

from danqing.masks import blurred
from danqing.modeling.configuration_anime import Role

SHADOW = np.array([0.8, 0.74, 0.84], np.float32)


def _shine(rng: Generator, shape: tuple[int, ...], centre: np.ndarray, head: float) -> np.ndarray:
    """A jagged ring round the crown."""
    x = ((np.arange(shape[1]) - centre[0]) / head).astype(np.float32)
    y = ((np.arange(shape[0]) - centre[1]) / head).astype(np.float32)[:, None]
    widths = np.interp(x, np.linspace(-1, 1, 25), np.pad(rng.uniform(0.03, 0.15, 23), 1)).astype(np.float32)
    return np.abs(y + 0.62 + 0.12 * x**2) < widths


def shade_of(
    rng: Generator, owners: np.ndarray, roles: np.ndarray, heads: list[np.ndarray], head: float
) -> np.ndarray:
    """Positive in shadow and negative in a highlight. `owners` numbers the pieces from back to front."""
    shift = round(0.13 * head), round(rng.choice([-0.09, 0.09]) * head)
    hair, above = roles == Role.HAIR, np.roll(roles, shift, (0, 1))
    # What lies in front, towards the light, casts a shadow; and a form's far side turns away from it.
    cast = (np.roll(owners, shift, (0, 1)) > owners) & (above != roles)
    cast &= (above < Role.IRIS) | (above > Role.MOUTH)
    far = (np.roll(roles, -2 * shift[1], 1) != roles) & (roles != Role.SKIN) & (roles != Role.WHITE)
    shade = (cast | far) * np.float32(rng.uniform(0.6, 1.2))
    for centre in heads:
        shade[hair & _shine(rng, roles.shape, centre, head)] = -0.8
    shade = blurred(shade, rng.choice([0.01, 0.04]) * head + 0.3) * (roles != Role.GROUND)
    shade[~hair] = shade[~hair].clip(0)
    count, irises, boxes, _ = cv2.connectedComponentsWithStats((roles == Role.IRIS).view(np.uint8))
    if count > 1:
        rows, columns = np.nonzero(irises)
        _, top, _, height, _ = boxes[irises[rows, columns]].T
        shade[rows, columns] = np.interp((rows - top + 0.5) / height, (0, 0.55, 1), (2.2, 0, -0.9))
    return shade


def shaded(flats: np.ndarray, shade: np.ndarray) -> np.ndarray:
    shade = shade[..., None]
    return flats * (1 + shade.clip(0) * (SHADOW - 1)) - 0.5 * shade.clip(None, 0) * (1 - flats)
