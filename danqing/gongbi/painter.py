"""A line drawing becomes a gongbi painting: read, find the parts, wash, finish at full size."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from danqing import lineart
from danqing.artwork import Artwork, Layer
from danqing.gongbi.colour_parts import likely_parts
from danqing.gongbi.layers import colouring, paint_layers
from danqing.gongbi.options import GongbiOptions
from danqing.gongbi.parts import snap
from danqing.gongbi.presets import PRESETS
from danqing.gongbi.stages import GongbiPainting
from danqing.gongbi.stamens import stamen_dots, stamen_layer
from danqing.gongbi.washes import Layout, finish_wash
from danqing.grounds import texture
from danqing.modeling.gongbi_palette import Part, depth_on_ramps, mix_palette, read_palette, swatch
from danqing.modeling.modeling_gongbi import GongbiModel, Reading
from danqing.painter import Colourist
from danqing.pictures import Picture
from danqing.regions import Outlines
from danqing.tensors import to_array, to_uint8
from danqing.tracing import traced


@dataclass(frozen=True, eq=False)
class Drawing:
    ink_layer: np.ndarray
    grey: np.ndarray
    pixels: Tensor  # at working size
    reading: Reading


@dataclass(frozen=True, eq=False)
class Look:
    picture: Tensor
    palette: Tensor | None  # None leaves the colours to a generator that predicts RGB


@dataclass(frozen=True, eq=False)
class Washed:
    layout: Layout
    palette: np.ndarray
    wash: np.ndarray
    heart: np.ndarray | None


class GongbiPainter(Colourist[GongbiOptions]):
    options = GongbiOptions
    artwork = GongbiPainting

    def __init__(self, model: GongbiModel) -> None:
        self.model: GongbiModel = model
        self._drawing = lru_cache(1)(self._read_drawing)
        self._look = lru_cache(4)(self._read_look)
        self._layout = lru_cache(1)(self._find_layout)
        self._washed = lru_cache(1)(self._wash)

    def paint(self, picture: Picture, options: GongbiOptions) -> Artwork:
        drawing = self._drawing(picture, options.extract_lines)
        washed = self._washed(drawing, self._look(options.reference or options.preset), options.gap)
        regions, colours = washed.layout.full_regions, colouring(washed.layout, washed.palette, options.hints)
        own_ground = "silk" if options.reference else PRESETS[options.preset].ground
        grain = texture(
            own_ground if options.ground == "auto" else options.ground, regions.shape, options.seed
        )
        rng = np.random.default_rng(options.seed)
        dots = (
            stamen_dots(rng, washed.heart, regions.shape)
            if options.stamens and washed.heart is not None
            else []
        )
        layers = [
            *paint_layers(colours, regions, washed.wash, grain),
            Layer("stamens", stamen_layer(rng, dots, regions, colours.parts)),
            Layer("lines", drawing.ink_layer),
        ]
        return self.finished(layers, picture, options.strength, options.reference)

    def _read_drawing(self, picture: Picture, extract: bool) -> Drawing:
        lines = traced(picture) if extract else lineart.on_white(picture)
        outlines = lineart.without_seals(lines)
        pixels = self._tensor(lineart.firmed(self._working(outlines)))
        ink_layer = lineart.ink_layer(lines)
        ink_layer.setflags(write=False)  # Every artwork of this drawing shares it.
        return Drawing(ink_layer, lineart.darkest_channel(outlines), pixels, self.model.read(pixels))

    def _read_look(self, source: Picture | str) -> Look:
        if isinstance(source, str):
            palette = mix_palette(**PRESETS[source].ramps)[None].to(self.model.device)
            return Look(swatch(palette), palette)
        reference = self._tensor(self._working(source.rgb))
        return Look(reference, self.model.palette_of(reference))

    def _find_layout(self, drawing: Drawing, parts: Tensor, gap: float | None) -> Layout:
        outlines, shares = Outlines(drawing.grey), to_array(parts[0])
        regions, part_of_region = snap(outlines.regions(gap), outlines.ink, shares)
        return Layout(regions, outlines.room, outlines.at_full_size(regions), part_of_region)

    def _wash(self, drawing: Drawing, look: Look, gap: float | None) -> Washed:
        output = self.model.colour(drawing.pixels, drawing.reading, look.picture)
        parts, palette, wash = drawing.reading.parts, look.palette, output
        if parts is None:
            parts = torch.from_numpy(likely_parts(to_uint8(output[0])))[None].to(output)
        if not self.model.config.paints_from_palette:
            # The paper's generator gives colours, which are split into ramps and depths to be finished.
            own = read_palette(output, parts)
            wash, palette = depth_on_ramps(output, parts, own), own if palette is None else palette
        assert palette is not None
        layout = self._layout(drawing, parts, gap)
        heart = to_array(parts[0, Part.HEART]) if parts.shape[1] > Part.HEART else None
        return Washed(
            layout, palette[0].cpu().numpy(), finish_wash(wash[0, 0].float().cpu().numpy(), layout), heart
        )
