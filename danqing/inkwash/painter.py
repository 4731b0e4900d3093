"""A photo becomes an ink painting: read the scene, plan, brush, then soak it into the paper at full size."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from danqing.artwork import Artwork, Layer, looked_up, unpacked
from danqing.grounds import texture
from danqing.inkwash.options import WETNESS, InkwashOptions
from danqing.inkwash.seal import stamped
from danqing.inkwash.soaking import bled, calmed, enlarged
from danqing.inkwash.stages import InkPainting
from danqing.inkwash.tints import tint
from danqing.masks import blurred
from danqing.modeling.configuration_inkwash import Scene
from danqing.modeling.inkwash_plan import Survey, bareness, ink_plan, survey
from danqing.modeling.inkwash_tone import softened
from danqing.modeling.modeling_inkwash import InkwashModel
from danqing.painter import Colourist
from danqing.pictures import Picture
from danqing.resizing import resize
from danqing.tensors import quick, to_array

GROUNDS = {"paper": (244, 237, 222), "silk": (232, 214, 176), "plain": (255, 255, 255)}
FIBRE = 2.8  # deepens the texture, since so much of the ground shows
INK = (16, 16, 19)


@dataclass(frozen=True, eq=False)
class Photo:
    rgb: np.ndarray  # at working size
    pixels: Tensor
    seen: Survey | None  # None if the model takes no plan


@dataclass(frozen=True, eq=False)
class Brushwork:
    ink: np.ndarray  # density, at the brush's size
    wetness: np.ndarray  # at the same size
    painted: np.ndarray  # 0 in the void, at working size


class InkwashPainter(Colourist[InkwashOptions]):
    options = InkwashOptions
    artwork = InkPainting

    def __init__(self, model: InkwashModel) -> None:
        self.model: InkwashModel = model
        self._photo, self._brushwork = lru_cache(1)(self._read_photo), lru_cache(1)(self._brush)
        self._look = lru_cache(4)(lambda picture: model.look_at(self._tensor(self._working(picture.rgb))))

    def paint(self, picture: Picture, options: InkwashOptions) -> Artwork:
        photo, shape, seed = self._photo(picture), picture.rgb.shape[:2], options.seed
        work = self._brushwork(photo, options.reference, options.preset, options.void, seed)
        paper = np.outer(np.linspace(0, 1, 256) ** FIBRE, GROUNDS[options.ground]).round().astype(np.uint8)
        layers = [Layer("paper", _coloured(texture(options.ground, shape, seed), paper, np.full(256, 255)))]
        if options.tint != "none":
            colours = (255 * tint(options.tint, photo.rgb, work.ink, work.painted)).round().astype(np.uint8)
            layers.append(Layer("tint", resize(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA), shape), True))
        levels = np.linspace(0, 1, 256)
        # Under a tint the washes are thinner, so that the colour shows; the blacks stay.
        depth = levels if options.tint == "none" else levels * (0.55 + 0.45 * levels**2)
        layers.append(
            Layer("ink", _coloured(enlarged(work.ink, work.wetness, shape, seed), np.array(INK), 255 * depth))
        )
        if options.seal:
            layers.append(Layer("seal", stamped(options.seal, options.carving, work.ink, shape, seed)))
        return self.finished(layers, picture, options.strength, options.reference)

    def _read_photo(self, picture: Picture) -> Photo:
        rgb = self._working(picture.rgb)
        pixels = self._tensor(rgb)
        if not self.model.config.use_plan:
            return Photo(rgb, pixels, None)
        scene = self.model.read(pixels)
        if picture.alpha is not None:  # What is cut away is left bare, like sky.
            kept = self._tensor(self._working(picture.alpha)[..., None])
            scene = scene * kept
            scene[:, Scene.SKY] += 1 - kept[:, 0]
        return Photo(rgb, pixels, survey(pixels, scene))

    def _brush(
        self, photo: Photo, reference: Picture | None, preset: str, void: float, seed: int
    ) -> Brushwork:
        stored = self.model.stored_style(WETNESS[preset]), photo.pixels.new_tensor(WETNESS[preset])
        style, wet = self._look(reference) if reference else stored
        source = photo.pixels if photo.seen is None else softened(ink_plan(photo.seen, wet, void))
        with quick(self.model.device):
            made = self.model.paint(source, style, torch.Generator().manual_seed(seed))
        ink = to_array(1 - made[0].mean(0)).clip(0, 1)
        if photo.seen is None:
            return Brushwork(ink, np.zeros_like(ink), np.ones(photo.rgb.shape[:2], np.float32))
        # A stroke may run a little past the plan, but no speck may stand alone in the void.
        allowed = blurred(to_array(F.max_pool2d(1 - source[0, :1], 5, 1, 2)[0]), 1)
        ink = calmed(ink, to_array(source[0, 0])) * resize(((allowed - 0.01) * 25).clip(0, 1), ink.shape)
        wetness = resize(to_array((0.15 + 0.95 * wet**2) * (1 - source[:, 1:] ** 2))[0, 0], ink.shape)
        return Brushwork(bled(ink, wetness, seed), wetness, to_array(1 - bareness(photo.seen, void))[0, 0])


def _coloured(levels: np.ndarray, colours: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """RGBA from one uint8 channel, and each of its 256 levels' colour and alpha."""
    table = np.column_stack([np.broadcast_to(colours, (256, 3)), alphas]).round().astype(np.uint8, order="C")
    return unpacked(looked_up(table.view(np.uint32).ravel(), levels))
