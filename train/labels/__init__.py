"""Labels for training pictures that come with none, from linear probes on DINOv2.

`scripts/fit_labeller.py` fits each probe to the model-labelled points in the CSV file beside it.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from danqing.modeling.backbone import STRIDE, patch_features
from danqing.tensors import to_tensor

BACKBONE, LAYERS = "facebook/dinov2-small", 11


@dataclass(frozen=True)
class Labeller:
    name: str
    labels: tuple[str, ...]
    side: int
    keeps_shape: bool = False  # Otherwise pictures are squeezed into a square.

    def file(self, suffix: str) -> Path:
        return Path(__file__).with_name(self.name + suffix)

    def features(self, rgb: np.ndarray, device: str = "cpu") -> Tensor:
        """`(rows, columns, width)`."""
        if self.keeps_shape:
            cells = np.array(rgb.shape[1::-1]) * self.side / np.sqrt(rgb.size / 3) / STRIDE
            size = [max(1, round(count)) * STRIDE for count in cells]
            sized = cv2.resize(
                rgb, size, interpolation=cv2.INTER_CUBIC if size[0] > rgb.shape[1] else cv2.INTER_AREA
            )
        else:
            sized = cv2.resize(rgb, (self.side, self.side), interpolation=cv2.INTER_AREA)
        return patch_features(to_tensor(sized)[None].to(device), BACKBONE, LAYERS)[0].permute(1, 2, 0).cpu()

    @cached_property
    def probe(self) -> dict[str, Tensor]:
        return load_file(self.file(".safetensors"))

    def __call__(self, rgb: np.ndarray, device: str = "cpu") -> dict[str, np.ndarray]:
        """Each label's probability, on a coarse grid over the picture."""
        chances = F.linear(self.features(rgb, device), **self.probe).softmax(-1)
        return dict(zip(self.labels, chances.permute(2, 0, 1).contiguous().numpy(), strict=True))


PORTRAIT = Labeller("portrait", ("ground", "skin", "ear", "glasses", "hair", "beard", "clothes"), 512)
SCENE = Labeller("scene", ("sky", "water", "land", "subject"), 384)
FIGURE = Labeller(
    "figure",
    ("ground", "skin", "eye", "mouth", "hair", "fur", "top", "bottom", "trim", "ribbon", "hat", "shoes"),
    704,
    keeps_shape=True,
)
