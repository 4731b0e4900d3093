"""Gongbi training samples: views of real paintings, and 白描 drawn by our own program."""

from collections.abc import Mapping

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch.nn import functional as F

from danqing.errors import checked
from danqing.gongbi.colour_parts import possible_parts
from danqing.modeling.gongbi_palette import Part, mix_palette, wash_in
from danqing.tensors import to_uint8
from danqing.train.baimiao.scene import compose, render
from danqing.train.baimiao.sheet import random_pen
from danqing.train.cache import cached
from danqing.train.command import Materials
from danqing.train.gongbi_colours import aged, random_palette, recoloured
from danqing.train.lines import any_manner, traced, worn, xdog
from danqing.train.recipe import Settings

Sample = dict[str, np.ndarray]


class SampleSettings(Settings):
    views: PositiveInt  # of each painting
    drawn: NonNegativeFloat  # drawn pictures for each view of a real one
    paintings: (
        NonNegativeFloat  # further samples, for each of those, that teach the segmenter to read references
    )
    varied: bool  # random crops, line manners and colours; otherwise the whole painting and its XDoG lines
    crop: int = Field(ge=64, multiple_of=32)  # the side that the segmenter and the critic see
    feature_crop: int = Field(ge=16)  # the side that the VGG sees


class Samples:
    """Each has `lines`, a `painting` and `possible` part bits; a `drawn` one, its `wash` and `palette`."""

    def __init__(self, materials: Materials, side: int) -> None:
        self.materials, self.side = materials, side
        self.settings = checked(SampleSettings, materials.settings, "the recipe's data")
        self.real = len(materials.pictures) * self.settings.views
        self.count = self.real + round(self.real * self.settings.drawn)

    def __getitem__(self, index: int) -> Mapping[str, np.ndarray]:
        seed, cache = self.materials.seed, self.materials.cache
        if index >= self.real:
            rng = np.random.default_rng([seed, 0, index - self.real])
            return cached(cache / "drawn", (seed, self.side, index - self.real), lambda: self._drawn(rng))
        key = (seed, self.side, index, self.settings.varied, self.materials.pictures.fingerprint)
        return cached(
            cache / "views", key, lambda: self._view(np.random.default_rng([seed, 1, index]), index)
        )

    def _drawn(self, rng: Generator) -> Sample:
        scene = render(rng, compose(rng), self.side, random_pen(rng), inscribed=rng.random() < 0.4)
        palette = random_palette(rng)
        parts = F.one_hot(torch.from_numpy(scene.parts).long(), len(Part)).permute(2, 0, 1).float()
        with torch.autocast("cpu", enabled=False):
            colours = wash_in(
                torch.from_numpy(palette)[None], parts[None], torch.from_numpy(scene.wash)[None, None]
            )
        faint_lines = 1 - rng.uniform(0.15, 0.9) * (1 - scene.lines / np.float32(255))
        painting = (to_uint8(colours[0]) * faint_lines).astype(np.uint8)
        # Some are traced like the real ones, or the manner of the lines would give away which kind they are.
        lines = _grey_to_rgb(traced(rng, painting)) if rng.random() < 0.08 else scene.lines
        return {
            "lines": worn(rng, lines),
            "painting": painting,
            "possible": np.uint8(1) << scene.parts,
            "wash": (scene.wash * 255).round().astype(np.uint8),
            "palette": palette,
            "drawn": np.array(True),
        }

    def _view(self, rng: Generator, index: int) -> Sample:
        row, varied = index % len(self.materials.pictures), self.settings.varied
        painting, by_artist = (self.materials.pictures.read(row, column) for column in ("image", "line"))
        assert painting is not None
        zoom = rng.uniform(0.95, 2.1) if varied else 1
        size = [max(32, round(n * zoom * self.side / max(painting.shape))) for n in painting.shape[1::-1]]
        size = size if varied else [self.side, self.side]
        shrinking = cv2.INTER_AREA if size[0] < painting.shape[1] else cv2.INTER_CUBIC
        painting = cv2.resize(painting, size, interpolation=shrinking)
        possible = possible_parts(painting)
        if by_artist is not None:
            lines = cv2.resize(by_artist, size, interpolation=cv2.INTER_AREA)
        else:
            lines = _grey_to_rgb(any_manner(rng, painting) if varied else xdog(painting))
        if varied:
            lines, painting, possible = self._framed(rng, lines, painting, possible)
            lines = worn(rng, lines)
            painting = recoloured(rng, painting, possible) if rng.random() < 0.65 else painting
        return {
            "lines": lines,
            "painting": painting,
            "possible": possible,
            "wash": np.zeros_like(possible),
            "palette": mix_palette().numpy(),
            "drawn": np.array(False),
        }

    def _framed(
        self, rng: Generator, lines: np.ndarray, painting: np.ndarray, possible: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A square of the picture, turned and perhaps mirrored, with bare ground beyond its edges."""
        spare = (np.array(possible.shape[::-1]) - 0.8 * self.side).clip(0)
        centre = np.array(possible.shape[::-1]) / 2 + rng.uniform(-0.5, [0.5, 0.35]) * spare
        matrix = cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, rng.choice([10, 10, 60])), 1)
        matrix[:, 2] += self.side / 2 - centre
        if rng.random() < 0.5:
            matrix[0] = [0, 0, self.side - 1] - matrix[0]
        bare = possible == 1 << Part.GROUND
        paper = np.median(painting[bare] if bare.any() else painting.reshape(-1, 3), 0).tolist()

        def framed(picture: np.ndarray, beyond: list[float], flags: int = cv2.INTER_CUBIC) -> np.ndarray:
            return cv2.warpAffine(picture, matrix, (self.side, self.side), flags=flags, borderValue=beyond)

        return (
            framed(lines, [255] * 3),
            framed(painting, paper),
            framed(possible, [1 << Part.GROUND], cv2.INTER_NEAREST),
        )

    def reference(self, index: int) -> np.ndarray:
        """A sample's painting as references come: often dark with age."""
        sample, rng = self[index], np.random.default_rng([self.materials.seed, 2, index])
        painting, bare = sample["painting"], sample["possible"] == 1 << Part.GROUND
        if rng.random() < 0.25 or not bare.any():
            return painting
        return aged(rng, painting, np.median(painting[bare][::16], 0) / 255)


def _grey_to_rgb(lines: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(lines, cv2.COLOR_GRAY2RGB)
