"""A pretrained VGG for the losses, and the distance between two pictures as it sees them."""

import torch
from torch import Tensor
from torch.nn import functional as F

from danqing.errors import InputError
from danqing.loading import place
from danqing.modeling.vgg import VGG


def pretrained_vgg(repository: str, last: str, device: torch.device, depth: int = 16) -> VGG:
    try:
        vgg = VGG(depth, last).fetch(repository)
    except OSError as error:
        raise InputError(f"training needs {repository} from the Hub: {error}") from None
    place(vgg, device)
    return vgg


def feature_distance(made: list[Tensor], real: list[Tensor], weights: tuple[float, ...]) -> Tensor:
    return torch.stack([w * F.l1_loss(a, b) for a, b, w in zip(made, real, weights, strict=True)]).sum()
