"""The trained part of the generator: AdaIN fused with style attention, then the decoder."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import doubled, noise_like, resized
from .configuration_inkwash import InkwashConfig
from .flow import flow_of, streaks

NOISES = 2  # streaks that follow the form, as a dry brush's hairs do, and grain
PLAN_CHANNELS = 2  # its tone, and how closely to follow it


def _moments(features: Tensor) -> tuple[Tensor, Tensor]:
    variance, mean = torch.var_mean(features.float(), (2, 3), keepdim=True, correction=0)
    # A floor, since a nearly bare sheet has no spread to be stretched.
    return mean, (variance + 0.02).sqrt()


class StyleAttention(nn.Module):
    """Each place in the picture gathers the reference's features from the places most like it."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.query, self.key = nn.Conv2d(width, width // 8, 1), nn.Conv2d(width, width // 8, 1)
        self.value, self.out = nn.Conv2d(width, width // 8, 1), nn.Conv2d(width // 8, outputs, 1)

    def forward(self, content: Tensor, style: Tensor) -> Tensor:
        parts = self.query(content), self.key(style), self.value(style)
        gathered = F.scaled_dot_product_attention(*(x.flatten(2).mT[:, None].contiguous() for x in parts))
        return self.out(gathered[:, 0].mT.unflatten(2, content.shape[2:]))


def _conv(inputs: int, outputs: int, dilation: int = 1) -> nn.Module:
    """With no norm, a stroke does not depend on how bare the rest of the sheet is."""
    return nn.Sequential(nn.LeakyReLU(0.2), nn.Conv2d(inputs, outputs, 3, 1, dilation, dilation))


class Brush(nn.Module):
    """Encoded features to a picture in [0, 1]. A plan, and noise for the strokes, enter at every level."""

    def __init__(self, config: InkwashConfig, encoded: int) -> None:
        super().__init__()
        widths, self.planned = list(config.widths), config.use_plan
        self.skip = nn.Conv2d(encoded, widths[0], 1)
        self.adain = nn.Conv2d(encoded, widths[0], 1) if config.use_adain else None
        self.attention = StyleAttention(encoded, widths[0]) if config.use_attention else None
        self.middle = nn.ModuleList(
            nn.Sequential(_conv(widths[0], widths[0], 1 + block % 2), _conv(widths[0], widths[0]))
            for block in range(config.middle_blocks)
        )
        self.guides = nn.ModuleList(
            nn.Conv2d(PLAN_CHANNELS + NOISES, width, 1) for width in widths * self.planned
        )
        self.narrow = nn.ModuleList(_conv(*pair) for pair in pairwise(widths))
        self.levels = nn.ModuleList(_conv(width, width) for width in widths[1:])
        self.head = nn.Conv2d(widths[-1], 1 if self.planned else 3, 3, 1, 1)

    def forward(
        self, content: Tensor, style: Tensor, plan: Tensor | None, chance: torch.Generator | None = None
    ) -> Tensor:
        def guided(features: Tensor, level: int) -> Tensor:
            if plan is None:
                return features
            guide = resized(4 * plan - 2, features.shape[2:])
            hairs = streaks(flow, guide.shape[2:], 0.8, chance)
            return features + self.guides[level](torch.cat([guide, hairs, noise_like(guide, 1, chance)], 1))

        if plan is not None:
            flow = flow_of(F.avg_pool2d(plan[:, :1], 2))
        # VGG's features run to tens; the layers here expect about one.
        content, style = content / 8, style / 8
        features = self.skip(content)
        if self.adain:
            (mean, spread), (style_mean, style_spread) = _moments(content), _moments(style)
            features = features + self.adain((content - mean) * (style_spread / spread) + style_mean)
        if self.attention:
            features = features + self.attention(content, style)
        features = guided(features, 0)
        for block in self.middle:
            features = features.add(block(features), alpha=0.5)
        for level, (narrow, block) in enumerate(zip(self.narrow, self.levels, strict=True), 1):
            features = guided(doubled(narrow(features)), level)
            features = features + block(features)
        made = 0.2 * self.head(features).float()
        if plan is None:
            return (2 * made).sigmoid()
        # A little past white, so that bare paper is within reach.
        tone = resized(plan[:, :1], made.shape[2:])
        return 1.03 * (made + torch.logit(0.04 + 0.92 * tone)).sigmoid()
