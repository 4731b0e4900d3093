"""A second opinion on a sketch's roles.

The matcher reads the backbone's middle, which draws good edges but takes a hand for a sleeve and a lion for a
coat. The last block knows what things are, and a linear probe on it is too small to learn the data by heart.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_anime import Role

DEPTH = 12
# The weights of its log odds, beside the generator's. With more, a hat spreads over the hair.
SAY_ON_PARTS, SAY_ON_GROUND = 1.5, 0.5
FOR_SKIN = 0.4  # The drawn characters' tight sleeves taught it to doubt bare arms.
FACE = [Role.SKIN, Role.IRIS, Role.WHITE, Role.MOUTH]


class Probe(nn.Linear):
    """Role logits for each patch."""

    def __init__(self, width: int) -> None:
        super().__init__(width, len(Role))

    def forward(self, patches: Tensor) -> Tensor:
        return super().forward(F.dropout(patches, 0.3, self.training).movedim(1, 3)).movedim(3, 1).float()


def _ground_odds(logits: Tensor) -> Tensor:
    return logits[:, :1] - logits[:, 1:].logsumexp(1, True)


def advised(roles: Tensor, opinion: Tensor) -> Tensor:
    """Role logits, after the probe's. It sees whole patches, so it may not move an eye or make a hole."""
    coarse = opinion.clone()
    coarse[:, FACE] = opinion[:, FACE].logsumexp(1, True) + FOR_SKIN
    coarse[:, :1] = _ground_odds(opinion).clamp(max=0)
    ground, parts = F.interpolate(coarse, roles.shape[2:], mode="bilinear").tensor_split([1], 1)
    parts = (roles[:, 1:] + SAY_ON_PARTS * parts).log_softmax(1)
    return torch.cat([_ground_odds(roles) + SAY_ON_GROUND * ground, parts], 1)
