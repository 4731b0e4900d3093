"""Anime's stages: the probe, then the matcher and the generator against the paper's discriminator."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.modeling import AnimeModel
from danqing.modeling.anime_matcher import lines_of
from danqing.modeling.anime_probe import DEPTH
from danqing.modeling.backbone import STRIDE
from danqing.modeling.blocks import halving, resized
from danqing.modeling.configuration_anime import Role
from danqing.modeling.modeling_anime import Colouring, Look, Reading
from danqing.tensors import to_batch
from danqing.train.anime_views import Views
from danqing.train.cache import cached_patches
from danqing.train.command import Materials
from danqing.train.stage import Attempt, Batch, Stage

CRITIC_SIDE = 160


class HintCritic(nn.Sequential):
    """Gives a real picture's hint vector, and zeros for a made one."""

    def __init__(self, width: int, hint_width: int) -> None:
        widths = [3, *(width * 2**level for level in range(4))]
        layers = [layer for pair in pairwise(widths) for layer in (halving(*pair), nn.LeakyReLU(0.2))]
        super().__init__(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(widths[-1], hint_width))


class Steps(nn.Module):
    """The model's steps as one call, which distributed training needs."""

    def __init__(self, model: AnimeModel) -> None:
        super().__init__()
        self.model = nn.ModuleDict({name: part for name, part in model.named_children() if name != "probe"})
        self.read, self.look_at, self.colour = model.read, model.look_at, model.colour

    def forward(
        self, sketch: Tensor, reference: Tensor, patches: list[Tensor]
    ) -> tuple[Reading | None, Look, Colouring]:
        reading = self.read(sketch, patches[0] if patches else None)
        look = self.look_at(reference, (patches[1], patches[2]) if patches else None)
        return reading, look, self.colour(sketch, reading, look)


def _role_loss(logits: Tensor, bits: Tensor) -> Tensor:
    """Any of the allowed roles will do. Eyes and mouths are small, so they weigh more."""
    step = bits.shape[-1] // logits.shape[-1]
    flags = 1 << torch.arange(len(Role), device=bits.device)[:, None, None]
    allowed = (bits[:, None, step // 2 :: step, step // 2 :: step] & flags) > 0
    misses = -((logits.softmax(1) * allowed).sum(1) + 1e-6).log()
    small = allowed[:, Role.IRIS : Role.MOUTH + 1].any(1) & ~allowed[:, Role.SKIN]
    return (misses * (1 + 4 * small)).mean()


def _eye_loss(logits: Tensor, bits: Tensor, colours: Tensor, clear: Tensor) -> Tensor:
    """Iris against white: too few pixels to count in the roles' loss. Lashes are under the lines."""
    iris, white = bits == 1 << Role.IRIS, bits == 1 << Role.WHITE
    either = bits == 1 << Role.IRIS | 1 << Role.WHITE
    pale = (colours.amin(1) > 0.68 * colours.amax(1)) & (colours.amax(1) > 0.53)
    odds = logits[:, Role.IRIS] - logits[:, Role.WHITE]
    sides = ((iris | either & ~pale) * clear[:, 0], -odds), ((white | either & pale) * clear[:, 0], odds)
    return torch.stack(
        [(where * F.softplus(wrong)).sum() / (where.sum() + 20) for where, wrong in sides]
    ).mean()


def _hue_turns(count: int, device: torch.device) -> Tensor:
    """Half the samples have their channels shuffled, so that colours must be copied and not remembered."""
    orders = [torch.randperm(3) if torch.rand(()) < 0.5 else torch.arange(3) for _ in range(count)]
    return torch.stack(orders).to(device)[..., None, None]


class ProbeStage(Stage):
    def __init__(self, model: AnimeModel, materials: Materials) -> None:
        assert model.probe is not None
        self.backbone, self.cache, self.network = model.config.backbone, materials.cache, model.probe
        self.views = Views(materials, with_roles=True)
        self.sketches = sorted({sample[:3] for sample in self.views.samples})

    def __len__(self) -> int:
        return len(self.sketches)

    def __getitem__(self, index: int) -> dict[str, Any]:
        view = self.views.view(*self.sketches[index])
        return {name: view[name] for name in ("sketch", "roles")}

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        logits = network(cached_patches(self.cache, batch["sketch"], self.backbone, DEPTH))
        shown = F.interpolate(logits.softmax(1)[:, [Role.SKIN, Role.HAIR, Role.TOP]], scale_factor=STRIDE)
        loss = _role_loss(F.interpolate(logits, scale_factor=2, mode="bilinear"), batch["roles"])
        return Attempt({"roles": loss}, [to_batch(batch["sketch"]), shown])


class GeneratorStage(Stage):
    def __init__(self, model: AnimeModel, materials: Materials) -> None:
        self.model, self.cache, self.network = model, materials.cache, Steps(model)
        self.critic = HintCritic(model.config.critic_width, model.hint_width)
        self.views = Views(materials, with_roles=model.config.use_matcher)

    def __len__(self) -> int:
        return len(self.views.samples)

    def __getitem__(self, index: int) -> dict[str, Any]:
        row, part, *numbers = self.views.samples[index]
        target, reference = (self.views.view(row, part, number) for number in numbers)
        return {**target, "reference": reference["colour"], "reference_roles": reference["roles"]}

    def patches(self, batch: Batch) -> list[Tensor]:
        config = self.model.config
        if config.hint_network and not config.use_matcher:
            return []
        with torch.autocast(self.model.device.type, enabled=False):
            traced = (255 * lines_of(to_batch(batch["reference"]))).byte().permute(0, 2, 3, 1)
        pictures = (batch["sketch"], traced.contiguous(), batch["reference"])
        return [
            cached_patches(self.cache, some, config.backbone, config.backbone_layers) for some in pictures
        ]

    def attempt(self, network: nn.Module, batch: Batch) -> Attempt:
        sketch, truth, reference = (to_batch(batch[name]) for name in ("sketch", "colour", "reference"))
        order = _hue_turns(len(sketch), sketch.device)
        truth, reference = (picture.take_along_dim(order, 1) for picture in (truth, reference))
        reading, look, made = network(sketch, reference, self.patches(batch))
        self.hint = look.hint.detach().float()
        clear = sketch[:, :1] ** 4  # What lies under the lines is never seen.

        def target(side: int) -> tuple[Tensor, Tensor]:
            weight = F.adaptive_avg_pool2d(clear, side)
            return F.adaptive_avg_pool2d(truth * clear, side) / (weight + 1e-4), weight

        wanted, weight = target(made.colours.shape[-1])
        errors = made.colours.float() - wanted
        losses = {"l1": (errors.abs() * weight).mean(), "l2": (errors**2 * weight).mean()}
        if made.guides:
            small, _ = target(made.guides[0].shape[-1])
            losses["grey_guide"] = F.l1_loss(made.guides[0].float(), small.mean(1, keepdim=True))
            losses["colour_guide"] = F.l1_loss(made.guides[1].float(), small)
        if reading is not None:
            patches = target(sketch.shape[-1] // STRIDE)[0].flatten(2).mT
            losses["match"] = (made.matches * torch.cdist(patches, look.patch_colours.float())).sum(2).mean()
            pairs = (reading.roles, "roles"), (made.roles, "roles"), (look.reading.roles, "reference_roles")
            losses["roles"] = torch.stack([_role_loss(logits, batch[name]) for logits, name in pairs]).mean()
            losses["eyes"] = _eye_loss(made.roles, batch["roles"], wanted, weight)
        lines = resized(sketch, wanted.shape[2:])
        real, fake = (
            resized(picture * lines, [CRITIC_SIDE] * 2) * 2 - 1 for picture in (wanted, made.colours)
        )
        return Attempt(
            losses,
            [lines, resized(reference, lines.shape[2:]), made.colours * lines, wanted * lines],
            [real],
            [fake],
        )

    def verdict_loss(self, logits: Tensor, real: bool) -> Tensor:
        return F.mse_loss(logits.float(), self.hint * real)
