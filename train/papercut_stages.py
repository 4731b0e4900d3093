"""Papercut's two networks with their samples and losses."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.loading import load_model
from danqing.modeling import PapercutModel
from danqing.modeling.blocks import resized
from danqing.modeling.configuration_papercut import MAP_STRIDE, MAPS
from danqing.papercut.faces import Face, faces_in, glance
from danqing.tensors import to_batch
from danqing.train.cache import cached_patches
from danqing.train.command import Materials
from danqing.train.papercut_views import Views
from danqing.train.stage import Attempt, Batch, Stage

THING, PERSON, HEART, FACE = (MAPS.index(name) for name in ("thing", "person", "heart", "face"))
FACE_WEIGHT = 4  # An error in a face counts this many times more than one elsewhere.


class ViewStage(Stage):
    def __init__(self, model: PapercutModel, materials: Materials) -> None:
        self.model, self.cache = model, materials.cache
        self.views = Views(materials, model.config.eye_distance, self._face_in)
        self.samples: list[tuple[str, int, int]] = []

    def _face_in(self, rgb: np.ndarray) -> Face:
        with torch.no_grad():
            faces = faces_in(glance(self.model, rgb), rgb.shape)
        # A pair may show something else than a person, and then fills the view.
        return faces[0] if faces else Face(np.array(rgb.shape[1::-1]) / 2, min(rgb.shape[:2]) / 5)

    def add(self, kind: str, rows: list[int], count: int) -> None:
        self.samples += [(kind, row, number) for row in rows for number in range(count)]

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return {**self.views.view(*self.samples[index]), "is_scene": self.samples[index][0] == "scene"}

    def patches(self, batch: Batch) -> Tensor:
        config = self.model.config
        return cached_patches(self.cache, batch["rgb"], config.backbone, config.backbone_layers)


class FinderStage(ViewStage):
    def __init__(self, model: PapercutModel, materials: Materials) -> None:
        super().__init__(model, materials)
        self.network, views = model.finder, self.views
        self.add("near", views.sitters.portraits, views.settings.near_views)
        self.add("far", views.sitters.portraits, views.settings.far_views)
        self.add("scene", views.sitters.scenes, views.settings.scene_views)

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        logits, truth = network(self.patches(batch)).float(), to_batch(batch["maps"])
        known = torch.ones_like(truth[..., :1, :1])
        known[:, THING] = batch["is_scene"][:, None, None]
        chances = logits.sigmoid()
        # Dice for each picture, so that an iris or a distant face counts beside a coat.
        overlap, total = (chances * truth).sum((2, 3)), (chances**2 + truth**2).sum((2, 3))
        losses = {
            "bce": F.binary_cross_entropy_with_logits(logits, truth, known),
            "dice": (1 - (2 * overlap + 1) / (total + 1))[:, PERSON:].mean(),
        }
        shown = [MAPS.index(name) for name in ("skin", "eyes", "hair")]
        photos = resized(to_batch(batch["rgb"]), truth.shape[2:])
        return Attempt(losses, [photos, chances[:, shown], truth[:, shown]])


def finder_stage(model: PapercutModel, materials: Materials) -> FinderStage | None:
    stage = FinderStage(model, materials)
    return stage if stage.views.sitters.portraits else None


class UnetStage(ViewStage):
    def __init__(self, model: PapercutModel, materials: Materials) -> None:
        super().__init__(model, materials)
        self.network = model.unet
        self.add(
            "near", self.views.sitters.portraits + self.views.sitters.pairs, self.views.settings.near_views
        )

    def begin(self) -> None:
        if not self.model.finder.is_trained():
            print("The finder is untrained, so the released one is taken.")
            self.model.finder.load_state_dict(load_model("papercut").get_submodule("finder").state_dict())

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        with torch.no_grad():
            maps = self.model.finder(self.patches(batch)).sigmoid()
        whole = [batch["rgb"].permute(0, 3, 1, 2), batch["paper"][:, None], maps]
        crops = [self._crop([part[number] for part in whole]) for number in range(len(maps))]
        photos, paper, maps = (torch.stack(part) for part in zip(*crops, strict=True))
        photos, paper = photos / 255, paper / 255
        logits = network(photos, maps).float()
        weight = 1 + (FACE_WEIGHT - 1) * resized(maps[:, FACE : FACE + 1].float(), paper.shape[2:])
        loss = F.binary_cross_entropy_with_logits(logits, paper, weight / weight.mean())
        return Attempt({"bce": loss}, [photos, logits.sigmoid(), paper])

    def _crop(self, parts: list[Tensor]) -> list[Tensor]:
        """A random window, drawn towards the face."""
        heart, size = parts[-1][HEART].float(), self.views.settings.crop // MAP_STRIDE
        spot = int(torch.multinomial((heart + 0.01).flatten().cpu(), 1))
        corner = (
            torch.tensor(divmod(spot, len(heart)))
            - size // 2
            + torch.randint(-size // 5, size // 5 + 1, (2,))
        )
        top, left = corner.clamp(0, len(heart) - size).tolist()
        steps = [part.shape[-1] // len(heart) for part in parts]
        return [
            part[:, top * step : (top + size) * step, left * step : (left + size) * step]
            for part, step in zip(parts, steps, strict=True)
        ]
