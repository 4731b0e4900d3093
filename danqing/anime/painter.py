"""A sketch becomes a coloured picture: read, match to the reference, flat, shade at full size."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from danqing import lineart
from danqing.anime.eyes import with_eyes_closed_off
from danqing.anime.flats import Flats, Maps, flats_from_painting, flats_from_roles, flats_from_sheet
from danqing.anime.layers import fills, finishing, paint_layers, tinted
from danqing.anime.options import AnimeOptions
from danqing.anime.schemes import borrowed_palette, preset_palette
from danqing.anime.swatches import Swatches, read_swatches
from danqing.anime.tally import Tally
from danqing.artwork import Artwork, Layer
from danqing.errors import InputError
from danqing.modeling.configuration_anime import Role
from danqing.modeling.modeling_anime import AnimeModel, Colouring, Look, Reading
from danqing.painter import Colourist, inferring
from danqing.pictures import Picture, PictureSource, read_picture
from danqing.regions import Outlines
from danqing.resizing import resize
from danqing.tensors import to_array
from danqing.tracing import traced

RELATED = 0.68  # the least kinship of a reference that shows the sketch's own subject
TONED = 0.03  # the least share of a page in grey tones that shows them to be meant
SAMPLES = 7  # the most pictures of a series that are compared with the reference
UNRELATED = "The reference seems to show something else, so only its palette was used."


@dataclass(frozen=True, eq=False)
class Sketch:
    ink_layer: np.ndarray
    outlines: Outlines
    tones: np.ndarray  # at working size
    pixels: Tensor  # at working size
    reading: Reading | None


@dataclass(frozen=True, eq=False)
class Source:
    """What is kept of a reference."""

    look: Look
    swatches: Swatches


@dataclass(frozen=True, eq=False)
class Flatted:
    flats: Flats
    regions: np.ndarray  # at full size
    matched: bool


def _array(maps: Tensor) -> np.ndarray:
    return to_array(maps[0].permute(1, 2, 0))


def _roles(logits: Tensor) -> np.ndarray:
    return _array(logits.softmax(1))


def _unknown_roles(shape: tuple[int, ...]) -> np.ndarray:
    """For a model that has no matcher to read them."""
    return np.full((*shape[:2], len(Role)), 1 / len(Role), np.float32)


def _maps(made: Colouring, tones: np.ndarray) -> Maps:
    colours = _array(made.colours).clip(0, 1)
    tone = resize(tones, colours.shape)[..., None] / np.float32(255)
    if made.roles is None or made.shading is None:
        return Maps(colours, _unknown_roles(colours.shape), np.ones_like(colours), tone)
    return Maps(colours, _roles(made.roles), _array(made.shading), tone)


def _use(kinship: float) -> str:
    return "match" if kinship >= RELATED else "palette"


class AnimePainter(Colourist[AnimeOptions]):
    options = AnimeOptions

    def __init__(self, model: AnimeModel) -> None:
        self.model: AnimeModel = model
        self._sketch = lru_cache(1)(self._read_sketch)
        self._source = lru_cache(4)(self._read_source)
        self._flatted = lru_cache(1)(self._flat)
        self._finish = lru_cache(1)(lambda done, finish: finishing(done.flats, done.regions, finish))

    def settle(self, pictures: Sequence[PictureSource | Picture], **options: Any) -> dict[str, Any]:
        """One `reference_use` for all the pictures, from a few that are spread through the series."""
        settings, kinships = self.options.given(options | {"hints": None}), []
        if settings.reference is None or settings.reference_use != "auto":
            return {}
        with inferring():
            for index in np.linspace(0, len(pictures) - 1, min(SAMPLES, len(pictures))).round().astype(int):
                with suppress(InputError):  # A bad file is reported when its turn comes to be painted.
                    sketch = self._sketch(read_picture(pictures[index]), settings.extract_lines)
                    kinships.append(self._kinship(sketch, settings.reference))
        # Close-ups and other characters match less well, so the better pages decide.
        return {"reference_use": _use(float(np.percentile(kinships, 75))) if kinships else "match"}

    def paint(self, picture: Picture, options: AnimeOptions) -> Artwork:
        sketch = self._sketch(picture, options.extract_lines)
        done = self._flatted(
            sketch, options.reference, options.reference_use, options.preset, options.seed, options.gap
        )
        filled, finish = fills(done.flats, done.regions, options.hints), self._finish(done, options.finish)
        lines = tinted(sketch.ink_layer, done.flats, done.regions) if options.tint_lines else sketch.ink_layer
        layers = [*paint_layers(filled, done.regions, finish, options.split_flats), Layer("lines", lines)]
        unrelated = options.reference and options.reference_use == "auto" and not done.matched
        notes = (UNRELATED,) if unrelated else ()
        return self.finished(layers, picture, options.strength, options.reference, notes)

    def _read_sketch(self, picture: Picture, extract: bool) -> Sketch:
        lines = traced(picture) if extract else lineart.on_white(picture)
        tones = lineart.tones(self._working(lineart.darkest_channel(lines)))
        toned = bool((tones < 215).mean() > TONED)
        lines = lineart.firmed(lines, toned)  # Faint pencil would vanish under colour.
        grey, ink_layer = lineart.darkest_channel(lines), lineart.ink_layer(lines)
        ink_layer.setflags(write=False)  # Every artwork of this sketch shares it.
        pixels = self._tensor(np.dstack([lineart.firmed(self._working(grey))] * 3))
        return Sketch(ink_layer, Outlines(grey, toned=True), tones, pixels, self.model.read(pixels))

    def _read_source(self, reference: Picture) -> Source:
        look = self.model.look_at(self._tensor(self._working(reference.rgb)))
        # The model reads the reference beside its mirror image.
        roles = _roles(look.reading.roles.chunk(2, 3)[0]) if look.reading else _unknown_roles((112, 112))
        return Source(look, read_swatches(reference.rgb, roles))

    def _kinship(self, sketch: Sketch, reference: Picture) -> float:
        if not (reading := sketch.reading):
            return 1  # A model without a matcher can only follow the reference.
        # A quarter of the patches give much the same mean.
        sample = replace(reading, keys=reading.keys[..., ::2, ::2], roles=reading.roles[..., ::2, ::2])
        return float(self.model.kinship(sample, self._source(reference).look))

    def _flat(
        self, sketch: Sketch, reference: Picture | None, use: str, preset: str, seed: int, gap: float | None
    ) -> Flatted:
        palette, outlines, reading = preset_palette(preset, seed), sketch.outlines, sketch.reading
        source = self._source(reference) if reference else None
        if reference and use == "auto":
            use = _use(self._kinship(sketch, reference))
        if source and use == "palette":
            palette, source = borrowed_palette(source.swatches, palette), None
        look = (
            source.look
            if source
            else self.model.look_of_palette(torch.from_numpy(palette)[None].to(self.model.device), reading)
        )
        maps = _maps(self.model.colour(sketch.pixels, reading, look), sketch.tones)
        regions = with_eyes_closed_off(outlines.regions(gap), outlines.ink, maps.roles)
        tally = Tally(regions, outlines.ink, maps.colours.shape)
        if source:
            from_source = flats_from_sheet if source.swatches.is_flat and reading else flats_from_painting
            flats = from_source(tally, maps, source.swatches)
        elif reading:
            features = _array(reading.keys[:, : self.model.config.backbone_width])
            flats = flats_from_roles(tally, maps, palette, features)
        else:
            own = read_swatches((maps.colours * 255).astype(np.uint8), maps.roles[::4, ::4])
            flats = flats_from_painting(tally, maps, own)
        return Flatted(flats, outlines.at_full_size(flats.regions), source is not None)
