"""A sketch becomes a coloured picture: read, match to the reference, flat, shade at full size."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from danqing import lineart
from danqing.anime.flats import Flats, flats_from_colours, flats_from_roles
from danqing.anime.layers import fills, paint_layers, shading, tinted
from danqing.anime.options import AnimeOptions
from danqing.anime.schemes import borrowed_palette, preset_palette
from danqing.artwork import Artwork, Layer
from danqing.modeling.configuration_anime import Role
from danqing.modeling.modeling_anime import AnimeModel, Look, Reading
from danqing.painter import Colourist
from danqing.pictures import Picture
from danqing.regions import Outlines
from danqing.tensors import to_array

RELATED = 0.65  # the least kinship of a reference that shows the sketch's own subject
UNRELATED = "The reference seems to show something else, so only its palette was used."


@dataclass(frozen=True, eq=False)
class Sketch:
    ink_layer: np.ndarray
    outlines: Outlines
    pixels: Tensor  # at working size
    reading: Reading | None


@dataclass(frozen=True, eq=False)
class Flatted:
    flats: Flats
    regions: np.ndarray  # at full size
    by_role: bool


def _array(maps: Tensor) -> np.ndarray:
    return to_array(maps[0].permute(1, 2, 0))


class AnimePainter(Colourist[AnimeOptions]):
    options = AnimeOptions

    def __init__(self, model: AnimeModel) -> None:
        self.model: AnimeModel = model
        self._sketch = lru_cache(1)(self._read_sketch)
        self._look = lru_cache(4)(self._read_look)
        self._flatted = lru_cache(1)(self._flat)
        self._shading = lru_cache(1)(
            lambda done, finish: shading(done.flats, done.regions, finish, done.by_role)
        )

    def paint(self, picture: Picture, options: AnimeOptions) -> Artwork:
        sketch = self._sketch(picture)
        done = self._flatted(sketch, options.reference, options.preset, options.seed, options.gap)
        filled, shade = fills(done.flats, done.regions, options.hints), self._shading(done, options.finish)
        lines = tinted(sketch.ink_layer, done.flats, done.regions) if options.tint_lines else sketch.ink_layer
        layers = [*paint_layers(filled, done.regions, shade, options.split_flats), Layer("lines", lines)]
        notes = (UNRELATED,) if options.reference and done.by_role else ()
        return self.finished(layers, picture, options.strength, options.reference, notes)

    def _read_sketch(self, picture: Picture) -> Sketch:
        lines = lineart.firmed(lineart.on_white(picture))  # Faint pencil would vanish under colour.
        grey, ink_layer = lineart.darkest_channel(lines), lineart.ink_layer(lines)
        ink_layer.setflags(write=False)  # Every artwork of this sketch shares it.
        pixels = self._tensor(np.dstack([lineart.firmed(self._working(grey))] * 3))
        return Sketch(ink_layer, Outlines(grey), pixels, self.model.read(pixels))

    def _read_look(self, reference: Picture) -> Look:
        return self.model.look_at(self._tensor(self._working(reference.rgb)))

    def _flat(
        self, sketch: Sketch, reference: Picture | None, preset: str, seed: int, gap: float | None
    ) -> Flatted:
        palette, outlines, reading = preset_palette(preset, seed), sketch.outlines, sketch.reading
        regions, look = outlines.regions(gap), None if reference is None else self._look(reference)
        if reference and look and reading and self.model.kinship(reading, look) < RELATED:
            assert look.palette is not None and look.seen is not None
            read, seen = (values[0].cpu().numpy() for values in (look.palette, look.seen))
            palette, look = borrowed_palette(reference.rgb, read, seen, palette), None
        by_role = look is None and reading is not None
        look = look or self.model.look_of_palette(
            torch.from_numpy(palette)[None].to(self.model.device), reading
        )
        made = self.model.colour(sketch.pixels, reading, look)
        colours = _array(made.colours).clip(0, 1)
        if made.roles is None or made.shading is None:
            flats = flats_from_colours(regions, outlines.ink, colours, np.zeros(colours.shape[:2]))
        elif by_role:
            flats = flats_from_roles(
                regions, outlines.ink, _array(made.roles.softmax(1)), palette, _array(made.shading)
            )
        else:
            roles = _array(made.roles.softmax(1))
            # The whites of the eyes are smaller than a patch, so matching muddies them.
            colours += (0.97 - colours) * (2 * roles[..., Role.WHITE, None] - 0.5).clip(0, 1)
            flats = flats_from_colours(regions, outlines.ink, colours, roles[..., Role.GROUND])
        return Flatted(flats, outlines.at_full_size(flats.regions), by_role)
