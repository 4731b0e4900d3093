from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from .base import UnnormalisedModel, in_any_precision
from .blocks import luma, resized, to_working_size
from .configuration_style import StyleConfig
from .flow import combed, grain_of
from .style_colour import PALETTE_SIZE, TO_RGB, TO_YUV, matched, mixed, palette_of
from .style_networks import Refiner, StyleEncoder, StyleSubnet, code_sizes
from .style_strokes import SCALES, STROKE, draft_of, strokes_of

DETAIL, MARGIN = 0.5, 16
STROKE_GAIN = 4  # In a code, so that one learning rate suits all its parts.
ENLARGED_BEYOND = 1.4  # A result that is smaller than its photo by more than this is doubled again.


@dataclass
class StyleOutput(ModelOutput):
    """
    Args:
        image: `(B, 3, H, W)`, the painting.
    """

    image: Tensor | None = None


class StyleModel(UnnormalisedModel):
    """Paints a photo with the strokes and colours of a painting, which it keeps as one vector: the code."""

    config: StyleConfig

    def __init__(self, config: StyleConfig) -> None:
        super().__init__(config)
        self.sizes = [PALETTE_SIZE, SCALES * config.strokes * STROKE, *code_sizes(config)]
        self.encoder, self.subnet = StyleEncoder(config), StyleSubnet(config)
        self.refiner = (
            Refiner(config.refiner_width, bristled=config.strokes > 0) if config.use_refiner else None
        )
        self.presets = nn.Parameter(torch.zeros(len(config.presets), sum(self.sizes)))
        self.post_init()

    def code_of(self, painting: Tensor) -> Tensor:
        """`(B, size)`: the painting's palette, its strokes, and what steers the networks."""
        with torch.autocast(painting.device.type, enabled=False):
            yuv = mixed(TO_YUV, painting)
            palette, strokes = palette_of(yuv), STROKE_GAIN * strokes_of(yuv, self.config.strokes)
        return torch.cat([palette, strokes.flatten(1), self.encoder(yuv)], 1)

    def blend(self, first: Tensor, second: Tensor, share: float) -> Tensor:
        """`share` of the second code. Strokes are drawn from each, since a mean of two is a smudge."""
        # Spread evenly, so that every place can choose from both.
        from_second = torch.arange(self.config.strokes) * 0.618034 % 1 < share
        shares = first.new_full(first.shape[1:], share)
        shares.split(self.sizes)[1].copy_(from_second.repeat(SCALES).repeat_interleave(STROKE))
        return first.lerp(second, shares)

    def paint(
        self, photo: Tensor, code: Tensor, detail: Tensor, chance: torch.Generator | None = None
    ) -> Tensor:
        """Sides divide by 16. `detail` is `(B, 1)`: 0 for bold strokes, 1 for the most of the photo."""
        palette, strokes, *codes, _ = code.split(self.sizes, 1)
        with torch.autocast(photo.device.type, enabled=False):
            switches = self.config.use_luminance_block, self.config.use_colour_block
            yuv = matched(mixed(TO_YUV, photo), palette, *switches)
            # The networks' zero padding leaves a rim, which is painted outside the picture and cut off.
            yuv, draft = F.pad(yuv, [MARGIN] * 4, "reflect"), None
            if self.config.strokes:
                # Matching can throw the few darks of a pale picture far past black.
                yuv = torch.cat([yuv[:, :1].clamp(0, 1), yuv[:, 1:].clamp(-0.5, 0.5)], 1)
                strokes = strokes.view(len(code), SCALES, -1, STROKE) / STROKE_GAIN
                draft = draft_of(yuv.float(), strokes.float(), chance).to(yuv)
        yuv = self.subnet(yuv, draft, iter(codes), detail, chance)
        with torch.autocast(photo.device.type, enabled=False):
            return mixed(TO_RGB, yuv[..., MARGIN:-MARGIN, MARGIN:-MARGIN])

    def smoothed(self, pixels: Tensor) -> Tensor:
        """Readies a painting for `refine`. A draft's small strokes would show their pixels."""
        return combed(pixels, grain_of(luma(pixels))) if self.config.strokes else pixels

    def fine_strokes(
        self, light: Tensor, code: Tensor, chance: torch.Generator | None = None
    ) -> tuple[Tensor, Tensor]:
        """Edges and bristle marks, to add to each channel of a picture with this Y after a cubic doubling."""
        if self.refiner is None:
            return light.new_zeros(()), light.new_zeros(())
        return self.refiner(light, code[:, -self.sizes[-1] :], chance)

    def refine(self, pixels: Tensor, code: Tensor, chance: torch.Generator | None = None) -> Tensor:
        """At twice the size."""
        edges, bristles = self.fine_strokes(luma(pixels), code, chance)
        return F.interpolate(pixels, scale_factor=2, mode="bicubic") + edges + bristles

    @in_any_precision
    def forward(
        self,
        pixel_values: Tensor,
        reference_values: Tensor | None = None,
        detail: float = DETAIL,
        seed: int = 0,
    ) -> StyleOutput:
        """Both are `(B, 3, H, W)` float in [0, 1], each of any size. With no reference, the first preset."""
        if reference_values is None and not self.config.presets:
            raise ValueError("this model has no presets, so it needs reference_values")
        code = (
            self.presets[:1].float()
            if reference_values is None
            else self.code_of(to_working_size(reference_values, self.config.working_size, 16))
        )
        code, chance = code.expand(len(pixel_values), -1), torch.Generator().manual_seed(seed)
        made = self.paint(
            to_working_size(pixel_values, self.config.working_size, 16),
            code,
            code.new_full((len(code), 1), detail),
            chance,
        )
        if made.shape[-1] * ENLARGED_BEYOND < pixel_values.shape[-1]:
            made = self.smoothed(made)
        while made.shape[-1] * ENLARGED_BEYOND < pixel_values.shape[-1]:
            made = self.refine(made, code, chance)
        return StyleOutput(image=resized(made, pixel_values.shape[2:]).clamp(0, 1))
