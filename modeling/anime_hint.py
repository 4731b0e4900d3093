"""The paper's hint vector: a VGG's first dense layer, before its activation."""

from functools import cache

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F
from transformers.utils import cached_file

from .backbone import imagenet_normalised
from .blocks import resized

VGG_HINT_WIDTH = 4096


@cache
def _weights(name: str, device: torch.device) -> dict[str, Tensor]:
    return load_file(str(cached_file(name, "model.safetensors")), str(device))


@torch.no_grad()
def vgg_hint(pixels: Tensor, name: str) -> Tensor:
    """`name` holds timm's VGG-16 or VGG-19, in which a gap in the layers' numbers is a pooling layer."""
    weights = _weights(name, pixels.device)
    layers = sorted({int(key.split(".")[1]) for key in weights if key.startswith("features.")})
    features = imagenet_normalised(resized(pixels, (224, 224)))
    for layer in layers:
        kernel, bias = (weights[f"features.{layer}.{kind}"] for kind in ("weight", "bias"))
        features = F.conv2d(features, kernel, bias, padding=1).relu()
        features = features if layer + 2 in layers else F.max_pool2d(features, 2)
    return F.conv2d(features, weights["pre_logits.fc1.weight"], weights["pre_logits.fc1.bias"]).flatten(1)
