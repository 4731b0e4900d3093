"""A photo takes a painting's strokes and colours at working size, and fine strokes as it is enlarged."""

from functools import lru_cache

import cv2
import numpy as np
import torch
from torch import Tensor

from danqing.artwork import Artwork, Layer
from danqing.errors import InputError
from danqing.masks import blurred
from danqing.modeling.blocks import working_shape
from danqing.modeling.modeling_style import ENLARGED_BEYOND, StyleModel
from danqing.painter import Colourist
from danqing.pictures import Picture, read_picture
from danqing.resizing import resize
from danqing.style.options import StyleOptions
from danqing.style.preset_files import load_preset, networks_mark
from danqing.style.presets import SUFFIX
from danqing.tensors import quick, to_array, to_uint8

MOST_DOUBLED = 8_000_000  # pixels; the refiner would take over 3 GB for more
OTHER_NETWORKS = "The preset was tuned for another model, so its painting was used untuned. Tune it again."


def fitted(rgb: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Averaging near the same size, or a linear enlargement, would wipe out the finest strokes."""
    if rgb.shape[0] * rgb.shape[1] > 2 * shape[0] * shape[1]:
        return resize(rgb, shape)
    return cv2.resize(rgb, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def at_working_size(rgb: np.ndarray, side: float) -> np.ndarray:
    return fitted(rgb, working_shape(rgb.shape[0], rgb.shape[1], round(side), 16))


def _own_colours(picture: Picture) -> np.ndarray:
    """Lifted off the white that it was laid on. Clear parts take the mean colour, and so sway nothing."""
    if picture.alpha is None:
        return picture.rgb
    rgb = 255 - cv2.divide(255 - picture.rgb, cv2.merge([picture.alpha] * 3), scale=255)
    rgb[picture.alpha == 0] = cv2.mean(rgb, picture.alpha)[:3]
    return rgb


def _with_the_photos(made: np.ndarray, photo: np.ndarray, colours: bool, brightness: bool) -> np.ndarray:
    ours, theirs = (cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).astype(np.float32) for rgb in (made, photo))
    if colours:
        ours[..., 1:] = theirs[..., 1:]
    if brightness:  # Only broadly, or the strokes would go too.
        ours[..., 0] += blurred(theirs[..., 0] - ours[..., 0], photo.size**0.5 / 60)
    return cv2.cvtColor(ours.round().clip(0, 255).astype(np.uint8), cv2.COLOR_YCrCb2RGB)


def _painted_share(picture: Picture, options: StyleOptions) -> np.ndarray:
    shape = picture.rgb.shape[:2]
    if options.mask is None:
        return np.full(shape, options.strength, np.float32)
    mask = options.mask
    if abs(np.log(mask.rgb.shape[0] / mask.rgb.shape[1] * shape[1] / shape[0])) > 0.05:
        sizes = (" x ".join(map(str, some.rgb.shape[1::-1])) for some in (mask, picture))
        raise InputError("mask: it is {}, and must have the proportions of the picture, {}".format(*sizes))
    # On a clear layer, whatever was brushed in protects, in any colour.
    kept = cv2.cvtColor(mask.rgb, cv2.COLOR_RGB2GRAY) if mask.alpha is None else mask.alpha
    return (255 - resize(kept, shape)) * np.float32(options.strength / 255)


class StylePainter(Colourist[StyleOptions]):
    options = StyleOptions

    def __init__(self, model: StyleModel) -> None:
        self.model, self._mark = model, networks_mark(model)
        self._code_of = lru_cache(8)(self._read_painting)

    def paint(self, picture: Picture, options: StyleOptions) -> Artwork:
        code, notes = self._code(options.reference, options.preset)
        if options.second_reference or options.second_preset:
            second, more = self._code(options.second_reference, options.second_preset)
            code, notes = self.model.blend(code, second, options.blend), notes or more
        photo, chance = _own_colours(picture), torch.Generator().manual_seed(options.seed)
        small = at_working_size(photo, self.model.config.working_size / options.stroke_size)
        with quick(self.model.device):
            detail = code.new_full((1, 1), options.detail)
            painted = self.model.paint(self._tensor(small), code, detail, chance)
            enlarging = small.size * ENLARGED_BEYOND**2 < photo.size
            made = to_uint8((self.model.smoothed(painted) if enlarging else painted)[0])
            if options.keep_colours or options.keep_brightness:
                made = _with_the_photos(made, small, options.keep_colours, options.keep_brightness)
            while self.model.refiner and made.size < min(photo.size / ENLARGED_BEYOND**2, 3 * MOST_DOUBLED):
                made = self._doubled(made, code, chance)
        made = fitted(made, photo.shape)
        if options.mask or options.strength < 1:
            share = _painted_share(picture, options)
            made = cv2.blendLinear(made, photo, share, 1 - share)
        pixels = cv2.cvtColor(made, cv2.COLOR_RGB2RGBA)
        if picture.alpha is not None:
            pixels[..., 3] = picture.alpha
        given = (picture, options.reference, options.second_reference, options.mask)
        inputs = tuple(source.path for source in given if source and source.path)
        return Artwork((Layer("painting", pixels),), picture.dpi, inputs, notes)

    def _read_painting(self, painting: Picture) -> Tensor:
        rgb = at_working_size(_own_colours(painting), self.model.config.working_size)
        return self.model.code_of(self._tensor(rgb))

    def _code(self, reference: Picture | None, preset: str | None) -> tuple[Tensor, tuple[str, ...]]:
        names = list(self.model.config.presets)
        if reference:
            return self._code_of(reference), ()
        if preset and preset.lower().endswith(SUFFIX):
            tuned = load_preset(preset)
            if tuned.networks != self._mark or tuned.code.shape != self.model.presets.shape[1:]:
                return self._code_of(read_picture(tuned.painting)), (OTHER_NETWORKS,)
            return torch.tensor(tuned.code)[None].to(self.model.presets), ()
        if not names:
            raise InputError("this model has no presets, so it needs a reference")
        if preset and preset not in names:
            raise InputError(f"preset: {preset!r} is not a {SUFFIX} file or one of {', '.join(names)}")
        return self.model.presets[None, names.index(preset) if preset else 0], ()

    def _doubled(self, rgb: np.ndarray, code: Tensor, chance: torch.Generator) -> np.ndarray:
        light = self._tensor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[..., None])
        fine = to_array(torch.add(*self.model.fine_strokes(light, code, chance))[0, 0])
        large = cv2.resize(rgb, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        return cv2.addWeighted(
            large, 1, cv2.merge([cv2.convertScaleAbs(fine.clip(-0.5), None, 255, 128)] * 3), 1, -128
        )
