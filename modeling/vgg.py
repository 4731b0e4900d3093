"""The first layers of a frozen VGG, as an encoder and as the eye of the perceptual losses."""

from typing import Self

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import cached_file

from .backbone import imagenet_normalised

BLOCK_WIDTHS = (64, 128, 256, 512)
BLOCK_DEPTHS = {16: (2, 2, 3, 3), 19: (2, 2, 4, 4)}


class VGG(nn.Module):
    """VGG-16 or VGG-19 as far as the layer `last`. Layers are named as in "relu3_1"."""

    def __init__(self, depth: int, last: str) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        self.ends, self.width = dict[str, int](), 3
        for block, (width, count) in enumerate(zip(BLOCK_WIDTHS, BLOCK_DEPTHS[depth], strict=True), 1):
            for number in range(1, count + 1):
                if last not in self.ends:
                    layers += [nn.MaxPool2d(2)] * (block > 1 and number == 1)
                    layers += [nn.Conv2d(self.width, width, 3, 1, 1), nn.ReLU(True)]
                    self.ends[f"relu{block}_{number}"], self.width = len(layers), width
        self.features = nn.Sequential(*layers).requires_grad_(False)

    def fetch(self, repository: str) -> Self:
        """Takes timm's weights from a Hub repository or a folder. "random" is for tests."""
        if repository != "random":
            with safe_open(str(cached_file(repository, "model.safetensors")), "pt") as stored:
                self.load_state_dict({name: stored.get_tensor(name) for name in self.state_dict()})
        return self

    def forward(self, pixels: Tensor, *names: str) -> list[Tensor]:
        """The named layers, shallowest first, for `(B, 1 or 3, H, W)` in [0, 1]."""
        features = imagenet_normalised(pixels).contiguous(memory_format=torch.channels_last)
        found, start = [], 0
        for name in names:
            features, start = self.features[start : self.ends[name]](features), self.ends[name]
            found.append(features)
        return found


def feature_distance(made: list[Tensor], real: list[Tensor], weights: tuple[float, ...]) -> Tensor:
    return torch.stack([w * F.l1_loss(a, b) for a, b, w in zip(made, real, weights, strict=True)]).sum()
