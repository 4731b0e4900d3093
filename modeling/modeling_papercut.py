from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from .backbone import STRIDE, patch_features
from .base import WholeModel, in_any_precision
from .blocks import Residual, doubling, resized
from .configuration_papercut import MAP_STRIDE, MAPS, PapercutConfig

LEAK = 0.02
DILATIONS = (1, 2, 4)


@dataclass
class PapercutOutput(ModelOutput):
    """
    Args:
        image: `(B, 1, H, W)`, the probability that paper is kept.
        maps: `(B, 13, H / 4, W / 4)`, the probability of each of `MAPS`. The size is rounded up.
    """

    image: Tensor | None = None
    maps: Tensor | None = None


def _convolution(inputs: int, outputs: int, leak: float = 0.0) -> nn.Module:
    activation = nn.LeakyReLU(leak, True) if leak else nn.ReLU(True)
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs), activation)


class Finder(nn.Sequential):
    """Logits of `MAPS` from the backbone's patches, each of which holds where things lie within it."""

    def __init__(self, config: PapercutConfig) -> None:
        width, cells = config.finder_width, STRIDE // MAP_STRIDE
        super().__init__(
            nn.Dropout(0.1),
            nn.Conv2d(config.backbone_width, width, 1),
            *(Residual(width) for _ in range(3)),
            nn.Conv2d(width, width // 4 * cells**2, 1),
            nn.PixelShuffle(cells),
            _convolution(width // 4, width // 4),
            nn.Conv2d(width // 4, len(MAPS), 3, 1, 1),
        )

    def is_trained(self) -> bool:
        return any(count > 0 for name, count in self.named_buffers() if name.endswith("num_batches_tracked"))


class Bottleneck(nn.Module):
    """One kernel at each dilation, summed, so that the wider view costs no weights."""

    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.kernel, self.norm = nn.Conv2d(width, width, 3, bias=False), nn.BatchNorm2d(width)
        self.dilations = dilations

    def forward(self, features: Tensor) -> Tensor:
        views = [F.conv2d(features, self.kernel.weight, padding=d, dilation=d) for d in self.dilations]
        return F.relu(self.norm(sum(views)))


class PCUnet(nn.Module):
    """Logits of paper, for a picture whose sides divide by 16."""

    def __init__(self, config: PapercutConfig) -> None:
        super().__init__()
        self.use_colour, self.use_guides = config.use_colour, config.use_guides
        inputs = (3 if config.use_colour else 1) + (len(MAPS) if config.use_guides else 0)
        widths, leak = list(config.widths), LEAK * config.use_leaky_relu
        self.encoder = nn.ModuleList(
            nn.Sequential(_convolution(narrow, wide, leak), _convolution(wide, wide, leak))
            for narrow, wide in pairwise([inputs, *widths])
        )
        self.bottleneck = Bottleneck(widths[-1], DILATIONS if config.use_dilated_block else (1,))
        self.ups = nn.ModuleList(doubling(*pair) for pair in pairwise([widths[-1], *widths[::-1]]))
        self.decoder = nn.ModuleList(_convolution(2 * width, width) for width in widths[::-1])
        self.paper = nn.Conv2d(widths[0], 1, 1)

    def forward(self, pixels: Tensor, maps: Tensor) -> Tensor:
        features = 2 * (pixels if self.use_colour else pixels.mean(1, keepdim=True)) - 1
        if self.use_guides:
            guides = F.interpolate(maps, scale_factor=MAP_STRIDE, mode="bilinear")
            features = torch.cat([features.to(guides.dtype), guides], 1)
        features, skips = features.contiguous(memory_format=torch.channels_last), []
        for level in self.encoder:
            skips.append(level(features))
            features = F.max_pool2d(skips[-1], 2)
        features = self.bottleneck(features)
        for up, level in zip(self.ups, self.decoder, strict=True):
            features = level(torch.cat([up(features), skips.pop()], 1))
        return self.paper(features)


class PapercutModel(WholeModel):
    """A photo to a paper mask. It works at the size given, best with eyes `config.eye_distance` apart."""

    config: PapercutConfig

    def __init__(self, config: PapercutConfig) -> None:
        super().__init__(config)
        self.finder, self.unet = Finder(config), PCUnet(config)
        self.post_init()

    def find(self, pixel_values: Tensor) -> Tensor:
        """The finder's maps alone, for `(B, 3, H, W)` in [0, 1] whose sides divide by 16."""
        patches = patch_features(pixel_values, self.config.backbone, self.config.backbone_layers)
        return self.finder(patches).sigmoid()

    @in_any_precision
    def forward(self, pixel_values: Tensor) -> PapercutOutput:
        """`pixel_values` is `(B, 3, H, W)` float in [0, 1], of any size."""
        shape = pixel_values.shape[2:]
        pixels = resized(pixel_values, [side + -side % STRIDE for side in shape])
        maps = self.find(pixels)
        return PapercutOutput(image=resized(self.unet(pixels, maps).sigmoid(), shape), maps=maps)
