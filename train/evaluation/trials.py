"""Each paper's test: what a model is given, and how its results are scored."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor

from danqing.errors import InputError
from danqing.lineart import darkest_channel
from danqing.loading import pretrained_vgg
from danqing.pictures import read_picture
from danqing.resizing import resize
from danqing.style.losses import FINE_LAYERS, STYLE_LAYERS, gram, style_distance
from danqing.tensors import quick, to_tensor, to_uint8
from danqing.train.evaluation.inception import inception_features
from danqing.train.evaluation.metrics import fid, fsim, kid, psnr, ssim
from danqing.train.lines import xdog
from danqing.train.papercut_sitters import LAYERS, Sitters
from danqing.train.sources import Pictures

SIDE, BEND = 512, 0.03
Images = list[np.ndarray]
Figures = dict[str, float]


@dataclass(frozen=True)
class Material:
    pictures: Pictures
    paintings: Pictures | None
    limit: int

    def read(self, source: Pictures | None, column: str = "image") -> list[Any]:
        """With each longer side at `SIDE`, and None where a row has no such picture."""
        if source is None:
            raise InputError("this tool is scored against real paintings: add --paintings")
        if len(source) < 2:
            raise InputError("an evaluation needs at least two pictures in each set")
        found = (source.read(row, column) for row in range(min(len(source), self.limit)))
        return [
            None
            if rgb is None
            else resize(rgb, [max(16, round(side * SIDE / max(rgb.shape[:2]))) for side in rgb.shape[:2]])
            for rgb in found
        ]


class Trial(ABC):
    given: dict[str, Images]  # the first rows of the contact sheet

    @abstractmethod
    def __init__(self, material: Material) -> None: ...

    @abstractmethod
    def run(self, painter: Any) -> tuple[Figures, Images]: ...

    def unpainted(self) -> Figures | None:
        """The inputs' own figures: the distance that a model has to close."""
        return None


def _painted(painter: Any, picture: np.ndarray, reference: np.ndarray | None = None) -> np.ndarray:
    return read_picture(painter(picture, reference=reference).image).rgb


def _forward(painter: Any, *pictures: np.ndarray) -> Tensor:
    return painter.model(*(to_tensor(rgb)[None].to(painter.model.device) for rgb in pictures)).image[0]


class LineTrial(Trial):
    """The artist's lines, or else traced ones, are coloured after a mirrored and bent copy of the picture."""

    def __init__(self, material: Material) -> None:
        self.finished, drawn = (material.read(material.pictures, column) for column in ("image", "line"))
        self.lines = [
            np.dstack([xdog(rgb)] * 3) if lines is None else resize(lines, rgb.shape)
            for rgb, lines in zip(self.finished, drawn, strict=True)
        ]
        self.references = [self._reposed(rgb, seed) for seed, rgb in enumerate(self.finished)]
        self.given, self.real = (
            {"lines": self.lines, "finished": self.finished},
            inception_features(self.finished),
        )

    @staticmethod
    def _reposed(rgb: np.ndarray, seed: int) -> np.ndarray:
        """So that no colour can be copied from the same place."""
        shift = np.random.default_rng(seed).normal(0, BEND * min(rgb.shape[:2]), (4, 4, 2))
        grid = np.dstack(np.meshgrid(range(rgb.shape[1])[::-1], range(rgb.shape[0])))
        grid = grid + cv2.resize(shift, rgb.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        return cv2.remap(rgb, grid.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def run(self, painter: Any) -> tuple[Figures, Images]:
        """The papers' figures are the bare network's. The painter's FID shows what finishing does to it."""
        cases = list(zip(self.lines, self.references, strict=True))
        bare, made = (
            [to_uint8(_forward(painter, *case)) for case in cases],
            [_painted(painter, *case) for case in cases],
        )
        figures = {
            measure.__name__.upper(): float(np.mean([*map(measure, bare, self.finished)]))
            for measure in (psnr, ssim, fsim)
        }
        distances = {
            name: fid(inception_features(some), self.real)
            for name, some in (("FID", bare), ("FID, finished", made))
        }
        return figures | distances, made


class InkTrial(Trial):
    def __init__(self, material: Material) -> None:
        self.photos, paintings = material.read(material.pictures), material.read(material.paintings)
        self.given, self.real = {"photos": self.photos}, inception_features(paintings)

    def _figures(self, made: Images) -> Figures:
        features = inception_features(made)
        return {"FID": fid(features, self.real), "KID x 100": 100 * kid(features, self.real)}

    def unpainted(self) -> Figures:
        return self._figures(self.photos)

    def run(self, painter: Any) -> tuple[Figures, Images]:
        made = [_painted(painter, photo) for photo in self.photos]
        return self._figures(made), made


class StyleTrial(Trial):
    """The nth photo is painted after the nth painting. The paper has no measure but its loss."""

    def __init__(self, material: Material) -> None:
        photos, paintings = material.read(material.pictures), material.read(material.paintings)
        self.photos, self.paintings = photos[: len(paintings)], paintings[: len(photos)]
        self.given = {"photos": self.photos, "paintings": self.paintings}
        self.vgg = pretrained_vgg("timm/vgg16.tv_in1k", STYLE_LAYERS[-1], torch.device("cpu"))
        self.targets = [self._grams(painting, STYLE_LAYERS) for painting in self.paintings]
        self.doubled = [
            cv2.resize(photo, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) for photo in self.photos
        ]

    def _grams(self, rgb: np.ndarray, layers: tuple[str, ...]) -> list[Tensor]:
        with quick(torch.device("cpu")):
            return [gram(features) for features in self.vgg(to_tensor(rgb)[None], *layers)]

    def _loss(self, made: Images, layers: tuple[str, ...]) -> float:
        errors = [
            style_distance(self._grams(rgb, layers), aim) ** 2
            for rgb, aim in zip(made, self.targets, strict=True)
        ]
        return float(torch.cat(errors).log().mean().exp())

    def _figures(self, made: Images, large: Images) -> Figures:
        ours, theirs = (
            [resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (128, 128))[..., None] for rgb in some]
            for some in (made, self.photos)
        )
        return {
            "Style loss": self._loss(made, STYLE_LAYERS),
            "Likeness": float(np.mean([*map(ssim, ours, theirs)])),
            "Fine style loss": self._loss(large, FINE_LAYERS),
        }

    def unpainted(self) -> Figures:
        return self._figures(self.photos, self.doubled)

    def run(self, painter: Any) -> tuple[Figures, Images]:
        made, large = (
            [_painted(painter, *pair) for pair in zip(some, self.paintings, strict=True)]
            for some in (self.photos, self.doubled)
        )
        return self._figures(made, large), made


class CutTrial(Trial):
    """The network's mask against a real design at the paper's 256 px, or against the drawing program's."""

    def __init__(self, material: Material) -> None:
        self.cases: list[tuple[np.ndarray, np.ndarray, np.ndarray, float | None]] = []
        with TemporaryDirectory() as cache:
            sitters = Sitters(material.pictures, Path(cache))
            for row in sitters.portraits[: material.limit]:
                sitter = sitters.portrait(row)
                paper, face = (sitter.layers[..., LAYERS.index(key)] for key in ("paper", "face"))
                self.cases.append((sitter.rgb, paper, face, sitter.face.unit))
        for row in sitters.pairs[: material.limit]:
            photo, design = sitters.read(row), sitters.read(row, "design")
            self.cases.append((photo, 255 - darkest_channel(design), np.zeros((1, 1), np.uint8), None))
        self.given = {
            "photos": [case[0] for case in self.cases],
            "designs": [255 - case[1] for case in self.cases],
        }

    def run(self, painter: Any) -> tuple[Figures, Images]:
        """Pixels are pooled over the pictures."""
        tallies, made = np.zeros((2, 2, 2)), []
        for photo, paper, face, eye_distance in self.cases:
            scale = (
                painter.model.config.eye_distance / eye_distance
                if eye_distance
                else 256 / (photo.size / 3) ** 0.5
            )
            shape = [16 * max(1, round(side * scale / 16)) for side in photo.shape[:2]]
            drawn = _forward(painter, resize(photo, shape))[0].cpu().numpy() > 0.5
            np.add.at(
                tallies,
                (*((resize(layer, shape) > 127).astype(int) for layer in (face, paper)), drawn.astype(int)),
                1,
            )
            made.append(~drawn * np.uint8(255))
        whole = tallies.sum(0)
        counted = {"IoU": whole} | ({"IoU within faces": tallies[1]} if tallies[1].any() else {})
        overlaps = {
            name: counts[1, 1] / max(1, counts.sum() - counts[0, 0]) for name, counts in counted.items()
        }
        return {"Pixel accuracy": whole.trace() / whole.sum(), **overlaps}, made


TRIALS: dict[str, type[Trial]] = {
    "gongbi": LineTrial,
    "anime": LineTrial,
    "inkwash": InkTrial,
    "style": StyleTrial,
    "papercut": CutTrial,
}
