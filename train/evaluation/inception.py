"""Inception-v3's features, for FID and KID.

It is written out here since the libraries that have it need torchvision, which loads beside only the one
build of torch that it was made for.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from danqing.errors import InputError
from danqing.resizing import resize
from danqing.tensors import to_tensor

INCEPTION = "timm/inception_v3.tv_in1k"


@torch.inference_mode()
def inception_features(pictures: Sequence[np.ndarray]) -> Tensor:
    """`(pictures, 2048)` from torchvision's ImageNet weights, so FID differs from TensorFlow's."""
    return torch.cat([_inception(2 * to_tensor(resize(rgb, (299, 299)))[None] - 1) for rgb in pictures])


@cache
def _inception_weights() -> dict[str, Tensor]:
    try:
        return load_file(hf_hub_download(INCEPTION, "model.safetensors"))
    except OSError as error:
        raise InputError(f"FID and KID need {INCEPTION} from the Hub: {error}") from None


def _unit(x: Tensor, name: str, stride: int = 1, padded: bool = True) -> Tensor:
    weights = _inception_weights()
    x = F.conv2d(x, weights[f"{name}.conv.weight"], None, stride, "same" if padded and stride == 1 else 0)
    mean, variance, gain, bias = (
        weights[f"{name}.bn.{k}"] for k in ("running_mean", "running_var", "weight", "bias")
    )
    return F.batch_norm(x, mean, variance, gain, bias, eps=1e-3).relu()


def _branch(x: Tensor, name: str, last_stride: int) -> Tensor:
    """Its units are in the weights' names: _1 then _2, or _2a beside _2b."""
    units = sorted(
        key.removesuffix(".conv.weight")
        for key in _inception_weights()
        if key.startswith((f"{name}.", f"{name}_")) and key.endswith(".conv.weight")
    )
    forked = [unit for unit in units if unit.endswith(("a", "b"))]
    for unit in units[: len(units) - len(forked)]:
        x = _unit(x, unit, last_stride if unit == units[-1] else 1)
    return torch.cat([_unit(x, unit) for unit in forked], 1) if forked else x


def _inception(x: Tensor) -> Tensor:
    x = _unit(_unit(_unit(x, "Conv2d_1a_3x3", 2), "Conv2d_2a_3x3", padded=False), "Conv2d_2b_3x3")
    x = _unit(_unit(F.max_pool2d(x, 3, 2), "Conv2d_3b_1x1"), "Conv2d_4a_3x3", padded=False)
    x = F.max_pool2d(x, 3, 2)
    for blocks, stride, branches in (
        ("5b 5c 5d", 1, "1x1 5x5 3x3dbl"),
        ("6a", 2, "3x3 3x3dbl"),
        ("6b 6c 6d 6e", 1, "1x1 7x7 7x7dbl"),
        ("7a", 2, "3x3 7x7x3"),
        ("7b 7c", 1, "1x1 3x3 3x3dbl"),
    ):
        for block in blocks.split():
            name = f"Mixed_{block}.branch"
            pooled = F.max_pool2d(x, 3, 2) if stride == 2 else _unit(F.avg_pool2d(x, 3, 1, 1), f"{name}_pool")
            x = torch.cat([*(_branch(x, name + branch, stride) for branch in branches.split()), pooled], 1)
    return x.mean((2, 3))
