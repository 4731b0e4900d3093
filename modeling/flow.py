"""The way a picture's edges run, and streaks that follow it."""

import math
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from .blocks import gaussian, noise_like, resized

DIRECTIONS, TILE, STREAK_LENGTH = 8, 192, 5.0
EDDY = 36  # pixels from one turn to the next
EDDY_PULL = 4e-5  # the squared slope of the faintest edge that strokes still follow


def slant(maps: Tensor) -> Tensor:
    """`(B, 2, H, W)`: the slope of all channels as a vector at twice its angle, so that opposites add up."""
    down, across = torch.gradient(maps, dim=(2, 3))
    return torch.stack([across * across - down * down, 2 * across * down], 1).sum(2)


def size_of(flow: Tensor) -> Tensor:
    return flow.square().sum(1, True).sqrt()


def flow_of(light: Tensor) -> Tensor:
    return gaussian(slant(gaussian(light, 1)), 3)


def grain_of(light: Tensor) -> Tensor:
    """The flow of the finest marks, at a quarter of the size. It is 1 long where they all agree."""
    slopes = slant(light)
    pooled = gaussian(F.avg_pool2d(torch.cat([slopes, size_of(slopes)], 1), 4), 0.6)
    return pooled[:, :2] / (pooled[:, 2:] + 1e-6)


def combed(pixels: Tensor, grain: Tensor) -> Tensor:
    """Smoothed along the marks and not across them, so that no stairs or rungs show once enlarged."""
    x, y = grain.split(1, 1)
    padded, (height, width) = F.pad(pixels, [1] * 4, "replicate"), pixels.shape[2:]
    made = 0.36 * pixels
    # A slope across the rows means marks that run down them.
    shares = F.relu(torch.cat([x, -x, -y, y], 1)) ** 2 + 0.005
    shares = resized(0.32 * shares / shares.sum(1, True), (height, width))
    for share, (down, right) in zip(shares.split(1, 1), ((1, 0), (0, 1), (1, 1), (1, -1)), strict=True):
        ahead, behind = (padded[..., 1 + s * down :, 1 + s * right :][..., :height, :width] for s in (1, -1))
        made = torch.addcmul(made, share, ahead + behind)
    return made


def with_eddies(flow: Tensor, chance: torch.Generator | None) -> Tensor:
    """Where the picture has no edges to follow."""
    height, width = flow.shape[2:]
    knots = noise_like(flow.new_empty(len(flow), 1, height // EDDY + 3, width // EDDY + 3), 1, chance)
    hills = F.interpolate(knots, scale_factor=EDDY, mode="bicubic")
    eddies = slant(hills[..., EDDY : EDDY + height, EDDY : EDDY + width])
    return flow + EDDY_PULL * eddies / (eddies.square().sum(1, True) + 1e-16).sqrt()


@cache
def _tiles(width: float) -> Tensor:
    """Noise combed in each direction. Filtered as a spectrum, so that it repeats without a seam."""
    with torch.inference_mode(False):
        frequency = 2 * math.pi * torch.fft.fftfreq(TILE)
        angles = (torch.arange(DIRECTIONS) * math.pi / DIRECTIONS).view(-1, 1, 1)
        across = width * (frequency * angles.cos() + frequency[:, None] * angles.sin())
        along = STREAK_LENGTH * (frequency[:, None] * angles.cos() - frequency * angles.sin())
        noise = torch.randn(TILE, TILE, generator=torch.Generator().manual_seed(0))
        tiles = torch.fft.ifft2(torch.fft.fft2(noise) * across**2 * (-(across**2 + along**2) / 2).exp()).real
        return tiles / tiles.std()


def streaks(flow: Tensor, shape: Sequence[int], width: float, chance: torch.Generator | None) -> Tensor:
    """`(B, 1, *shape)` with a deviation of one."""
    turn = (torch.atan2(flow[:, 1:], flow[:, :1]) * (DIRECTIONS / 2 / math.pi)).round() % DIRECTIONS
    starts = torch.randint(TILE, (2,), generator=chance).tolist()
    rows, columns = (
        (torch.arange(side, dtype=torch.int32, device=flow.device) + start) % TILE
        for side, start in zip(shape, starts, strict=True)
    )
    places = F.interpolate(turn * TILE**2, tuple(shape)).int() + (rows[:, None] * TILE + columns)
    return _tiles(width).to(flow).flatten().index_select(0, places.flatten()).view_as(places)
