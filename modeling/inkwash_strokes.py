"""Single strokes of the ink plan, traced along the photo's forms: 勾 contours, 皴 texture and 点 dots."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from .blocks import broad, gaussian, noise_like, ramp
from .flow import size_of, slant

STEPS = 10  # each way from where a stroke is begun
DABS = 60  # along a stroke, as it is inked


@dataclass(frozen=True)
class Kind:
    spacing: int
    half_length: float
    agility: float  # how quickly it turns to follow the form
    width: float


CONTOUR, TEXTURE, DOT = Kind(4, 19, 1.2, 0.45), Kind(2, 11, 0.5, 0.4), Kind(2, 2.6, 0.6, 0.7)


def _at(maps: Tensor, points: Tensor) -> Tensor:
    """`(..., C)` from `(1, C, H, W)` at `(..., 2)` points, x first."""
    grid = (2 * points + 1) / points.new_tensor(maps.shape[:1:-1]) - 1
    found = F.grid_sample(maps, grid.view(1, 1, -1, 2), padding_mode="border", align_corners=False)
    return found[0, :, 0].T.unflatten(0, points.shape[:-1])


def _traced(starts: Tensor, flow: Tensor, lengths: Tensor, agility: float) -> Tensor:
    """`(strokes, 2 * STEPS + 1, 2)`."""

    def along(points: Tensor) -> Tensor:
        x, y = _at(flow, points).unbind(-1)
        angle = torch.atan2(y, x) / 2
        return torch.stack([-angle.sin(), angle.cos()], -1)

    first = along(starts)
    heading, path = torch.stack([first, -first]), [starts.expand(2, -1, -1).contiguous()]
    for _ in range(STEPS):
        turn = along(path[-1])
        heading = F.normalize(heading + agility * turn * (turn * heading).sum(-1, True).sign(), dim=-1)
        path.append(path[-1] + heading * lengths / STEPS)
    ahead, behind = torch.stack(path, 2)
    return torch.cat([behind[:, 1:].flip(1), ahead], 1)


def _inked(dabs: Tensor, ink: Tensor, shape: torch.Size) -> Tensor:
    """Each dab's ink is shared among its four nearest pixels."""
    height, width = shape
    sheet = ink.new_zeros((height + 3) * (width + 3))
    x, y = (dabs[..., 0].clamp(-1, width) + 1).flatten(), (dabs[..., 1].clamp(-1, height) + 1).flatten()
    corner = y.long() * (width + 3) + x.long()
    for down, row_share in ((0, 1 - y.frac()), (width + 3, y.frac())):
        for right, share in ((0, 1 - x.frac()), (1, x.frac())):
            sheet.index_add_(0, corner + down + right, ink.flatten() * row_share * share)
    return sheet.view(1, 1, height + 3, width + 3)[..., 1:-2, 1:-2]


def _drawn(kind: Kind, places: Tensor, odds: Tensor, flow: Tensor, load: Tensor, luck: Tensor) -> Tensor:
    """Strokes begin on the peaks of `places`, by `odds`, and carry the `load` of what they pass over.

    Chance comes from the maps in `luck`, so that one stroke more or less leaves the others as they were.
    """
    places = places + 1e-4 * luck[:, :1]
    highest = places
    for window in ((1, 2 * kind.spacing + 1), (2 * kind.spacing + 1, 1)):
        highest = F.max_pool2d(highest, window, 1, (window[0] // 2, window[1] // 2))
    starts = ((places == highest) & (luck[:, 1:2] < odds))[0, 0].nonzero().flip(1).to(flow).contiguous()
    if not len(starts):
        return torch.zeros_like(places)
    _, _, length, weight, end, waver = _at(luck, starts).split(1, 1)
    lengths = kind.half_length * (0.45 + length)
    path = _traced(starts, flow, lengths, kind.agility)
    dabs = F.interpolate(path.mT, DABS, mode="linear", align_corners=True).mT.contiguous()
    # The brush lands quickly, wavers, and lifts slowly.
    time = torch.linspace(0, 1, DABS, device=flow.device)
    time = torch.where(end < 0.5, time, 1 - time)
    pressure = (math.pi * time**0.6).sin().clamp(min=0) ** 0.7 * (1 + 0.4 * (11 * time + 40 * waver).sin())
    ink = _at(load, dabs)[..., 0] * pressure * (0.45 + 1.5 * weight**2) * (2 * lengths / DABS)
    return gaussian(_inked(dabs, ink, places.shape[2:]), kind.width)


def _of_one(photo: Tensor, value: Tensor, gain: Tensor, solid: Tensor, wash: Tensor) -> Tensor:
    slopes = slant(gaussian(torch.cat([0.6 * gain * gaussian(photo, 0.8), 0.8 * solid], 1), 1))
    slopes = torch.cat([slopes, size_of(slopes)], 1)
    near, wide = gaussian(slopes, 2.2), broad(slopes, 6)
    (near_flow, near_size), (wide_flow, wide_size) = near.split(2, 1), wide.split(2, 1)
    near_flow, wide_flow = near_flow / (near_size + 1e-5), wide_flow / (wide_size + 1e-5)
    clear, orderly = size_of(near_flow), size_of(wide_flow)
    fine = gaussian(value, 0.8)
    hollow = (gaussian(value, 3) - fine) * gain
    edge = (12 * slopes[:, 2:].sqrt() * clear * (0.4 + orderly)).tanh() * ramp(hollow, -0.25, 0.15)
    leafy = ramp(broad(hollow.abs() * solid, 4), 0.05, 0.12) * ramp(orderly, 0.55, 0.3)
    luck = noise_like(value, 6, torch.Generator().manual_seed(0)).div(2**0.5).erf() / 2 + 0.5
    level = F.pad(0.5 * near_flow[:, :1] - 0.4, [0, 0, 0, 0, 0, 1])
    return torch.cat(
        [
            _drawn(CONTOUR, edge * (1 + hollow), 6 * edge - 1.3, near_flow, gaussian(edge, 0.8), luck),
            _drawn(
                TEXTURE,
                hollow,
                (1.6 * wash + 0.2) * solid * (1 - leafy),
                wide_flow + 0.5 * near_flow,
                solid,
                luck,
            ),
            _drawn(
                DOT, hollow, leafy * solid * (0.4 + 1.5 * wash), level + 0.3 * near_flow, 1 + 2 * wash, luck
            ),
        ],
        1,
    )


def strokes_of(photo: Tensor, value: Tensor, gain: Tensor, solid: Tensor, wash: Tensor) -> Tensor:
    """`(B, 3, H, W)`: the density of contours, of texture strokes and of dots."""
    pictures = zip(*(maps.float().split(1) for maps in (photo, value, gain, solid, wash)), strict=True)
    return torch.cat([_of_one(*maps) for maps in pictures]).to(photo)
