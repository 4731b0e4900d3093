"""Random colour schemes, so that the networks must read shapes and references, not memorise colours."""

import colorsys

import cv2
import numpy as np
import torch
from numpy.random import Generator

from danqing.gongbi.colour_parts import PLANT
from danqing.modeling.gongbi_palette import STOPS, Part, mix_palette, ramp_around


def _hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value), np.float32)


def random_palette(rng: Generator) -> np.ndarray:
    between = rng.uniform
    paper = _hsv(between(0.08, 0.15), between(0, 0.3), between(0.82, 1))
    silk = _hsv(between(0.05, 0.14), between(0.3, 0.7), between(0.3, 0.85))
    dyed = _hsv(rng.random(), between(0.05, 0.6), between(0.15, 0.85))
    red = _hsv(between(-0.12, 0.16), between(0.2, 0.9), between(0.6, 1))
    blue = _hsv(between(0.55, 0.9), between(0.2, 0.7), between(0.4, 0.95))
    white = _hsv(between(0, 0.25), between(0, 0.15), between(0.88, 1))
    green = _hsv(between(0.17, 0.5), between(0.2, 0.7), between(0.25, 0.7))
    faded = _hsv(between(0.08, 0.6), between(0.05, 0.45), between(0.18, 0.5))
    palette = mix_palette().numpy()
    palette[Part.GROUND] = rng.choice([paper, silk, dyed], p=[0.4, 0.42, 0.18])
    for part, colour in (
        (Part.FLOWER, rng.choice([red, blue, white], p=[0.52, 0.18, 0.3])),
        (Part.LEAF, rng.choice([green, faded], p=[0.65, 0.35])),
        (Part.BIRD, _hsv(rng.normal(0.08, 0.2), between(0, 0.6), between(0.3, 0.8))),
        (Part.ROCK, _hsv(between(0.05, 0.6), between(0, 0.4), between(0.3, 0.7))),
    ):
        palette[part] = ramp_around(torch.from_numpy(colour)).numpy()
    return palette


def recoloured(rng: Generator, painting: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """A painting on plain paper, with other flowers, leaves and ground."""
    bare = possible == 1 << Part.GROUND
    if not bare.any():
        return painting
    palette, pixels = random_palette(rng), painting / np.float32(255)
    result = pixels / np.median(pixels[bare][::16], 0).clip(0.05) * palette[Part.GROUND, 0]
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    for part in (Part.FLOWER, Part.LEAF):
        known = (possible & 1 << part > 0) & (possible & PLANT != PLANT)
        if known.any() and rng.random() < 0.8:
            depth = (STOPS - 1) / 2 + (np.median(grey[known]) - grey) * rng.uniform(4, 9)
            tones = np.dstack([np.interp(depth, range(STOPS), channel) for channel in palette[part].T])
            cover = cv2.morphologyEx(known.astype(np.float32), cv2.MORPH_CLOSE, np.ones((5, 5))) * ~bare
            result += cv2.GaussianBlur(cover, (0, 0), 0.8)[..., None] * (tones - result)
    return (result.clip(0, 1) * 255).astype(np.uint8)


def aged(rng: Generator, painting: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """As a museum's scan shows it: sunk into the `ground` colour, stained, woven and a little soft."""
    size = painting.shape[1::-1]
    pixels = painting + rng.uniform(0, 0.45) * (255 * ground - painting)
    for cells, depth in ((4, 0.05), (24, 0.025), (size[0] // 2, 0.03)):
        stain = cv2.resize(
            rng.normal(0, depth * rng.random(), (cells, cells)), size, interpolation=cv2.INTER_CUBIC
        )
        pixels *= 1 + stain[..., None]
    return cv2.GaussianBlur(pixels.clip(0, 255).astype(np.uint8), (0, 0), rng.uniform(0.3, 1.2))
