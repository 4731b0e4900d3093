"""The ink-wash generators' parameters and training time, beside ChipGAN's: python benchmarks/inkwash_size.py

A step is one generator's forward pass, backward pass and update on one 256 px picture, with no other loss.
"""

from collections.abc import Callable

import torch
from peers import ChipGAN
from timing import median_seconds
from torch import Tensor, nn

from danqing import InkwashConfig, InkwashModel
from danqing.train.recipe import load_recipe


def row(name: str, trained: nn.Module, frozen: nn.Module, paint: Callable[[Tensor], Tensor]) -> None:
    optimiser = torch.optim.Adam(trained.parameters())

    def step(pixels: Tensor) -> None:
        optimiser.zero_grad()
        paint(pixels).mean().backward()
        optimiser.step()

    sizes = (sum(weight.numel() for weight in part.parameters()) / 1e6 for part in (trained, frozen))
    seconds = median_seconds(step, [torch.rand(1, 3, 256, 256)] * 8)
    print("| {} | {:.2f} | {:.2f} | {:.2f} |".format(name, *sizes, seconds))


def ours(size: str) -> None:
    model = InkwashModel(InkwashConfig(**load_recipe("inkwash", size, []).model))

    def paint(pixels: Tensor) -> Tensor:
        source = pixels[:, :2, ::2, ::2] if model.config.use_plan else pixels  # `lite` doubles its plan.
        return model.paint(source, model.style_of(source))

    row(size, model.brush, model.encoder, paint)


if __name__ == "__main__":
    print("| Generator | Trained, M | Frozen, M | Seconds a step |\n|---|---|---|---|")
    row("ChipGAN", peer := ChipGAN(), nn.Identity(), peer)
    ours("paper")
    ours("lite")
