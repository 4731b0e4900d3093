from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from .blocks import UnnormalisedModel, luma, noise_like, resized, to_working_size
from .configuration_style import StyleConfig
from .style_colour import PALETTE_SIZE, TO_RGB, TO_YUV, matched, mixed, palette_of
from .style_networks import Refiner, StyleEncoder, StyleSubnet, code_sizes

DETAIL = 0.5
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
    main_input_name = "pixel_values"

    def __init__(self, config: StyleConfig) -> None:
        super().__init__(config)
        self.sizes = [PALETTE_SIZE, *code_sizes(config)]
        self.encoder, self.subnet = StyleEncoder(config), StyleSubnet(config)
        self.refiner = Refiner(config.refiner_width) if config.use_refiner else None
        self.presets = nn.Parameter(torch.zeros(len(config.presets), sum(self.sizes)))
        self.post_init()

    def code_of(self, painting: Tensor) -> Tensor:
        """`(B, size)`. A weighted mean of codes is a code."""
        with torch.autocast(painting.device.type, enabled=False):
            yuv = mixed(TO_YUV, painting)
            palette = palette_of(yuv)
        return torch.cat([palette, self.encoder(yuv)], 1)

    def paint(
        self, photo: Tensor, code: Tensor, detail: Tensor, chance: torch.Generator | None = None
    ) -> Tensor:
        """Sides divide by 16. `detail` is `(B, 1)`: 0 for bold strokes, 1 for the most of the photo."""
        palette, *codes, _ = code.split(self.sizes, 1)
        with torch.autocast(photo.device.type, enabled=False):
            switches = self.config.use_luminance_block, self.config.use_colour_block
            yuv = matched(mixed(TO_YUV, photo), palette, *switches)
        yuv = self.subnet(yuv, iter(codes), detail, chance)
        with torch.autocast(photo.device.type, enabled=False):
            return mixed(TO_RGB, yuv)

    def fine_strokes(self, light: Tensor, code: Tensor, chance: torch.Generator | None = None) -> Tensor:
        """What to add to each channel of a picture with this Y, after a cubic doubling."""
        assert self.refiner is not None
        return self.refiner(light, noise_like(light, 1, chance), code[:, -self.sizes[-1] :])

    def refine(self, pixels: Tensor, code: Tensor, chance: torch.Generator | None = None) -> Tensor:
        """At twice the size."""
        large = F.interpolate(pixels, scale_factor=2, mode="bicubic")
        return large if self.refiner is None else large + self.fine_strokes(luma(pixels), code, chance)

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
            self.presets[:1]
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
        while made.shape[-1] * ENLARGED_BEYOND < pixel_values.shape[-1]:
            made = self.refine(made, code, chance)
        return StyleOutput(image=resized(made, pixel_values.shape[2:]).clamp(0, 1))
