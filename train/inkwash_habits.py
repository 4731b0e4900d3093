"""Marks that a brush cannot make, but that fool a critic. All sheets are `(B, 1, H, W)`, 1 for bare paper."""

from torch import Tensor

from danqing.modeling.blocks import gaussian, resized
from danqing.modeling.flow import size_of, slant


def rungs(made: Tensor, plan: Tensor) -> Tensor:
    """How much the tone changes along the plan's forms, as it does in ticks, ladders and grids."""
    planned, slopes = slant(plan.float()), slant(made.float())
    grain = gaussian(planned, 2.5) / (gaussian(size_of(planned), 2.5) + 1e-6)
    grain = resized(grain, made.shape[2:])
    along = (slopes.square().sum(1, True) + 1e-12).sqrt() * size_of(grain) - (slopes * grain).sum(1, True)
    return (along.clamp(min=0) / 2 + 1e-5).sqrt().mean()
