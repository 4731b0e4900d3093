"""Lays flats and shading at full size, with the hints on top."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import ImageColor

from danqing.anime.flats import Flats
from danqing.artwork import Layer, looked_up, packed, unpacked
from danqing.masks import blurred
from danqing.options import TRANSPARENT, Hint
from danqing.regions import hinted
from danqing.resizing import resize

CEL_SHADOW = (212, 200, 222)
CEL_EDGE = 0.89  # Where soft shading is darker than this, a cel has its shadow.
LINE_TINT = 0.42


@dataclass(frozen=True)
class Fills:
    """For each region."""

    colours: np.ndarray
    is_ground: np.ndarray
    cleared: np.ndarray
    hinted: np.ndarray


@dataclass(frozen=True)
class Finish:
    """At full size."""

    shade: np.ndarray  # RGBA to multiply by
    backdrop: np.ndarray | None  # packed; takes the place of the ground's flats


def fills(flats: Flats, regions: np.ndarray, hints: list[Hint]) -> Fills:
    nothing = np.zeros_like(flats.is_ground)
    result = Fills(flats.swatches[flats.swatch_of], flats.is_ground, nothing, nothing.copy())
    for region, value in dict(hinted(regions, hints)).items():
        result.hinted[region], result.cleared[region] = True, value == TRANSPARENT
        if value != TRANSPARENT:
            result.colours[region] = np.array(ImageColor.getrgb(value)) / 255
    return result


def _enlarged(colours: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Opaque RGBA, packed."""
    small = unpacked(packed(colours, np.ones((), bool)))
    return resize(small, shape).view(np.uint32)[..., 0]


def finishing(flats: Flats, regions: np.ndarray, finish: str) -> Finish:
    if finish == "flat":
        return Finish(np.full((*regions.shape, 4), 255, np.uint8), None)
    if finish == "soft":
        shade = _enlarged(flats.shade, regions.shape)
    else:
        light = cv2.resize(
            blurred(flats.shade.mean(2), 1), regions.shape[::-1], interpolation=cv2.INTER_CUBIC
        )
        tones = packed(np.linspace((255, 255, 255), CEL_SHADOW, 256) / 255, np.ones((), bool))
        steepness = 10_000 * max(regions.shape) / max(flats.shade.shape)
        shade = looked_up(tones, ((CEL_EDGE - light) * steepness).clip(0, 255).astype(np.uint8))
    shade |= looked_up(flats.is_ground * np.uint32(0xFFFFFFFF), regions)
    return Finish(
        unpacked(shade), None if flats.backdrop is None else _enlarged(flats.backdrop, regions.shape)
    )


def paint_layers(filled: Fills, regions: np.ndarray, finish: Finish, split: bool) -> list[Layer]:
    """A hinted region is shaded in grey, since the network's tints belong to the colour that it replaced."""
    behind, shade = np.where(filled.is_ground[:, None], filled.colours, 1), finish.shade
    background = looked_up(packed(behind, ~filled.cleared), regions)
    if finish.backdrop is not None:
        np.copyto(background, finish.backdrop, where=looked_up(filled.is_ground & ~filled.hinted, regions))
    layers = [Layer("background", unpacked(background))]
    table = packed(filled.colours, ~filled.is_ground & ~filled.cleared)
    if split:
        for colour in np.unique(table[~filled.is_ground & ~filled.cleared]):
            name = "flat #" + colour.tobytes()[:3].hex()
            layers.append(Layer(name, unpacked(looked_up(table * (table == colour), regions))))
    else:
        layers.append(Layer("flats", unpacked(looked_up(table, regions))))
    if filled.hinted.any():
        shade, where = shade.copy(), np.flatnonzero(looked_up(filled.hinted, regions))
        pixels, owners = shade.reshape(-1, 4), regions.ravel()[where]
        grey = np.where(filled.is_ground[owners] | filled.cleared[owners], 255, pixels[where, 1].clip(200))
        pixels[where] = np.stack([grey, grey, grey, 255 * ~filled.cleared[owners]], 1)
    return [*layers, Layer("shading", shade, multiply=True)]


def tinted(ink: np.ndarray, flats: Flats, regions: np.ndarray) -> np.ndarray:
    """Lines in a deep tone of the flat that they lie on. Solid blacks, and lines on the ground, stay."""
    deep = flats.swatches[flats.swatch_of] ** 2 * LINE_TINT * ~flats.is_ground[:, None]
    tint = unpacked(looked_up(packed(deep, np.zeros(len(deep), bool)), regions))
    reach = 2 * round(regions.size**0.5 / 250) + 3
    solid = cv2.morphologyEx(ink[..., 3], cv2.MORPH_OPEN, np.ones((reach, reach))) > 200
    tint = cv2.blur(tint, (reach, reach))
    tint[solid] = 0
    return cv2.max(ink, tint)
