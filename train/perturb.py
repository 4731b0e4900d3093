"""The gongbi paper's algorithm 1: a reference with a painting's colours but not its layout."""

import torch
from torch import Tensor
from torch.nn import functional as F

SHEAR = 1 / 15
WARP_RADIUS = 50 / 256  # of the side


def perturbed(paintings: Tensor) -> Tensor:
    """Blurs, shears with wrap-around, flips and warps square `(B, C, S, S)` pictures."""
    batch, channels, side, _ = paintings.shape
    taps = paintings.new_tensor([1, 4, 6, 4, 1]) / 16
    kernel = torch.outer(taps, taps).expand(channels, 1, 5, 5)
    blurred = F.conv2d(F.pad(paintings, (2, 2, 2, 2), mode="replicate"), kernel, groups=channels)

    steps = (torch.arange(side, device=paintings.device) + 0.5) / side
    where = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1)
    centre, pull = torch.rand(2, batch, 1, 1, 2, device=paintings.device)
    pull = (pull - 0.5) * WARP_RADIUS
    # Gustafson's local translation: pixels move less the farther they lie from the circle's centre.
    room = (WARP_RADIUS**2 - (where - centre).square().sum(-1, keepdim=True)).clamp(min=0)
    x, y = (where - (room / (room + pull.square().sum(-1, keepdim=True) + 1e-9)) ** 2 * pull).unbind(-1)
    source = torch.stack([(1 - x + SHEAR * y) % 1, y], -1)
    return F.grid_sample(blurred.float(), 2 * source - 1, padding_mode="border", align_corners=False)
