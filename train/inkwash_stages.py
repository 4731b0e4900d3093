"""Ink wash's brush: first repainting blurred paintings, then the paper's unpaired losses as well."""

from copy import copy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.loading import place, pretrained_vgg
from danqing.modeling import InkwashModel
from danqing.modeling.blocks import PatchGAN, resized
from danqing.modeling.inkwash_brush import Brush
from danqing.modeling.inkwash_tone import softened
from danqing.modeling.vgg import feature_distance
from danqing.tensors import to_batch
from danqing.train.command import Materials
from danqing.train.critics import FeatureCritic
from danqing.train.inkwash_sheets import Sheets
from danqing.train.stage import ENDLESS, Attempt, Batch, Stage

BRUSH_LAYERS = "relu2_2", "relu3_2", "relu4_1"
RESTORED_LAYERS = {"relu1_2": 1 / 32, "relu2_2": 1 / 16, "relu3_3": 1 / 8, "relu4_3": 1 / 4}
CLOSE_EVERY = 3  # One sheet in so many is also judged from close by.
STORED_SHARE = 0.4  # of photos are painted after a stored manner, not one painting


class Critics(nn.Module):
    """The paper's PatchGAN on the pixels, and perhaps a critic on VGG features."""

    def __init__(self, channels: int, patch_width: int, feature_width: int) -> None:
        super().__init__()
        self.patches = PatchGAN(channels, patch_width)
        self.features = FeatureCritic(feature_width) if feature_width else None

    def forward(self, pixels: Tensor, *features: Tensor) -> Tensor:
        logits = self.patches(2 * pixels - 1).flatten(1)
        return logits if self.features is None else torch.cat([logits, self.features(*features)], 1)


class Generators(nn.Module):
    """G paints. F, where there is one, restores what G was given. They share the frozen encoder."""

    def __init__(self, model: InkwashModel, restoring: bool) -> None:
        super().__init__()
        self.brush, self.paint, self.encode = model.brush, model.paint, model.encode
        plain = copy(model.config)
        plain.use_plan, plain.widths = False, plain.widths[:3]
        self.restorer = Brush(plain, model.encoder.width) if restoring else None

    def forward(self, source: Tensor, style: Tensor, photos: slice) -> tuple[Tensor, Tensor | None]:
        made = self.paint(source, style)
        if self.restorer is None:
            return made, None
        painted = self.encode(resized(made[photos], source.shape[2:]))
        return made, self.restorer(painted, self.encode(source[photos]), None)


def _views(sheets: tuple[Tensor, ...], side: int) -> list[Tensor]:
    """Each sheet at arm's length, where strokes must make forms; then some of them from close by.

    All are shifted and mirrored by one chance, or the brush would learn a grid that suits the VGG's own.
    """
    top, left, bottom, right = torch.randint(side // 8, (4,)).tolist()
    down, across = torch.randint(sheets[0].shape[2] - side + 1, (2,)).tolist()
    mirror = [3] if torch.rand(()) < 0.5 else []
    return [
        torch.cat(
            [
                resized(pixels[..., top : -1 - bottom, left : -1 - right], (side, side)),
                pixels[::CLOSE_EVERY, :, down : down + side, across : across + side],
            ]
        ).flip(mirror)
        for pixels in sheets
    ]


class RepaintStage(Stage):
    """Half of a batch is paintings, blurred to plans and painted back. The rest is photos' plans."""

    restoring = False

    def __init__(self, model: InkwashModel, materials: Materials) -> None:
        config = model.config
        self.model, self.sheets, self.network = (
            model,
            Sheets(model, materials),
            Generators(model, self.restoring),
        )
        self.vgg = pretrained_vgg(config.vgg, "relu4_3", model.device, config.vgg_depth)
        model.encoder.load_state_dict(self.vgg.state_dict(), strict=False)
        self.critic = Critics(
            1 if config.use_plan else 3, config.critic_width, self.sheets.settings.critic_width
        )
        for network in (self.network, self.critic):
            place(network, model.device)

    def begin(self) -> None:
        self.sheets.prepare()

    def __len__(self) -> int:
        return ENDLESS

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.sheets.sample(index)

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        painting, reference, source = (to_batch(batch[name]) for name in ("painting", "reference", "source"))
        planned, style = self.model.config.use_plan, self.model.style_of(reference)
        half = len(source) // 2 * planned
        repainted, photos = slice(half), slice(half, None)
        stored = torch.rand(len(style), 1, 1, 1, device=style.device) < STORED_SHARE * planned
        style = torch.where(stored, self.model.manners[batch["manner"]], style)
        if planned:
            small = resized(painting[repainted], source.shape[2:])
            closeness = torch.rand_like(small[..., :1, :1]).expand_as(small) ** 1.5
            source = softened(torch.cat([torch.cat([small, closeness], 1), source[photos]]))
        made, restored = network(source, style, photos)
        made = made + (made.clamp(max=1) - made).detach()

        losses, ours, theirs = dict[str, Tensor](), list[Tensor](), list[Tensor]()
        fake, real = made, painting
        if planned:
            fake, real = _views((made, painting), source.shape[2])
            ours, theirs = self.vgg(fake, *BRUSH_LAYERS), self.vgg(real, *BRUSH_LAYERS)
            if half:
                near = [len(made) + row // CLOSE_EVERY for row in range(0, half, CLOSE_EVERY)]
                rows = [*range(half), *near]
                copies, originals = ([maps[rows] for maps in side] for side in (ours, theirs))
                losses["repaint"] = feature_distance(copies, originals, (1 / 3,) * 3)
            losses |= self._plan_losses(resized(made, source.shape[2:]), source)
        if restored is not None:
            losses |= self._cycle_losses(restored, source[photos, : 1 if planned else 3].expand_as(restored))
        shown = [
            resized(pixels, made.shape[2:]).roll(4 - half, 0) for pixels in (source[:, :1], made, painting)
        ]
        return Attempt(losses, shown, [real, *theirs], [fake, *ours])

    def _plan_losses(self, made: Tensor, plan: Tensor) -> dict[str, Tensor]:
        tone, closeness = plan.split(1, 1)
        errors = softened(torch.cat([made, closeness], 1))[:, :1] - tone
        return {
            "layout": F.avg_pool2d(errors, 8).abs().mean(),
            "likeness": (errors.abs() * closeness**2).mean(),
            "void": ((1 - made) * (tone > 0.985)).mean(),
        }

    def _cycle_losses(self, restored: Tensor, original: Tensor) -> dict[str, Tensor]:
        losses = {"cycle": F.l1_loss(restored, original)}
        if self.model.config.use_perceptual_loss:
            ours, theirs = (self.vgg(pixels, *RESTORED_LAYERS) for pixels in (restored, original))
            losses["perceptual"] = feature_distance(ours, theirs, tuple(RESTORED_LAYERS.values()))
        return losses


class CycleStage(RepaintStage):
    """Adds the paper's F, with its cycle and perceptual losses, and its least-squares verdict."""

    restoring = True

    def verdict_loss(self, logits: Tensor, real: bool) -> Tensor:
        return (logits.float() - float(real)).square().mean()
