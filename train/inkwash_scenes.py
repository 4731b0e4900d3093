"""Ink wash's first stage: the head that finds sky, water, land, the subject and faces."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from torch import nn
from torch.nn import functional as F

from danqing.crops import crop
from danqing.errors import checked
from danqing.masks import filled
from danqing.modeling import InkwashModel
from danqing.modeling.backbone import STRIDE
from danqing.modeling.configuration_inkwash import Scene
from danqing.resizing import resize
from danqing.tensors import to_batch
from danqing.train.cache import cached, cached_patches
from danqing.train.command import Materials
from danqing.train.inkwash_sheets import InkSettings
from danqing.train.labels import SCENE
from danqing.train.snapshots import degraded
from danqing.train.stage import Attempt, Batch, Stage

SIDE = 288


def _resized(planes: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """One at a time, since OpenCV averages at most four channels."""
    return np.dstack([resize(plane, shape) for plane in cv2.split(planes)])


class SceneStage(Stage):
    """Photos are model-labelled by the scene probe. Portraits with a mask and landmarks are pasted in."""

    def __init__(self, model: InkwashModel, materials: Materials) -> None:
        self.config, self.network, self.materials = model.config, model.scene, materials
        pictures, settings = materials.pictures, checked(InkSettings, materials.settings, "data")
        rows = range(len(pictures))
        people = [row for row in rows if pictures.has(row, "mask") and pictures.landmarks(row) is not None]
        self.scenes = sorted(set(rows) - set(people)) or people
        self.rows = [*self.scenes, *people[: settings.portraits]]

    def __len__(self) -> int:
        return len(self.rows)

    def _labelled(self, row: int) -> np.ndarray:
        """RGB, then each part's chance, as uint8."""
        pictures = self.materials.pictures
        rgb = pictures.read(row)
        assert rgb is not None
        chances = cached(self.materials.cache / "labels", (pictures.fingerprint, row), lambda: SCENE(rgb))
        maps = [resize(chances[label], rgb.shape) * 255 for label in SCENE.labels]
        return np.dstack([rgb, *maps, 0 * maps[0]]).clip(0, 255).astype(np.uint8)

    def _person(self, rng: Generator, row: int, behind: np.ndarray) -> np.ndarray:
        pictures = self.materials.pictures
        rgb, mask, points = pictures.read(row), pictures.read(row, "mask"), pictures.landmarks(row)
        assert rgb is not None and mask is not None and points is not None
        face = 255 * filled(rgb.shape[:2], [cv2.convexHull(points.astype(np.float32))[:, 0]])
        none, body = 0 * face, resize(mask[..., 0], rgb.shape)
        whole = np.dstack([rgb, none, none, 255 - body, body * (face == 0), face, body]).astype(np.uint8)
        side = int(SIDE * min(1, rng.uniform(0.5, 1.3) ** 2))
        person, left = _resized(whole, (side, side)), rng.integers(SIDE - side + 1)
        cover = person[..., -1:] / 255 if side < SIDE else 1
        place = behind[SIDE - side :, left : left + side]
        place[:] = place * (1 - cover) + person[..., :-1] * cover
        return behind

    def __getitem__(self, index: int) -> dict[str, Any]:
        def make() -> dict[str, np.ndarray]:
            rng, pasted = np.random.default_rng([self.materials.seed, index]), index >= len(self.scenes)
            view = self._labelled(int(rng.choice(self.scenes)) if pasted else self.rows[index])
            view = crop(rng, _resized(view, [n * SIDE // min(view.shape[:2]) for n in view.shape[:2]]), SIDE)
            view = self._person(rng, self.rows[index], view) if pasted else view
            photo = degraded(rng, view[..., :3]) if rng.random() < 0.4 else view[..., :3]
            return {"photo": photo, "parts": _resized(view[..., 3:].copy(), [SIDE // STRIDE] * 2)}

        key = (self.materials.pictures.fingerprint, self.materials.seed, len(self.scenes), self.rows[index])
        return dict(cached(self.materials.cache / "scenes", key, make, compress=False))

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        config = self.config
        logits = network(
            cached_patches(self.materials.cache, batch["photo"], config.backbone, config.backbone_layers)
        )
        # Squared, since the probe is right more often than it is sure.
        wanted = F.normalize(to_batch(batch["parts"]) ** 2, 1)
        shown = [
            F.interpolate(maps[:, [Scene.SUBJECT, Scene.LAND, Scene.WATER]], SIDE)
            for maps in (logits.softmax(1), wanted)
        ]
        return Attempt({"parts": F.cross_entropy(logits.float(), wanted)}, [to_batch(batch["photo"]), *shown])
