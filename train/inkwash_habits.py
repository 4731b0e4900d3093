"""Marks that a brush cannot make, but that fool a critic. All sheets are `(B, 1, H, W)`, 1 for bare paper."""

from torch import Tensor
from torch.nn import functional as F

from danqing.modeling.blocks import broad, gaussian, resized
from danqing.modeling.flow import size_of, slant

GAP = 5  # pixels; a pale line that is thinner than this was not left between two strokes


def rungs(made: Tensor, plan: Tensor) -> Tensor:
    """How much the tone changes along the plan's forms, as it does in ticks, ladders and grids."""
    planned, slopes = slant(plan.float()), slant(made.float())
    grain = gaussian(planned, 2.5) / (gaussian(size_of(planned), 2.5) + 1e-6)
    grain = resized(grain, made.shape[2:])
    along = (slopes.square().sum(1, True) + 1e-12).sqrt() * size_of(grain) - (slopes * grain).sum(1, True)
    return (along.clamp(min=0) / 2 + 1e-5).sqrt().mean()


def scratches(made: Tensor) -> Tensor:
    """Thin pale lines and specks. Ink only darkens, so a wash has none."""
    opened = -made.float()
    for _ in range(2):
        for window in ((1, GAP), (GAP, 1)):
            opened = F.max_pool2d(opened, window, 1, (window[0] // 2, window[1] // 2))
        opened = -opened
    # Only within a wash: on bare paper, the pale line between two strokes is the paper.
    return ((made + opened) * broad(1 - made.detach(), 4)).mean()
