"""Real paintings and ink plans, brought to one common form: grey on white, then blurred."""

import torch
from torch import Tensor

from .blocks import gaussian, luma

BLURS = (3.0, 1.5, 0.6)  # of a plan that is followed freely, fairly and closely


def quantiles(maps: Tensor, *shares: float) -> list[Tensor]:
    """Of each `(1, H, W)` map, shaped to broadcast against them."""
    values = maps[..., ::2, ::2].flatten(1).quantile(maps.new_tensor(shares), 1)
    return [value[:, None, None, None] for value in values]


def _middle(maps: Tensor) -> Tensor:
    """Without the margins, where a mount may be."""
    rows, columns = (side // 6 for side in maps.shape[2:])
    return maps[..., rows:-rows, columns:-columns]


def evened(painting: Tensor) -> Tensor:
    """In grey, with the paper white, the darkest ink black and red seals lifted."""
    grey, redness = luma(painting), painting[:, :1] - painting[:, 1:2]
    seals = ((redness - quantiles(redness, 0.5)[0] - 0.05) / 0.05).clamp(0, 1)
    darkest, paper = quantiles(_middle(grey), 0.003, 0.88)
    tone = (grey - darkest) / (0.97 * paper - darkest).clamp(min=0.15)
    return (0.03 + 0.97 * tone).clamp(0, 1).lerp(torch.ones_like(grey), (2 * gaussian(seals, 1)).clamp(max=1))


def wetness(tone: Tensor) -> Tensor:
    """`(B, 1, 1, 1)`: 0 where an evened painting's ink is in thin strokes, 1 where it is in broad washes."""
    ink, broad = _middle(1 - tone), _middle(1 - gaussian(tone, 2.5))
    share = broad.square().mean((2, 3), True) / (ink.square().mean((2, 3), True) + 1e-5)
    return ((share - 0.66) / 0.26).clamp(0, 1)


def softened(plan: Tensor) -> Tensor:
    """`(B, 2, H, W)` tone and closeness, with the tone blurred the more, the freer the brush may be."""
    tone, closeness = plan.split(1, 1)
    free, fair, close = (gaussian(tone, sigma) for sigma in BLURS)
    tone = free.lerp(fair, (2 * closeness).clamp(max=1)).lerp(close, (2 * closeness - 1).clamp(min=0))
    return torch.cat([tone, closeness], 1)
