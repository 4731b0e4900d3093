"""Times gongbi beside pix2pix in one run, and measures its peak memory at 24 megapixels.

python benchmarks/gongbi.py
"""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from PIL import Image
from timing import median_seconds
from torch import Tensor, nn

import danqing
from danqing.train.baimiao.scene import compose, render
from danqing.train.baimiao.sheet import random_pen

REPEATS = 9


class Pix2Pix(nn.Module):
    """The eight-level U-Net of Isola et al. 2017, nested from the outside in. Its weights are random."""

    def __init__(self, widths: tuple[int, ...] = (3, 64, 128, 256, 512, 512, 512, 512, 512)) -> None:
        super().__init__()
        outer, inner, *deeper = widths
        self.down = nn.Sequential(
            nn.Conv2d(outer, inner, 4, 2, 1), nn.InstanceNorm2d(inner), nn.LeakyReLU(0.2)
        )
        self.within = (
            nn.Sequential(Pix2Pix(widths[1:]), nn.InstanceNorm2d(inner), nn.ReLU()) if deeper else None
        )
        self.up = nn.ConvTranspose2d(2 * inner if deeper else inner, outer, 4, 2, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.down(pixels)
        return self.up(torch.cat([self.within(features), features], 1) if self.within else features)


def drawing(seed: int, size: tuple[int, int]) -> Image.Image:
    rng = np.random.default_rng(seed)
    lines = render(rng, compose(rng), min(max(size), 2000), random_pen(rng), inscribed=True).lines
    return Image.fromarray(lines).resize(size, Image.Resampling.BICUBIC)


def large(source: Path) -> tuple[float, float]:
    """Seconds to paint, and the peak gigabytes of a process that also saves the PNG and the PSD."""
    painter = danqing.load("gongbi")
    painter(Image.new("L", (64, 64)))
    start = time.perf_counter()
    art = painter(source)
    art.image.load()
    seconds = time.perf_counter() - start
    for suffix in (".png", ".psd"):
        art.save(source.with_name(f"painted{suffix}"))
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def main() -> None:
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        drawing(0, (6000, 4000)).save(source := Path(folder, "large.png"))
        print("6000 x 4000: {:.1f} s, peak {:.2f} GB".format(*pool.submit(large, source).result()))

    painter, peer = danqing.load("gongbi"), Pix2Pix().eval()
    drawings = [drawing(seed, (1024, 1024)) for seed in range(1 + REPEATS)]
    references = [painter(picture, preset="song").image for picture in drawings]
    with torch.inference_mode():
        peer_seconds = median_seconds(peer, [torch.rand(1, 3, 1024, 1024)] * (1 + REPEATS))
    print(f"1024 x 1024, pix2pix's forward pass: {peer_seconds:.2f} s")
    cases: dict[str, tuple[Callable[[Any], danqing.Artwork], Iterable[Any]]] = {
        "a new drawing": (lambda picture: painter(picture, reference=references[0]), drawings),
        "a new reference": (lambda reference: painter(drawings[0], reference=reference), references),
        "a new hint": (lambda x: painter(drawings[0], hints=[(x, 500, "leaf")]), range(1 + REPEATS)),
    }
    for name, (paint, inputs) in cases.items():
        seconds = median_seconds(lambda item, paint=paint: paint(item).image, inputs)  # type: ignore[misc]
        print(f"1024 x 1024, {name}: {seconds:.2f} s, {peer_seconds / seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
