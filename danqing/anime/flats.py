"""Splits the network's soft colours into one flat colour for each region, and the shading over them."""

from dataclasses import dataclass

import cv2
import numpy as np

from danqing.lineart import resize
from danqing.masks import blurred, pieces, shrunk
from danqing.modeling.configuration_anime import Role
from danqing.regions import borders, flood, inland

STRAY = 0.2  # A patch this far in RGB from its region's colour is something else, whose outline is open.
SMALLEST_STRAY = 1 / 500  # of the page
ALIKE = 0.075  # Flats this near in RGB become one colour.
SHADOW = np.array([0.83, 0.78, 0.86], np.float32)
MOST_COLOURS = 48
SURE_OF_GROUND = 0.6


@dataclass(frozen=True, eq=False)
class Flats:
    regions: np.ndarray
    swatches: np.ndarray  # (colours, 3) in [0, 1]
    swatch_of: np.ndarray  # each region's
    is_ground: np.ndarray  # each region's
    shade: np.ndarray  # (h, w, 3) in [0, 1], at the network's size: what the flats are multiplied by


def _nearest(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(values, (shape[1], shape[0]), interpolation=cv2.INTER_NEAREST_EXACT)


class _Tally:
    """Means over each region of values at the network's size. Pixels by a region's edge count for little."""

    def __init__(self, regions: np.ndarray, ink: np.ndarray, shape: tuple[int, ...]) -> None:
        self.count, self.small = regions.max() + 1, _nearest(regions, shape)
        self.trust = np.where(inland(self.small, 1), 1, 0.03) * (1.02 - resize(ink.astype(np.float32), shape))
        # A region too small to show at that size takes the pixel in which it lies.
        self.home = np.zeros(self.count, int)
        self.home[regions] = _nearest(
            np.arange(self.small.size, dtype=np.int32).reshape(self.small.shape), regions.shape
        )
        self.weights = np.bincount(self.small.ravel(), self.trust.ravel(), self.count)

    def mean(self, values: np.ndarray) -> np.ndarray:
        flat = values.reshape(self.small.size, -1)
        sums = [
            np.bincount(self.small.ravel(), channel * self.trust.ravel(), self.count) for channel in flat.T
        ]
        return (np.stack(sums, 1) + 1e-3 * flat[self.home]) / (self.weights[:, None] + 1e-3)


def _split(
    regions: np.ndarray, ink: np.ndarray, tally: _Tally, apart: np.ndarray, drawn: float
) -> np.ndarray:
    """Splits off the patches that stand `apart`, if at least the share `drawn` of their border is a line."""
    labels, areas = pieces(shrunk(apart & inland(tally.small, 1), 1))
    strays = np.where((areas > SMALLEST_STRAY * labels.size)[labels], labels, 0)
    if not strays.any():
        return regions
    # The ground between a stray and its host is shared out again, so that their border finds any line.
    hosts = np.bincount(tally.small[strays > 0], minlength=tally.count) > 0
    contested = _nearest(cv2.dilate((strays > 0).view(np.uint8), np.ones((7, 7))), regions.shape) > 0
    found = _nearest(np.unique(strays, return_inverse=True)[1].astype(np.int32), regions.shape) * ~ink
    seeds = np.where(contested & (hosts[regions] | ink), 0, regions)
    seeds = np.where((found > 0) & hosts[regions], found + tally.count - 1, seeds)
    split = flood(seeds.astype(np.int32), ink)
    if not drawn:
        return split
    here, there, inked = borders(split, ink)
    host_of, seeded = np.zeros(seeds.max() + 1, int), seeds >= tally.count
    host_of[seeds[seeded]] = regions[seeded]
    facing = there == host_of[here]
    lengths, lined = (
        np.bincount(here[facing], weights, split.max() + 1) for weights in (None, inked[facing])
    )
    # One that is left with no border at all has taken over a closed region, against that region's vote.
    failed = (lined <= drawn * lengths) & (np.arange(len(lengths)) >= tally.count)
    return np.where(failed[split], regions, split)


def _swatches(colours: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The largest regions set the colours, and the rest take the nearest."""
    chosen, distances = list[int](), np.full(len(colours), np.inf)
    while len(chosen) < MOST_COLOURS and (distances > ALIKE).any():
        chosen.append(int(np.where(distances > ALIKE, weights, -1).argmax()))
        distances = np.minimum(distances, np.linalg.norm(colours - colours[chosen[-1]], axis=1))
    return colours[chosen], np.linalg.norm(colours[:, None] - colours[chosen], axis=2).argmin(1)


def _shade(tally: _Tally, ratios: np.ndarray) -> np.ndarray:
    """Carried from the middle of each region out to its edge, where the network's colours run together."""
    trust = (tally.trust**2).astype(np.float32)[..., None]
    return (blurred(ratios.clip(0, 1.2) * trust, 1.3) / blurred(trust, 1.3)[..., None]).clip(0, 1)


def flats_from_colours(
    regions: np.ndarray, ink: np.ndarray, colours: np.ndarray, ground: np.ndarray
) -> Flats:
    """`colours` is `(h, w, 3)` in [0, 1], and `ground` the probability of background at that size."""
    tally = _Tally(regions, ink, colours.shape)
    apart = np.linalg.norm(blurred(colours, 1.5) - tally.mean(colours)[tally.small], axis=2) > STRAY
    regions = _split(regions, ink, tally, apart, drawn=0)
    tally = _Tally(regions, ink, colours.shape)
    mean = tally.mean(colours)
    # Shading can only darken, so a flat is its region's colour in the light.
    lit = (mean + 1.1 * np.sqrt((tally.mean(colours**2) - mean**2).clip(0))).clip(0.02, 1)
    swatches, swatch_of = _swatches(lit, tally.weights)
    shade = _shade(tally, colours / swatches[swatch_of][tally.small])
    return Flats(regions, swatches, swatch_of, tally.mean(ground)[:, 0] > SURE_OF_GROUND, shade)


def _voted(tally: _Tally, roles: np.ndarray) -> np.ndarray:
    votes = tally.mean(roles)
    return np.where(votes[:, Role.GROUND] > SURE_OF_GROUND, Role.GROUND, 1 + votes[:, 1:].argmax(1))


def flats_from_roles(
    regions: np.ndarray, ink: np.ndarray, roles: np.ndarray, palette: np.ndarray, shading: np.ndarray
) -> Flats:
    """`roles` is `(h, w, roles)` probabilities, the ground's first; `shading` is the network's factor."""
    tally = _Tally(regions, ink, roles.shape)
    own = np.take_along_axis(roles, _voted(tally, roles)[tally.small][..., None], 2)[..., 0]
    regions = _split(regions, ink, tally, (own < 0.4) & (roles.max(2) > 0.55), drawn=0.22)
    tally = _Tally(regions, ink, roles.shape)
    role_of = _voted(tally, roles)
    lit = tally.mean(shading).clip(0.9)[tally.small] * 1.04
    shade = _shade(tally, shading / lit) * _shadows(role_of[tally.small])
    return Flats(regions, palette, role_of, role_of == Role.GROUND, shade)


def _shadows(roles: np.ndarray) -> np.ndarray:
    """A palette brings no light with it, so light is taken to fall from the upper left."""
    step = max(1, round(roles.size**0.5 / 60))
    padded, (height, width) = np.pad(roles, 2 * step, "edge"), roles.shape
    above, beyond = padded[:height, step : step + width], padded[2 * step : -2 * step, 4 * step :]
    cast = (above != roles) & ~np.isin(above, (Role.GROUND, Role.SKIN, Role.IRIS, Role.WHITE, Role.MOUTH))
    shaded = blurred((cast & (roles != Role.WHITE)) | (beyond == Role.GROUND), 0.45 * step)
    return 1 + shaded[..., None] * (SHADOW - 1)
