"""Tells sky, water, land, subject and face apart, with edges that follow the photo's."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import Residual, resized
from .configuration_inkwash import InkwashConfig, Scene

# For each round of snapping: the photo is shrunk this many times, and neighbours are this far apart.
ROUNDS = ((4, 4), (4, 2), (4, 1), (4, 2), (4, 1), (2, 2), (2, 1), (1, 1))


class SceneHead(nn.Sequential):
    """Logits for each of the backbone's patches."""

    def __init__(self, config: InkwashConfig, width: int = 64) -> None:
        super().__init__(
            nn.Dropout(0.1),
            nn.Conv2d(config.backbone_width, width, 1),
            Residual(width),
            Residual(width),
            nn.Conv2d(width, len(Scene), 1),
        )


def _around(maps: Tensor, step: int) -> list[Tensor]:
    padded, (height, width) = F.pad(maps, [step] * 4, "replicate"), maps.shape[2:]
    places = (0, step, 2 * step)
    return [padded[..., y : y + height, x : x + width] for y in places for x in places]


def snapped(chances: Tensor, photo: Tensor) -> Tensor:
    """Each pixel goes along with the neighbours that have its colour, from coarse to fine."""
    for shrink, step in ROUNDS:
        colours = F.avg_pool2d(photo, shrink)
        chances = resized(chances, colours.shape[2:])
        apart = torch.cat([(other - colours).abs().sum(1, True) for other in _around(colours, step)], 1)
        weights = (-apart / (0.5 * apart.mean(1, True) + 0.015)).softmax(1).split(1, 1)
        votes = torch.stack([w * x for w, x in zip(weights, _around(chances, step), strict=True)]).sum(0)
        chances = F.normalize(votes**1.15, 1)
    return chances
