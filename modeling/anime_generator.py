"""The generator: a U-Net of Swish-gated residual blocks, with a global hint and two guide decoders."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import Residual, doubling, halving
from .configuration_anime import AnimeConfig


class SwishMod(nn.Module):
    """Lets each feature through by as much as its surroundings ask for."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate = nn.Conv2d(width, width, 3, 1, 1)

    def forward(self, features: Tensor) -> Tensor:
        return features * self.gate(features).sigmoid()


def _filter(width: int, gated: bool) -> nn.Module:
    return SwishMod(width) if gated else nn.Identity()


class GatedBlock(nn.Module):
    """Gives `width` channels: a residual branch beside the filtered input."""

    def __init__(self, inputs: int, width: int, gated: bool) -> None:
        super().__init__()
        half = width // 2
        self.enter = nn.Sequential(nn.Conv2d(inputs, half, 1, bias=False), nn.BatchNorm2d(half), nn.SiLU())
        self.residual, self.filter = nn.Sequential(Residual(half), Residual(half)), _filter(half, gated)

    def forward(self, features: Tensor) -> Tensor:
        features = self.enter(features)
        return torch.cat([self.residual(features), self.filter(features)], 1)


def _guide_decoder(width: int, outputs: int) -> nn.Module:
    return nn.Sequential(doubling(width, width // 4), nn.SiLU(), doubling(width // 4, outputs), nn.Sigmoid())


class Generator(nn.Module):
    """Maps to maps of the same size, whose sides divide by 16. `context` is at an eighth of it."""

    def __init__(self, config: AnimeConfig, inputs: int, outputs: int, context: int, hint: int) -> None:
        super().__init__()
        widths, gated = list(config.widths), config.use_gating
        self.stem = nn.Conv2d(inputs, widths[0], 3, 1, 1)
        self.encoder = nn.ModuleList(GatedBlock(width, width, gated) for width in widths)
        self.downs = nn.ModuleList(halving(*pair) for pair in pairwise(widths))
        self.context = nn.Conv2d(context, widths[3], 1) if context else None
        self.hint, self.middle = nn.Linear(hint, widths[-1]), GatedBlock(widths[-1], widths[-1], gated)
        self.ups = nn.ModuleList(doubling(*pair) for pair in pairwise(widths[::-1]))
        self.skips = nn.ModuleList(_filter(width, gated) for width in widths[-2::-1])
        self.decoder = nn.ModuleList(GatedBlock(2 * width, width, gated) for width in widths[-2::-1])
        self.head = nn.Conv2d(widths[0], outputs, 3, 1, 1)
        guided = (1, 3) if config.use_guide_decoders else ()
        self.guides = nn.ModuleList(_guide_decoder(widths[-1], channels) for channels in guided)

    def forward(self, maps: Tensor, hint: Tensor, context: Tensor | None) -> tuple[Tensor, list[Tensor]]:
        """In training, also the guide decoders' pictures: grey from before the hint, colour from after."""
        levels = [self.encoder[0](self.stem(maps.contiguous(memory_format=torch.channels_last)))]
        for down, block in zip(self.downs, self.encoder[1:], strict=True):
            features = down(levels[-1])
            if self.context is not None and len(levels) == 3:
                features = features + self.context(context)
            levels.append(block(features))
        before = levels.pop()
        features = after = self.middle(before + self.hint(hint)[..., None, None])
        for up, skip, block in zip(self.ups, self.skips, self.decoder, strict=True):
            features = block(torch.cat([up(features), skip(levels.pop())], 1))
        guides = [
            decode(middle)
            for decode, middle in zip(self.guides, (before, after), strict=False)
            if self.training
        ]
        return self.head(F.silu(features)), guides
