"""Layers and size rules that the networks share."""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def working_shape(height: int, width: int, side: int, multiple: int = 32) -> tuple[int, int]:
    """The picture's proportions at about `side` squared pixels, however long and thin it is."""
    stretch = min(max((height / width) ** 0.5, 1 / 4), 4)
    rows, columns = (max(2, round(side * scale / multiple)) for scale in (stretch, 1 / stretch))
    return rows * multiple, columns * multiple


def resized(pixels: Tensor, shape: Sequence[int]) -> Tensor:
    if tuple(pixels.shape[2:]) == tuple(shape):
        return pixels
    return F.interpolate(pixels.float(), tuple(shape), mode="bilinear", antialias=True).to(pixels.dtype)


def to_working_size(pixels: Tensor, side: int, multiple: int = 32) -> Tensor:
    return resized(pixels, working_shape(pixels.shape[2], pixels.shape[3], side, multiple))


def doubled(features: Tensor) -> Tensor:
    if features.shape[1] <= 4:  # Channels-last is slow for so few.
        features = features.contiguous()
    with torch.autocast(features.device.type, enabled=False):  # It would widen them to float32.
        return F.interpolate(features, scale_factor=2, mode="bilinear")


def gaussian(maps: Tensor, sigma: float) -> Tensor:
    reach = math.ceil(2.5 * sigma)
    bell = (-0.5 * (torch.arange(-reach, reach + 1, device=maps.device) / sigma) ** 2).softmax(0)
    planes = F.pad(maps.float(), [reach] * 4, "replicate").flatten(0, 1)[None]
    with torch.autocast(maps.device.type, enabled=False):
        for kernel in (bell.view(1, 1, -1, 1), bell.view(1, 1, 1, -1)):
            planes = F.conv2d(planes, kernel.expand(planes.shape[1], -1, -1, -1), groups=planes.shape[1])
    return planes[0].unflatten(0, maps.shape[:2])


def broad(maps: Tensor, sigma: float) -> Tensor:
    """A wide Gaussian, at a sixteenth of the cost."""
    return resized(gaussian(F.avg_pool2d(maps, 4), sigma / 4), maps.shape[2:])


def ramp(maps: Tensor, low: float | Tensor, high: float | Tensor) -> Tensor:
    return ((maps - low) / (high - low)).clamp(0, 1)


def luma(pixels: Tensor) -> Tensor:
    return 0.299 * pixels[:, :1] + 0.587 * pixels[:, 1:2] + 0.114 * pixels[:, 2:]


def noise_like(maps: Tensor, channels: int, chance: torch.Generator | None) -> Tensor:
    """With a generator it is drawn on the processor, so that a seed means the same on every device."""
    shape = len(maps), *maps.shape[2:], channels
    noise = torch.randn(shape, generator=chance, device="cpu" if chance else maps.device)
    return noise.to(maps).permute(0, 3, 1, 2)


def halving(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 4, 2, 1)


def doubling(inputs: int, outputs: int) -> nn.ConvTranspose2d:
    return nn.ConvTranspose2d(inputs, outputs, 4, 2, 1)


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Conv2d(width, width, 3, 1, 1), nn.BatchNorm2d(width), nn.ReLU(True))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


def instance_norm(width: int, affine: bool = True) -> nn.Module:
    # One group a channel is the same sum as InstanceNorm2d, without its copy out of channels-last.
    return nn.GroupNorm(width, width, affine=affine)


class SpatialAdaIN(nn.Module):
    """Instance normalisation whose scale and shift are read, pixel by pixel, from a guide map."""

    def __init__(self, width: int, guide_channels: int, hidden: int) -> None:
        super().__init__()
        self.norm = instance_norm(width, affine=False)
        self.encode = nn.Sequential(nn.Conv2d(guide_channels, hidden, 3, 1, 1), nn.ReLU(True))
        self.scale = nn.Conv2d(hidden, width, 3, 1, 1)
        self.shift = nn.Conv2d(hidden, width, 3, 1, 1)

    def forward(self, features: Tensor, guide: Tensor) -> Tensor:
        code = self.encode(F.avg_pool2d(guide, guide.shape[-1] // features.shape[-1]))
        return torch.addcmul(self.shift(code), self.norm(features), 1 + self.scale(code))


class PatchGAN(nn.Sequential):
    """One real-or-fake logit for each 70 x 70 patch (Isola et al. 2017)."""

    def __init__(self, inputs: int, width: int) -> None:
        layers: list[nn.Module] = [halving(inputs, width), nn.LeakyReLU(0.2)]
        for (narrow, wide), stride in zip(pairwise(width * 2**n for n in range(4)), (2, 2, 1), strict=True):
            layers += [nn.Conv2d(narrow, wide, 4, stride, 1), instance_norm(wide), nn.LeakyReLU(0.2)]
        super().__init__(*layers, nn.Conv2d(8 * width, 1, 4, 1, 1))
