"""RBSM-CGAN's segmenter and generator. Pictures are `(B, 3, H, W)` in [0, 1], sides multiples of 32."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import Residual, SpatialAdaIN, doubling, halving, instance_norm, resized
from .configuration_gongbi import GongbiConfig

BACKBONE_LEVEL = 3
COLOURED_LAYERS = 3
REFERENCE_SIDE = 128


def _decoder_widths(widths: list[int]) -> list[tuple[int, int]]:
    """Inputs and outputs of a U-Net's four inner decoder layers; all but the first take a skip."""
    return [(wide * (2 if n else 1), narrow) for n, (wide, narrow) in enumerate(pairwise(widths[::-1]))]


class Segmenter(nn.Module):
    """A pix2pix U-Net that gives each pixel its part's logits and, last, a draft of its wash's logit."""

    def __init__(self, config: GongbiConfig) -> None:
        super().__init__()
        widths = list(config.segmenter_widths)

        def level(layer: nn.Module, width: int) -> nn.Module:
            blocks = [Residual(width) for _ in range(config.segmenter_depth * (width != widths[0]))]
            return nn.Sequential(layer, nn.BatchNorm2d(width), nn.ReLU(True), *blocks)

        self.down = nn.ModuleList(level(halving(a, b), b) for a, b in pairwise([3, *widths]))
        self.up = nn.ModuleList(level(doubling(a, b), b) for a, b in _decoder_widths(widths))
        self.head = doubling(2 * widths[0], config.num_parts + 1)
        if config.backbone:
            self.join = nn.Sequential(
                nn.Dropout2d(0.1),
                nn.Conv2d(config.backbone_width, 2 * widths[BACKBONE_LEVEL], 1),
                nn.GELU(),
                nn.Conv2d(2 * widths[BACKBONE_LEVEL], widths[BACKBONE_LEVEL], 1),
                nn.BatchNorm2d(widths[BACKBONE_LEVEL]),
            )

    def forward(self, pictures: Tensor, patches: Tensor | None) -> Tensor:
        features, skips = (1 - pictures).contiguous(memory_format=torch.channels_last), []
        for depth, layer in enumerate(self.down):
            features = layer(features)
            if depth == BACKBONE_LEVEL and patches is not None:
                features = features + 2 * self.join(patches)
            skips.append(features)
        for layer, skip in zip(self.up, skips[-2::-1], strict=True):
            features = torch.cat([layer(features), skip], 1)
        return self.head(features)


class Generator(nn.Module):
    """The ten-layer U-Net of the paper's table 1, with its colour encoder and spatial AdaIN."""

    def __init__(self, config: GongbiConfig) -> None:
        super().__init__()
        widths, colours = list(config.widths), config.colour_width
        self.colour_grid = config.colour_grid
        self.colour_encoder = nn.Sequential(
            halving(3, colours), nn.LeakyReLU(0.2), halving(colours, colours), nn.LeakyReLU(0.2)
        )
        self.down = nn.ModuleList([halving(4 if config.paints_from_palette else 3, widths[0])])
        for narrow, wide in pairwise(widths):
            self.down.append(nn.Sequential(nn.LeakyReLU(0.2), halving(narrow, wide), instance_norm(wide)))
        self.up, self.norms = nn.ModuleList(), nn.ModuleList()
        for depth, (wide, narrow) in enumerate(_decoder_widths(widths)):
            self.up.append(doubling(wide + colours * (depth < COLOURED_LAYERS), narrow))
            guided = SpatialAdaIN(narrow, config.num_parts, config.guide_width)
            self.norms.append(guided if config.use_segmenter else instance_norm(narrow))
        self.head = doubling(2 * widths[0], 1 if config.paints_from_palette else 3)

    def forward(self, lines: Tensor, reference: Tensor, parts: Tensor | None, draft: Tensor | None) -> Tensor:
        """RGB in [0, 1] or, given the `draft` logit of a wash, that wash corrected."""
        code = self.colour_encoder(2 * resized(reference, (REFERENCE_SIDE, REFERENCE_SIDE)) - 1)
        code = F.adaptive_avg_pool2d(code, self.colour_grid)
        features = 1 - lines if draft is None else torch.cat([1 - lines, draft.sigmoid()], 1)
        features, skips = features.contiguous(memory_format=torch.channels_last), []
        for layer in self.down:
            features = layer(features)
            skips.append(features)
        guides = [] if parts is None else [F.avg_pool2d(parts, 2)]
        for depth, (layer, norm, skip) in enumerate(zip(self.up, self.norms, skips[-2::-1], strict=True)):
            features = features.relu()
            if depth < COLOURED_LAYERS:
                features = torch.cat([features, F.interpolate(code, features.shape[2:])], 1)
            features = torch.cat([norm(layer(features), *guides), skip], 1)
        output = self.head(features.relu())
        return (output.tanh() + 1) / 2 if draft is None else (output + draft).sigmoid()
