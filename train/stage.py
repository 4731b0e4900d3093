"""What a tool gives the training loop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F

Batch = dict[str, Tensor]
ENDLESS = 2**48  # The length of a stage whose every sample is drawn afresh from its index.


@dataclass
class Attempt:
    """One forward pass over a batch."""

    losses: dict[str, Tensor]  # unweighted, under the names that the recipe weighs
    pictures: list[Tensor]  # rows of the sample sheet, each (B, 1 or 3, H, W) in [0, 1]
    real: Sequence[Tensor] = ()  # the critic's arguments
    fake: Sequence[Tensor] = ()


class Stage(ABC):
    """One network of a model, with its data and losses."""

    network: nn.Module
    critic: nn.Module | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, index: int) -> dict[str, Any]:
        """One sample, always the same for the same index."""

    @abstractmethod
    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        """Call the `network` passed in, which is wrapped for distribution, and not `self.network`."""

    def begin(self) -> None:  # noqa: B027
        """Called once the earlier stages have been trained."""

    def verdict_loss(self, logits: Tensor, real: bool) -> Tensor:
        """How far the critic's logits are from saying `real`."""
        return F.softplus(-logits.float() if real else logits.float()).mean()
