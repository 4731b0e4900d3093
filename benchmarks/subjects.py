"""Pictures to time the tools on. None is an example or a training picture."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from danqing.batch import find
from danqing.train.baimiao.scene import compose, render
from danqing.train.baimiao.sheet import random_pen
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page


@cache
def _drawing(tool: str, seed: int) -> Image.Image:
    rng = np.random.default_rng(seed)
    if tool == "anime":
        return Image.fromarray(draw_page(rng, random_character(rng), 1200).lines)
    return Image.fromarray(render(rng, compose(rng), 1200, random_pen(rng), inscribed=True).lines)


@dataclass(frozen=True)
class Subjects:
    photos: Path
    portraits: Path

    def take(self, tool: str, size: tuple[int, int], count: int) -> list[Image.Image]:
        """Drawn for the line-art tools, and from the folders for the rest."""
        if tool in ("gongbi", "anime"):
            found = [_drawing(tool, seed) for seed in range(count)]
        else:
            files = find([self.portraits if tool == "papercut" else self.photos])
            found = [Image.open(file) for file in files[:count]]
        return [image.convert("RGB").resize(size, Image.Resampling.BICUBIC) for image in found]
