"""Frozen DINOv2, fetched on first use, shared by all models and kept out of their weights."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import Dinov2Model

PATCH = 14
STRIDE = 16  # Pictures are shrunk a little, so that patches line up with a U-Net's fourth level.
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class BackboneUnavailable(OSError):
    """It is not in the cache, and the Hub cannot be reached."""


def imagenet_normalised(pixels: Tensor) -> Tensor:
    mean, std = (pixels.new_tensor(values).view(3, 1, 1) for values in (IMAGENET_MEAN, IMAGENET_STD))
    return (pixels - mean) / std


def has_fast_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _download(name: str, dtype: torch.dtype) -> Dinov2Model:
    try:
        return Dinov2Model.from_pretrained(name, dtype=dtype)
    except OSError as error:
        raise BackboneUnavailable(
            f"{name} is needed and could not be downloaded. Connect to the internet once, "
            f"or run `hf download {name}` elsewhere and copy the Hugging Face cache here."
        ) from error


@cache
def load_backbone(name: str, device: torch.device) -> Dinov2Model:
    dtype = torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    # Ordinary tensors even when first asked for during inference, since training shares them.
    with torch.inference_mode(False):
        try:  # Once cached, it is read without a call to the Hub.
            model = Dinov2Model.from_pretrained(name, dtype=dtype, local_files_only=True)
        except OSError:
            model = _download(name, dtype)
        torch.nn.Module.to(model, device)
    return model.requires_grad_(False)


@torch.no_grad()
def features_at(pixels: Tensor, name: str, depths: Sequence[int]) -> list[Tensor]:
    """`(B, width, H / 16, W / 16)` after each number of blocks, for `(B, 3, H, W)` in [0, 1]."""
    model = load_backbone(name, pixels.device)
    grid = [side // STRIDE for side in pixels.shape[2:]]
    size = [cells * PATCH for cells in grid]
    shrunk = F.interpolate(pixels.float(), size, mode="bilinear", antialias=True)
    # On a processor it has a precision of its own, which float16 cannot be mixed with.
    with torch.autocast(pixels.device.type, enabled=pixels.is_cuda and torch.is_autocast_enabled("cuda")):
        tokens = [model.embeddings(imagenet_normalised(shrunk))]
        for block in model.encoder.layer[: max(depths)]:
            tokens.append(block(tokens[-1]))
    found = (tokens[: depth + 1][-1][:, 1:].to(pixels.dtype) for depth in depths)
    return [F.layer_norm(x, x.shape[-1:]).unflatten(1, grid).permute(0, 3, 1, 2) for x in found]


def patch_features(pixels: Tensor, name: str, layers: int) -> Tensor:
    return features_at(pixels, name, [layers])[0]
