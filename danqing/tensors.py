"""Between uint8 pictures and the models' tensors."""

import numpy as np
import torch
from torch import Tensor

from danqing.modeling.backbone import has_fast_bfloat16


def quick(device: torch.device) -> torch.autocast:
    """bfloat16, on processors that have instructions for it."""
    return torch.autocast("cpu", torch.bfloat16, has_fast_bfloat16(device))


def to_tensor(rgb: np.ndarray) -> Tensor:
    """`(3, H, W)` float in [0, 1] from `(H, W, 3)` uint8."""
    return torch.tensor(rgb).permute(2, 0, 1) / 255


def to_batch(pictures: Tensor) -> Tensor:
    """`(B, C, H, W)` float in [0, 1] from `(B, H, W, C)` uint8."""
    return pictures.permute(0, 3, 1, 2) / 255


def to_array(values: Tensor) -> np.ndarray:
    """Contiguous float32, as OpenCV needs it."""
    return values.float().contiguous().cpu().numpy()


def to_uint8(pixels: Tensor) -> np.ndarray:
    """`(H, W, C)` uint8 from `(C, H, W)` float in [0, 1]."""
    return (
        (pixels.detach().float() * 255)
        .round()
        .clamp(0, 255)
        .byte()
        .permute(1, 2, 0)
        .contiguous()
        .cpu()
        .numpy()
    )
