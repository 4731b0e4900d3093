"""Streaks that run along a picture's edges, and in eddies where it has none."""

import math
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from .blocks import gaussian, noise_like

DIRECTIONS, TILE = 8, 192
EDDY = 36  # pixels from one turn to the next
EDDY_PULL = 4e-5  # the squared slope of the faintest edge that strokes still follow


def _slant(light: Tensor) -> Tensor:
    """The slope as a vector at twice its angle, so that opposite slopes add up."""
    down, across = torch.gradient(light, dim=(2, 3))
    return torch.cat([across * across - down * down, 2 * across * down], 1)


def flow_of(light: Tensor, chance: torch.Generator | None) -> Tensor:
    """`(B, 2, H, W)` from `(B, 1, H, W)`."""
    knots = noise_like(light[:, :, ::EDDY, ::EDDY].repeat(1, 1, 2, 2), 1, chance)
    rows, columns = (side // 2 + 1 for side in knots.shape[2:])
    hills = F.interpolate(knots[:, :, :rows, :columns], light.shape[2:], mode="bicubic")
    eddies = _slant(hills)
    eddies = eddies / (eddies.square().sum(1, True) + 1e-16).sqrt()
    return gaussian(_slant(gaussian(light, 1)), 3) + EDDY_PULL * eddies


@cache
def _tiles(width: float, length: float) -> Tensor:
    """Noise combed in each direction. Filtered as a spectrum, so that it repeats without a seam."""
    with torch.inference_mode(False):
        frequency = 2 * math.pi * torch.fft.fftfreq(TILE)
        angles = (torch.arange(DIRECTIONS) * math.pi / DIRECTIONS).view(-1, 1, 1)
        across = width * (frequency * angles.cos() + frequency[:, None] * angles.sin())
        along = length * (frequency[:, None] * angles.cos() - frequency * angles.sin())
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
    return _tiles(width, 5.0).to(flow).flatten().index_select(0, places.flatten()).view_as(places)
