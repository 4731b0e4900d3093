"""Style transfer's stages: the networks on any painting, then a code tuned for each preset."""

from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.crops import crop
from danqing.errors import checked
from danqing.loading import pretrained_vgg
from danqing.modeling import StyleModel
from danqing.modeling.blocks import luma
from danqing.style.losses import Marker
from danqing.style.tuning import Tuning
from danqing.tensors import to_batch, to_tensor
from danqing.train.command import Materials
from danqing.train.recipe import Settings
from danqing.train.sources import decoded
from danqing.train.stage import ENDLESS, Attempt, Batch, Stage


class StyleSettings(Settings):
    side: PositiveInt = Field(multiple_of=16)
    first_share: float = Field(ge=0, le=1)  # of paintings come from the first data set; the rest from all
    varied: float = Field(ge=0, le=1)  # the share that is recoloured and turned, to stand for other painters
    unfaded: bool = False  # Stretch the presets' paintings to full contrast, since scans are often dull.
    presets: dict[str, str]  # each name, with words from its painting's title


def _varied(rng: Generator, rgb: np.ndarray) -> np.ndarray:
    ramp = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25))
    ramp = (ramp - 0.5) * np.exp(rng.normal(0.08, 0.2)) * (-1 if rng.random() < 0.12 else 1) + 0.5
    grey, order = np.full((3, 3), 1 / 3), rng.permutation(3) if rng.random() < 0.5 else np.arange(3)
    hues = grey + (np.eye(3)[order] - grey) * rng.uniform(0.5, 1.7) + rng.normal(0, 0.04, (3, 3))
    turned = np.ascontiguousarray(np.rot90(rgb, int(rng.integers(4))))
    return cv2.transform(cv2.LUT(turned, (255 * ramp.clip(0, 1)).astype(np.uint8)), hues)


def _unfaded(rgb: np.ndarray) -> np.ndarray:
    darkest, palest = np.percentile(rgb, [0.5, 97])
    return (
        np.interp(rgb, [darkest, palest, 256], [0.4 * darkest, 0.25 * palest + 185, 255])
        .round()
        .astype(np.uint8)
    )


class StyleStage(Stage):
    def __init__(self, model: StyleModel, materials: Materials) -> None:
        assert materials.paintings is not None
        self.model, self.photos, self.paintings = model, materials.pictures, materials.paintings
        self.settings, config = checked(StyleSettings, materials.settings, "data"), model.config
        self.marker = Marker(
            model, pretrained_vgg(config.vgg, config.content_layer, model.device, config.vgg_depth)
        )

    def __len__(self) -> int:
        return ENDLESS

    def photo(self, rng: Generator) -> np.ndarray:
        rgb = decoded(self.photos, int(rng.integers(len(self.photos))), self.model.config.working_size)
        return crop(rng, rgb, self.settings.side, rng.uniform(0.7, 1.1))


class Steps(nn.Module):
    """The networks' work as one call, which distributed training needs."""

    def __init__(self, model: StyleModel) -> None:
        super().__init__()
        self.parts = nn.ModuleList(model.children())
        self.code_of, self.paint, self.smoothed = model.code_of, model.paint, model.smoothed
        self.fine_strokes, self.bristled = model.fine_strokes, model.config.strokes > 0

    def forward(self, photo: Tensor, painting: Tensor, detail: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The photo painted; a few of those doubled; and the painting, halved and doubled again."""
        code, few = self.code_of(painting), slice(-(-len(photo) // 8))  # Doubling costs four times as much.
        made = self.paint(photo, code, detail)
        # Where there are bristles, they alone answer for the fine style: the rest would grow a grid for it.
        held = Tensor.detach if self.bristled else Tensor.clone
        smooth, halved = held(self.smoothed(made[few])), self.smoothed(F.avg_pool2d(painting, 2))
        edges, bristles = self.fine_strokes(luma(smooth), code[few])
        refined, restored = (F.interpolate(x, scale_factor=2, mode="bicubic") for x in (smooth, halved))
        return made, refined + held(edges) + bristles, restored + self.fine_strokes(luma(halved), code)[0]


class NetworkStage(StyleStage):
    def __init__(self, model: StyleModel, materials: Materials) -> None:
        super().__init__(model, materials)
        self.network = Steps(model)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng = np.random.default_rng(index)
        first = self.paintings.from_first_source if rng.random() < self.settings.first_share else 0
        whole = decoded(
            self.paintings, int(rng.integers(first or len(self.paintings))), self.model.config.working_size
        )
        painting = crop(rng, whole, self.settings.side, np.exp(rng.uniform(-0.3, 0.25)))
        painting = _varied(rng, painting) if rng.random() < self.settings.varied else painting
        return {"photo": self.photo(rng), "painting": painting}

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        photo, painting = to_batch(batch["photo"]), to_batch(batch["painting"])
        detail, wanted = torch.rand_like(photo[:, :1, 0, 0]), self.marker.grams(painting)
        made, refined, restored = network(photo, painting, detail)
        losses = self.marker.losses(made, photo, wanted, detail)
        if self.model.config.use_refiner:
            losses |= {
                "refined": self.marker.fine_loss(refined, wanted),
                "sharp": F.l1_loss(restored, painting),
            }
        return Attempt(losses, [photo, painting, made])


class PresetStage(StyleStage):
    """If none of the recipe's presets is among the paintings, the first painting becomes the only one."""

    def __init__(self, model: StyleModel, materials: Materials) -> None:
        super().__init__(model, materials)
        titles = [self.paintings.title(row) for row in range(len(self.paintings))]
        found = {
            name: [row for row, title in enumerate(titles) if words in title]
            for name, words in self.settings.presets.items()
        }
        self.rows = {name: rows[0] for name, rows in found.items() if rows} or {titles[0]: 0}

    def begin(self) -> None:
        size = self.model.config.working_size
        scans = [decoded(self.paintings, row, size) for row in self.rows.values()]
        paintings = map(_unfaded, scans) if self.settings.unfaded else scans
        self.network = self.tuning = Tuning(
            self.marker, [to_tensor(rgb)[None].to(self.model.device) for rgb in paintings]
        )
        self.model.config.presets, self.model.presets = list(self.rows), self.tuning.codes

    def __getitem__(self, index: int) -> dict[str, Any]:
        return {"photo": self.photo(np.random.default_rng(index)), "preset": index % len(self.rows)}

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        photo = to_batch(batch["photo"])
        made, losses = network(photo, batch["preset"])
        return Attempt(losses, [photo, made])
