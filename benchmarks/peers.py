"""The networks that the tools are timed against."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Pix2Pix(nn.Module):
    """The eight-level U-Net of Isola et al. 2017, nested from the outside in. Its weights are random."""

    def __init__(self, widths: tuple[int, ...] = (3, 64, 128, 256, 512, 512, 512, 512, 512)) -> None:
        super().__init__()
        outer, inner, *deeper = widths
        self.down = nn.Sequential(
            nn.Conv2d(outer, inner, 4, 2, 1), nn.InstanceNorm2d(inner), nn.LeakyReLU(0.2)
        )
        self.within = (
            nn.Sequential(Pix2Pix(widths[1:]), nn.InstanceNorm2d(inner), nn.ReLU()) if deeper else None
        )
        self.up = nn.ConvTranspose2d(2 * inner if deeper else inner, outer, 4, 2, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.down(pixels)
        return self.up(torch.cat([self.within(features), features], 1) if self.within else features)


def _normed(layer: nn.Conv2d | nn.ConvTranspose2d) -> nn.Module:
    return nn.Sequential(layer, nn.InstanceNorm2d(layer.out_channels), nn.ReLU())


class ChipGAN(nn.Module):
    """The generator of He et al. 2018, which is CycleGAN's with nine blocks. Its weights are random."""

    def __init__(self) -> None:
        super().__init__()
        downs = nn.Conv2d(3, 64, 7, 1, 3), nn.Conv2d(64, 128, 3, 2, 1), nn.Conv2d(128, 256, 3, 2, 1)
        ups = (nn.ConvTranspose2d(2 * width, width, 3, 2, 1, 1) for width in (128, 64))
        self.encoder = nn.Sequential(*map(_normed, downs))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                _normed(nn.Conv2d(256, 256, 3, 1, 1)), nn.Conv2d(256, 256, 3, 1, 1), nn.InstanceNorm2d(256)
            )
            for _ in range(9)
        )
        self.decoder = nn.Sequential(*map(_normed, ups), nn.Conv2d(64, 3, 7, 1, 3))

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.encoder(pixels)
        for block in self.blocks:
            features = features + block(features)
        return self.decoder(features)


def _pair(inputs: int, outputs: int) -> nn.Module:
    convolutions = (nn.Conv2d(width, outputs, 3, 1, 1) for width in (inputs, outputs))
    return nn.Sequential(*(layer for convolution in convolutions for layer in (convolution, nn.ReLU())))


class Unet(nn.Module):
    """Ronneberger et al. 2015, padded, nested from the outside in. Its weights are random."""

    def __init__(self, widths: tuple[int, ...] = (1, 64, 128, 256, 512, 1024)) -> None:
        super().__init__()
        outer, own, *deeper = widths
        self.enter = _pair(outer, own)
        self.within = Unet(widths[1:]) if deeper else None
        if deeper:
            self.up, self.leave = nn.ConvTranspose2d(deeper[0], own, 2, 2), _pair(2 * own, own)

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.enter(pixels)
        if self.within is None:
            return features
        return self.leave(torch.cat([features, self.up(self.within(F.max_pool2d(features, 2)))], 1))
