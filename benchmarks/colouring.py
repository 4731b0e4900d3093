"""Times gongbi or anime beside pix2pix in one run, and measures its peak memory at 24 megapixels.

python benchmarks/colouring.py TOOL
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
from peers import Pix2Pix
from PIL import Image
from timing import median_seconds

import danqing
from danqing.train.baimiao.scene import compose, render
from danqing.train.baimiao.sheet import random_pen
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page

REPEATS = 9


def drawing(tool: str, seed: int, size: tuple[int, int]) -> Image.Image:
    rng = np.random.default_rng(seed)
    if tool == "anime":
        lines = draw_page(rng, random_character(rng), min(max(size), 1200)).lines
    else:
        lines = render(rng, compose(rng), min(max(size), 2000), random_pen(rng), inscribed=True).lines
    return Image.fromarray(lines).resize(size, Image.Resampling.BICUBIC)


def large(tool: str, source: Path) -> tuple[float, float]:
    """Seconds to paint, and the peak gigabytes of a process that also saves the PNG and the PSD."""
    painter = danqing.load(tool)
    painter(Image.new("L", (64, 64)))
    start = time.perf_counter()
    art = painter(source)
    art.image.load()
    seconds = time.perf_counter() - start
    for suffix in (".png", ".psd"):
        art.save(source.with_name(f"painted{suffix}"))
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def main(tool: str) -> None:
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        drawing(tool, 0, (6000, 4000)).save(source := Path(folder, "large.png"))
        print("6000 x 4000: {:.1f} s, peak {:.2f} GB".format(*pool.submit(large, tool, source).result()))

    painter, peer = danqing.load(tool), Pix2Pix().eval()
    drawings = [drawing(tool, seed, (1024, 1024)) for seed in range(1 + REPEATS)]
    references = [painter(picture, seed=1).image for picture in drawings]
    with torch.inference_mode():
        peer_seconds = median_seconds(peer, [torch.rand(1, 3, 1024, 1024)] * (1 + REPEATS))
    print(f"1024 x 1024, pix2pix's forward pass: {peer_seconds:.2f} s")
    cases: dict[str, tuple[Callable[[Any], danqing.Artwork], Iterable[Any]]] = {
        "a new drawing": (lambda picture: painter(picture, reference=references[0]), drawings),
        "a new reference": (lambda reference: painter(drawings[0], reference=reference), references),
        "a new hint": (lambda x: painter(drawings[0], hints=[(x, 500, "#e8b430")]), range(1 + REPEATS)),
    }
    for name, (paint, inputs) in cases.items():
        seconds = median_seconds(lambda item, paint=paint: paint(item).image, inputs)  # type: ignore[misc]
        print(f"1024 x 1024, {name}: {seconds:.2f} s, {peer_seconds / seconds:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])
