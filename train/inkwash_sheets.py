"""What the brush trains on: crops of real paintings, each beside a photo planned in the same manner."""

from functools import cached_property

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from danqing.crops import crop
from danqing.errors import checked
from danqing.modeling import InkwashModel
from danqing.modeling.inkwash_plan import ink_plan, survey
from danqing.modeling.inkwash_tone import evened, wetness
from danqing.resizing import resize
from danqing.tensors import to_tensor, to_uint8
from danqing.train.cache import cached
from danqing.train.command import Materials
from danqing.train.recipe import Settings
from danqing.train.sources import decoded

PAINTING_SIDE = 512  # A whole painting, at the scale that the brush paints at.
PLANS = 2  # Raised when plans are drawn differently, so that cached ones are not used.
MANNER_PAINTINGS = 20
MOUNT = 8  # pixels trimmed from each side


class InkSettings(Settings):
    side: PositiveInt  # of a crop as the encoder sees it; a multiple of 16
    portraits: NonNegativeInt  # how many of the rows with a mask are used
    critic_width: NonNegativeInt  # of the critic on VGG features; 0 for the PatchGAN alone


def _busiest(rng: Generator, picture: np.ndarray, side: int, zoom: float) -> np.ndarray:
    return max((crop(rng, picture, side, zoom) for _ in range(2)), key=lambda part: part[::8, ::8, 0].std())


def _as_dark_as(tone: float, parts: list[np.ndarray]) -> np.ndarray:
    """Or a critic would know plans by their weight of ink, and the brush would prick holes in its washes."""
    part = min(parts, key=lambda part: abs(part.mean() - tone))
    curves = [255 * np.linspace(0, 1, 256) ** power for power in (0.9, 1.2, 1.6, 2.1)]
    curve = min(curves, key=lambda curve: abs(curve[part[::4, ::4]].mean() - tone))
    return curve.round().astype(np.uint8)[part]


class Sheets:
    def __init__(self, model: InkwashModel, materials: Materials) -> None:
        assert materials.paintings is not None
        self.model, self.materials, self.planned = model, materials, model.config.use_plan
        self.settings = checked(InkSettings, materials.settings, "data")
        self.photos, self.paintings = materials.pictures, materials.paintings
        self.scale = 2 ** (len(model.config.widths) - 3)
        people = [row for row in range(len(self.photos)) if self.photos.has(row, "mask")]
        self.rows = sorted(set(range(len(self.photos))) - set(people[self.settings.portraits :]))

    def _tensor(self, pixels: np.ndarray) -> Tensor:
        return to_tensor(pixels)[None].to(self.model.device)

    def _painting(self, row: int) -> dict[str, np.ndarray]:
        def make() -> dict[str, np.ndarray]:
            rgb = decoded(self.paintings, row, PAINTING_SIDE * self.scale // 2)
            # The scan's grain, and the weave of old silk, are no part of the brushwork.
            tone = evened(self._tensor(cv2.bilateralFilter(rgb, 5, 22, 2)))[..., MOUNT:-MOUNT, MOUNT:-MOUNT]
            wet = wetness(F.avg_pool2d(tone, self.scale)).cpu().numpy().ravel()
            return {"pixels": to_uint8(tone[0]) if self.planned else rgb, "wet": wet}

        key = (self.paintings.fingerprint, row, self.planned, self.scale)
        return dict(cached(self.materials.cache / "paintings", key, make, compress=False))

    def _plans(self, row: int) -> np.ndarray:
        """`(manners, H, W, 2)`, or the photo itself for a model that takes no plan."""
        side, count = self.model.config.working_size, self.model.config.manners

        def make() -> dict[str, np.ndarray]:
            pixels = self._tensor(decoded(self.photos, row, side))
            wet = torch.linspace(0, 1, count, device=self.model.device)
            void = np.random.default_rng([self.materials.seed, row]).uniform(0.2, 0.6)
            plans = ink_plan(survey(pixels, self.model.read(pixels)), wet.view(-1, 1, 1, 1), void)
            return {"plans": np.stack([to_uint8(plan) for plan in plans])}

        if not self.planned:
            photo = decoded(self.photos, row, side)
            return np.broadcast_to(photo, (count, *photo.shape))
        key = (self.photos.fingerprint, row, side, count, self.materials.seed, self.scene_mark, PLANS)
        return cached(self.materials.cache / "plans", key, make, compress=False)["plans"]

    @cached_property
    def scene_mark(self) -> float:
        """Plans are made again once the scene head has changed."""
        return round(sum(float(weight.double().sum()) for weight in self.model.scene.parameters()), 4)

    @torch.no_grad()
    def prepare(self) -> None:
        """Needs the model, so it is done before any loader's workers start. It also stores the manners."""
        shuffled = np.random.default_rng().permutation  # Runs that share a cache then share the work.
        rows = tqdm(shuffled(len(self.paintings)).tolist(), "paintings", leave=False)
        wet = {row: self._painting(row)["wet"] for row in rows}
        self.wet = np.concatenate([wet[row] for row in sorted(wet)])
        for row in tqdm(shuffled(self.rows).tolist(), "plans", leave=False):
            self._plans(row)
        self._store_manners()

    def _store_manners(self) -> None:
        """Each takes its features from many paintings of about one wetness."""
        for manner, wet in zip(
            self.model.manners, np.linspace(0.1, 0.9, len(self.model.manners)), strict=True
        ):
            rng, nearest = np.random.default_rng(0), np.abs(self.wet - wet).argsort()[:MANNER_PAINTINGS]
            for line, row in enumerate(np.resize(nearest, manner.shape[1]).tolist()):
                style = self.model.style_of(self._tensor(self._reference(rng, self._painting(row)["pixels"])))
                manner[:, line] = style[0].flatten(1)[:, line :: manner.shape[1]]

    def _reference(self, rng: Generator, pixels: np.ndarray) -> np.ndarray:
        small = resize(pixels, [side // self.scale for side in pixels.shape[:2]])
        return crop(rng, small, self.settings.side, rng.uniform(0.8, 1.2))

    def sample(self, index: int) -> dict[str, np.ndarray]:
        """Wet and dry come equally often, though most old paintings are dry."""
        rng, side = np.random.default_rng(index), self.settings.side
        row = int(np.abs(self.wet + rng.normal(0, 0.12, len(self.wet)) - rng.random()).argmin())
        pixels = self._painting(row)["pixels"]
        manner = round(float(self.wet[row]) * (self.model.config.manners - 1))
        source = _busiest(rng, self._plans(int(rng.choice(self.rows)))[manner], side, rng.uniform(0.9, 1.1))
        parts = [crop(rng, pixels, side * self.scale, rng.uniform(0.9, 1.4)) for _ in range(4)]
        return {
            "painting": _as_dark_as(source[..., 0].mean(), parts) if self.planned else parts[0],
            "reference": self._reference(rng, pixels),
            "source": source,
            "manner": np.array(manner),
        }
