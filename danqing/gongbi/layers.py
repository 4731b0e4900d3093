"""Gives each region its ramp, and lays the ground, the flats and the washes."""

from dataclasses import dataclass

import cv2
import numpy as np

from danqing.artwork import Layer, looked_up, packed, unpacked
from danqing.gongbi.washes import Layout
from danqing.modeling.gongbi_palette import STOPS, Part, ramp, ramp_around
from danqing.options import TRANSPARENT, Hint
from danqing.regions import hinted


@dataclass(frozen=True)
class Colouring:
    ramps: np.ndarray  # (count, STOPS, 3) in [0, 1]; the parts' own come first
    choice: np.ndarray  # each region's ramp
    parts: np.ndarray  # each region's part, as corrected
    cleared: np.ndarray  # whether each region is left transparent


def colouring(layout: Layout, palette: np.ndarray, hints: list[Hint]) -> Colouring:
    """A later hint on a region replaces an earlier one."""
    ramps, parts = list(palette), layout.parts.copy()
    choice, cleared = parts.astype(np.int32), np.zeros(len(parts), bool)
    for region, value in dict(hinted(layout.full_regions, hints)).items():
        if value.startswith("#"):
            even = ramp([value])
            choice[region] = len(ramps)
            ramps.append((even if layout.open_ground[region] else ramp_around(even[0])).numpy())
        else:
            cleared[region] = value == TRANSPARENT
            choice[region] = parts[region] = Part.GROUND if cleared[region] else Part[value.upper()]
    return Colouring(np.stack(ramps), choice, parts, cleared)


def paint_layers(
    colours: Colouring, regions: np.ndarray, wash: np.ndarray, texture: np.ndarray
) -> list[Layer]:
    """Flats are each ramp's palest tone. Washes multiply them down the ramp, and let the weave show."""
    nearness = np.maximum(0, 1 - np.abs(np.linspace(0, STOPS - 1, 256)[:, None] - np.arange(STOPS)))
    tones = np.einsum("ds,rsc->rdc", nearness, colours.ramps)
    flats = tones.max(1).clip(1 / 255)
    glazes = tones / flats[:, None]
    glazes[Part.GROUND] = 1
    painted = np.arange(len(flats)) != Part.GROUND
    ground = packed(flats[Part.GROUND], ~colours.cleared)
    flat_of_region = packed(flats, painted)[colours.choice]
    glaze_table = packed(glazes, painted[:, None])

    washes = unpacked(looked_up(glaze_table.ravel(), looked_up(colours.choice * 256, regions) + wash))
    ground_layer = unpacked(looked_up(ground, regions))
    _weave(texture, ground_layer, washes)
    return [
        Layer("ground", ground_layer),
        Layer("flats", unpacked(looked_up(flat_of_region, regions))),
        Layer("washes", washes, multiply=True),
    ]


def _weave(texture: np.ndarray, ground: np.ndarray, washes: np.ndarray) -> None:
    """In place, and apart from the rest, so that its full-size copies are soon let go."""
    grain = cv2.merge([texture, texture, texture, np.full_like(texture, 255)])
    cv2.multiply(ground, grain, ground, 1 / 255)
    cv2.copyTo(cv2.multiply(washes, grain, grain, 1 / 255), washes[..., 3].copy(), washes)
