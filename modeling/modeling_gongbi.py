"""Colours a line drawing of flowers after a reference painting."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import initialization
from transformers.utils import ModelOutput

from .backbone import patch_features
from .base import WholeModel, in_any_precision
from .blocks import resized, to_working_size
from .configuration_gongbi import GongbiConfig
from .gongbi_networks import Generator, Segmenter
from .gongbi_palette import mix_palette, read_palette, swatch, wash_in


@dataclass
class GongbiOutput(ModelOutput):
    """All are `(B, C, H, W)` in [0, 1].

    Args:
        image: The painting, lines included.
        parts: Each `Part`'s probability, if the model has a segmenter.
        wash: How deep each pixel lies on its part's ramp, if the model paints from a palette.
    """

    image: Tensor | None = None
    parts: Tensor | None = None
    wash: Tensor | None = None


@dataclass(frozen=True)
class Reading:
    """What the segmenter sees in a picture. Both are None without a segmenter."""

    parts: Tensor | None = None
    draft: Tensor | None = None


class GongbiModel(WholeModel):
    """RBSM-CGAN. `forward` does everything; the separate steps let a caller keep their results."""

    config: GongbiConfig

    def __init__(self, config: GongbiConfig) -> None:
        super().__init__(config)
        self.segmenter = Segmenter(config) if config.use_segmenter else None
        self.generator = Generator(config)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.generator.head and self.config.paints_from_palette:
            initialization.zeros_(self.generator.head.weight)  # Start from the segmenter's draft.

    def at_working_size(self, pixels: Tensor) -> Tensor:
        return to_working_size(pixels, self.config.working_size)

    def patches(self, pixels: Tensor) -> Tensor | None:
        name = self.config.backbone
        return patch_features(pixels, name, self.config.backbone_layers) if name else None

    def read(self, pixels: Tensor, patches: Tensor | None = None) -> Reading:
        """Finds the parts of a drawing or a painting at working size."""
        if self.segmenter is None:
            return Reading()
        logits = self.segmenter(pixels, self.patches(pixels) if patches is None else patches)
        return Reading(logits[:, :-1].softmax(1), logits[:, -1:])

    def palette_of(self, reference: Tensor) -> Tensor | None:
        """`(B, parts, stops, 3)`, or None if this model takes its colours from the colour encoder alone."""
        if not self.config.paints_from_palette:
            return None
        reference = self.at_working_size(reference)
        parts = self.read(reference).parts
        assert parts is not None
        return read_palette(reference, parts)

    def colour(self, lines: Tensor, reading: Reading, reference: Tensor) -> Tensor:
        """The generator's output at working size: a wash if it paints from a palette, else RGB."""
        draft = reading.draft if self.config.paints_from_palette else None
        return self.generator(lines, reference, reading.parts, draft)

    @in_any_precision
    def forward(self, pixel_values: Tensor, reference_values: Tensor | None = None) -> GongbiOutput:
        """Dark lines on white and a reference, each `(B, 3, H, W)` in [0, 1] at any size.

        One reference serves a whole batch. Without any, the default pigments are used.
        """
        palette: Tensor | None = mix_palette()[None].to(pixel_values)
        if reference_values is None:
            reference_values = swatch(mix_palette()[None].to(pixel_values))
        else:
            palette = self.palette_of(reference_values)
        lines, size = self.at_working_size(pixel_values), pixel_values.shape[2:]
        reading = self.read(lines)
        output = resized(self.colour(lines, reading, reference_values.expand(len(lines), -1, -1, -1)), size)
        parts = None if reading.parts is None else resized(reading.parts, size)
        if not self.config.paints_from_palette:
            return GongbiOutput(output, parts)
        assert palette is not None and parts is not None
        colours = wash_in(palette.expand(len(lines), -1, -1, -1), parts, output)
        return GongbiOutput(torch.clamp(colours * pixel_values, 0, 1), parts, output)
