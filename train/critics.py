"""A critic that looks through a frozen VGG, and so needs few paintings to learn what one is."""

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from danqing.modeling.blocks import halving


def _head(inputs: int, width: int, halvings: int) -> nn.Module:
    layers = [nn.Conv2d(inputs, width, 1), *(halving(width, width) for _ in range(halvings))]
    layers += [nn.Conv2d(width, width, 3, 1, 1)]
    body = [part for layer in layers for part in (spectral_norm(layer), nn.LeakyReLU(0.2, True))]
    return nn.Sequential(*body, spectral_norm(nn.Conv2d(width, 1, 1)))


class FeatureCritic(nn.ModuleList):
    """Logits for the patches of maps from VGG's second, third and fourth blocks."""

    def __init__(self, width: int) -> None:
        super().__init__([_head(128, width, 2), _head(256, 2 * width, 1), _head(512, 2 * width, 0)])

    def forward(self, *features: Tensor) -> Tensor:
        return torch.cat([head(maps).flatten(1) for head, maps in zip(self, features, strict=True)], 1)
