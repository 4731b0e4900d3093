"""Gongbi's two stages: the segmenter first, then the generator on top of it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.loading import pretrained_vgg
from danqing.modeling import GongbiModel
from danqing.modeling.backbone import STRIDE
from danqing.modeling.blocks import PatchGAN
from danqing.modeling.gongbi_palette import Part, mix_palette, read_palette, wash_in
from danqing.modeling.vgg import feature_distance
from danqing.tensors import to_batch
from danqing.train.cache import cached_patches
from danqing.train.command import Materials
from danqing.train.gongbi_samples import Samples
from danqing.train.perturb import perturbed
from danqing.train.stage import Attempt, Batch, Stage


def _allowed(possible: Tensor, count: int) -> Tensor:
    """`(B, count, H, W)` bool from part bits. With three classes, hearts are flower and the rest ground."""
    bits = [1 << part for part in Part]
    if count < len(Part):
        flower, leaf = bits[Part.FLOWER] | bits[Part.HEART], bits[Part.LEAF]
        bits = [sum(bits) - flower - leaf, flower, leaf]
    return (possible[..., None] & possible.new_tensor(bits)).permute(0, 3, 1, 2) > 0


def _busy_corners(possible: Tensor, side: int) -> list[list[int]]:
    """The top left of a crop for each sample, on the backbone's grid and seldom on bare ground."""
    busy = (possible[:, None, ::STRIDE, ::STRIDE] != 1 << Part.GROUND).float()
    scores = F.avg_pool2d(busy, side // STRIDE, 1).float()
    picks = torch.multinomial(scores.flatten(1) + 0.01, 1)[:, 0].tolist()
    return [[STRIDE * n for n in divmod(pick, scores.shape[-1])] for pick in picks]


def _crops(maps: Tensor, corners: list[list[int]], side: int, stride: int = 1) -> Tensor:
    boxes = [(top // stride, left // stride, side // stride) for top, left in corners]
    return torch.cat([maps[n : n + 1, ..., y : y + s, x : x + s] for n, (y, x, s) in enumerate(boxes)])


def _mean_where(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)


class GongbiStage(Stage):
    def __init__(self, model: GongbiModel, materials: Materials) -> None:
        self.model, self.config, self.cache = model, model.config, materials.cache
        self.samples = Samples(materials, self.config.working_size)
        self.crop = min(self.samples.settings.crop, self.config.working_size)

    def patches(self, pictures: Tensor) -> Tensor | None:
        name = self.config.backbone
        return cached_patches(self.cache, pictures, name, self.config.backbone_layers) if name else None


class SegmenterStage(GongbiStage):
    """Learns parts from labels that may leave several open, and washes from the drawn pictures."""

    def __init__(self, model: GongbiModel, materials: Materials) -> None:
        super().__init__(model, materials)
        assert model.segmenter is not None
        self.network = model.segmenter

    def __len__(self) -> int:
        return round(self.samples.count * (1 + self.samples.settings.paintings))

    def __getitem__(self, index: int) -> dict[str, Any]:
        is_reference = index >= self.samples.count
        if is_reference:
            index = int((index - self.samples.count) / self.samples.settings.paintings) % self.samples.count
        sample = self.samples[index]
        return {
            "picture": self.samples.reference(index) if is_reference else sample["lines"],
            "possible": sample["possible"],
            "wash": sample["wash"],
            "has_wash": bool(sample["drawn"]) and not is_reference,
        }

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        corners, patches = _busy_corners(batch["possible"], self.crop), self.patches(batch["picture"])
        # Mirrored features are not quite those of the mirrored picture, but they cost nothing.
        mirrored = [-1] if torch.rand(()) < 0.5 else []

        def crop(maps: Tensor, stride: int = 1) -> Tensor:
            return _crops(maps, corners, self.crop, stride).flip(mirrored)

        pictures = crop(batch["picture"].permute(0, 3, 1, 2)) / 255
        logits = network(pictures, None if patches is None else crop(patches, STRIDE))
        # A quarter of the pixels gives nearly the same gradient for much less arithmetic.
        y, x = torch.randint(2, (2,)).tolist()
        possible, wash = (crop(batch[name])[:, y::2, x::2] for name in ("possible", "wash"))
        logits = logits[..., y::2, x::2].float().contiguous()
        parts, draft = logits[:, :-1].softmax(1), logits[:, -1].sigmoid()
        surprise = -((parts * _allowed(possible, parts.shape[1])).sum(1) + 1e-6).log()
        painted = possible != 1 << Part.GROUND
        is_flower = (possible & 1 << Part.FLOWER > 0) & (possible & 1 << Part.LEAF == 0)
        emphasis = 1 + 0.5 * painted + 0.7 * is_flower + 2 * (possible == 1 << Part.HEART)
        losses = {
            "parts": _mean_where(surprise, emphasis),
            "wash": _mean_where((draft - wash / 255).abs(), painted * batch["has_wash"][:, None, None]),
        }
        with torch.no_grad():
            shown = wash_in(mix_palette().to(parts).expand(len(parts), -1, -1, -1), parts, draft[:, None])
        return Attempt(losses, [pictures[..., y::2, x::2], shown])


class GeneratorStage(GongbiStage):
    """Repaints each painting from its lines and a perturbed copy, under the paper's three losses."""

    def __init__(self, model: GongbiModel, materials: Materials) -> None:
        super().__init__(model, materials)
        self.network = model.generator
        self.critic = PatchGAN(6, self.config.critic_width)
        # VGG-16 and VGG-19 have the same layers this far.
        wanted = self.config.use_feature_loss
        self.vgg = pretrained_vgg(self.config.vgg, "relu3_3", model.device) if wanted else None

    def __len__(self) -> int:
        return self.samples.count

    def __getitem__(self, index: int) -> dict[str, Any]:
        return dict(self.samples[index])

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        lines, painting = to_batch(batch["lines"]), to_batch(batch["painting"])
        with torch.no_grad():
            reading = self.model.read(lines, self.patches(batch["lines"]))
            reference = F.avg_pool2d(painting, self.config.working_size // 256 or 1)
            reference = perturbed(reference) if self.config.perturb_reference else reference
        draft = reading.draft if self.config.paints_from_palette else None
        made, losses = network(lines, reference, reading.parts, draft).float(), {}

        corners = _busy_corners(batch["possible"], self.crop)

        def crop(maps: Tensor) -> Tensor:
            return _crops(maps, corners, self.crop)

        if self.config.paints_from_palette:
            assert reading.parts is not None
            # The labels overrule the segmenter here, so that its mistakes are not charged to the wash.
            parts = (reading.parts.float() + 1e-4) * _allowed(batch["possible"], reading.parts.shape[1])
            parts /= parts.sum(1, keepdim=True)
            drawn = batch["drawn"][:, None, None, None]
            palette = torch.where(
                drawn, batch["palette"], read_palette(painting[..., ::2, ::2], parts[..., ::2, ::2])
            )
            wash = batch["wash"][:, None] / 255
            losses["wash"] = _mean_where((made - wash).abs(), drawn * (1 - parts[:, :1]))
            parts = crop(parts)
            made = wash_in(palette, parts, crop(made)).float() * crop(lines)
            washed = torch.where(drawn, wash_in(palette, parts, crop(wash)), crop(painting))
            # Both get the same lines and ground, or the critic would tell them apart by those alone.
            painting = torch.where(parts[:, :1] > 0.5, made.detach(), washed * crop(lines))
        else:
            made, painting = crop(made), crop(painting)
        lines = crop(lines)
        losses["l1"] = F.l1_loss(made, painting)
        if self.vgg:
            side = min(self.samples.settings.feature_crop, self.crop)
            middle = [[(self.crop - side) // 2] * 2] * len(made)
            ours, theirs = (self.vgg(_crops(x, middle, side), "relu2_2", "relu3_3") for x in (made, painting))
            losses["feature"] = feature_distance(ours, theirs, (0.5, 0.5))
        real, fake = (2 * torch.cat([lines, picture], 1) - 1 for picture in (painting, made))
        return Attempt(losses, [lines, F.interpolate(reference, self.crop), made, painting], [real], [fake])
