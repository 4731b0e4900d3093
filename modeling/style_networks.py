"""The Style-Subnet, the Refine-Subnet, and the encoder that turns a painting into their code."""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import broad, doubled, gaussian, halving, instance_norm, noise_like, ramp
from .configuration_style import StyleConfig
from .flow import grain_of, streaks
from .style_colour import mixed

NOISES = 4
SUMMARY = 192
DETAIL_REACH = 0.7  # how far the ends of `detail` go towards the bare draft and towards the photo
BRISTLE_DEPTH = 0.03  # the most, as a deviation of Y
STEP = 0.02  # Scales the heads. Begun any louder, training silences them and never recovers.


def _block_levels(config: StyleConfig) -> list[int]:
    """The level of each steered block in the order of the code: the coarsest first."""
    return [level for level in reversed(range(len(config.widths))) for _ in range(config.blocks[level])]


def code_sizes(config: StyleConfig) -> list[int]:
    """A matrix and a bias for each steered block, then the refiner's gains and biases."""
    widths = [config.widths[level] for level in _block_levels(config)]
    return [*(width * (width + 1) for width in widths), 2 * config.refiner_width]


def _centred(yuv: Tensor) -> Tensor:
    return torch.cat([4 * yuv[:, :1] - 2, 8 * yuv[:, 1:]], 1).contiguous(memory_format=torch.channels_last)


def _tones(light: Tensor) -> Tensor:
    return doubled(gaussian(F.avg_pool2d(light, 2), 0.8))


def _telling(light: Tensor) -> Tensor:
    """At half the size: what is small and sharp amid calm, as eyes and lettering are and foliage is not."""
    sharp = gaussian(F.avg_pool2d((light - _tones(light)).abs(), 2), 1.2)
    return ramp(sharp - 1.2 * broad(sharp, 9), 0.002, 0.03)


class StyleEncoder(nn.Module):
    """Each matrix is a covariance of the painting's features, which holds for paintings never seen."""

    def __init__(self, config: StyleConfig) -> None:
        super().__init__()
        widths, self.block_levels = list(config.widths), _block_levels(config)
        self.levels = nn.ModuleList(
            nn.Sequential(halving(narrow, wide), nn.SiLU(), nn.Conv2d(wide, wide, 3, 1, 1), nn.SiLU())
            for narrow, wide in pairwise([3, *widths])
        )
        steered = [widths[level] for level in self.block_levels]
        self.pairs = nn.ModuleList(nn.Conv2d(width, 2 * width, 1) for width in steered)
        self.summary = nn.Sequential(nn.Linear(2 * sum(widths), SUMMARY), nn.LayerNorm(SUMMARY), nn.SiLU())
        self.vectors = nn.ModuleList(nn.Linear(SUMMARY, 2 * n) for n in [*steered, config.refiner_width])

    def forward(self, yuv: Tensor) -> Tensor:
        levels = [_centred(yuv)]
        for layers in self.levels:
            levels.append(layers(levels[-1]))
        levels = levels[1:]
        moments = [torch.var_mean(features.float(), (2, 3)) for features in levels]
        summary = self.summary(
            torch.cat([x for var, mean in moments for x in ((var + 1e-5).sqrt(), mean)], 1)
        )
        parts = []
        for level, pair, vectors in zip(self.block_levels, self.pairs, self.vectors, strict=False):
            left, right = pair(levels[level]).flatten(2).mT.chunk(2, 2)
            with torch.autocast(yuv.device.type, enabled=False):  # It would overflow float16.
                covariance = left.float().mT @ right.float() / left.shape[1]
            # Bounded, so that a painting of violent contrast cannot swamp the picture.
            covariance = covariance / (covariance.square().sum(2, True).mean(1, True) + 1e-2).sqrt()
            gains, biases = (0.3 * vectors(summary).float()).chunk(2, 1)
            parts += [(covariance + torch.diag_embed(1 + gains)).flatten(1), biases]
        return torch.cat([*parts, 0.3 * self.vectors[-1](summary).float()], 1)


class SteeredBlock(nn.Module):
    """Adds noise from which flat areas grow strokes, and mixes its features by the code."""

    def __init__(self, width: int, normalised: bool) -> None:
        super().__init__()
        self.width, self.norm = width, instance_norm(width, affine=False) if normalised else nn.Identity()
        self.noise, self.conv = nn.Conv2d(NOISES, width, 1, bias=False), nn.Conv2d(width, width, 3, 1, 1)
        self.detail = nn.Linear(1, width, bias=False)

    def forward(
        self, features: Tensor, code: Tensor, detail: Tensor, chance: torch.Generator | None
    ) -> Tensor:
        matrix, bias = code.split([self.width**2, self.width], 1)
        noise = self.noise(0.3 * noise_like(features, NOISES, chance))
        with torch.autocast(features.device.type, enabled=False):  # It would widen the norm to float32.
            steered = mixed(matrix.view(-1, self.width, self.width), self.norm(features) + noise)
        steered = steered + (bias + 0.5 * self.detail(2 * detail - 1)).to(steered)[..., None, None]
        return features + self.conv(F.silu(steered))


class StyleSubnet(nn.Module):
    """Matched YUV to painted YUV. Its sides divide by 16."""

    def __init__(self, config: StyleConfig) -> None:
        super().__init__()
        widths, self.counts = list(config.widths), list(config.blocks)
        self.luminance_block = nn.Conv2d(1, widths[0] * 3 // 4, 6, 2, 2, padding_mode="reflect")
        self.colour_block = nn.Conv2d(2, widths[0] // 4, 4, 2, 1, padding_mode="reflect")
        self.downs = nn.ModuleList(halving(*pair) for pair in pairwise(widths))
        # A draft has the painting's contrast already, and a norm would throw that away.
        self.blocks = nn.ModuleList(
            SteeredBlock(widths[level], normalised=not config.strokes) for level in _block_levels(config)
        )
        self.ups = nn.ModuleList(nn.Conv2d(*pair, 1) for pair in pairwise(widths[::-1]))
        self.head = nn.Conv2d(widths[0], 3 * 4, 3, 1, 1)
        if config.strokes:
            self.draft_block = nn.Conv2d(4, widths[0], 4, 2, 1, padding_mode="reflect")
            self.gates = nn.Conv2d(widths[0], 4, 1)

    def _blocks(self, features: Tensor) -> Tensor:
        """Each 2 x 2 block's pixels share most of their change, or they would start as a checkerboard."""
        pixels = self.head(features).float().unflatten(1, (3, 4))
        return (0.25 * pixels + 0.5 * pixels.mean(2, True)).flatten(1, 2)

    def _mixture(
        self, draft: Tensor, lost: Tensor, lost_tones: Tensor, features: Tensor, detail: Tensor
    ) -> Tensor:
        """The draft, with as much of what it `lost` of the photo's lines, tones and colours as is wanted."""
        gates = 0.25 * self.gates(features).float()
        lean = DETAIL_REACH * (2 * detail[..., None, None] - 1)
        kept = (gates[:, :3] + 0.4).clamp(-0.2, 1.3).lerp((lean > 0).float(), lean.abs())
        spared = detail[..., None, None] * _telling(draft[:, :1] + lost[:, :1])
        kept = torch.cat([kept[:, :2].lerp(kept.new_ones(()), spared), kept[:, 2:]], 1)
        lines, tones, colours, bolder = doubled(torch.cat([kept, gates[:, 3:]], 1)).split(1, 1)
        light = (
            lines * (lost[:, :1] - lost_tones)
            + tones * lost_tones
            + bolder * (draft[:, :1] - _tones(draft[:, :1]))
        )
        return draft + torch.cat([light, colours * lost[:, 1:]], 1)

    def forward(
        self,
        yuv: Tensor,
        draft: Tensor | None,
        codes: Iterator[Tensor],
        detail: Tensor,
        chance: torch.Generator | None,
    ) -> Tensor:
        light, chroma = _centred(yuv).split([1, 2], 1)
        stem = torch.cat([self.luminance_block(light), self.colour_block(chroma)], 1)
        if draft is not None:
            lost = yuv - draft
            lost_tones = _tones(lost[:, :1])
            seen = torch.cat([12 * lost, 12 * lost_tones], 1).contiguous(memory_format=torch.channels_last)
            stem = stem + self.draft_block(seen)
        levels = [stem.contiguous(memory_format=torch.channels_last)]
        for down in self.downs:
            levels.append(down(F.silu(levels[-1])))
        features, blocks = levels.pop(), iter(self.blocks)
        for up, count in zip([None, *self.ups], self.counts[::-1], strict=True):
            if up is not None:
                features = levels.pop() + doubled(up(features))
            for _ in range(count):
                features = next(blocks)(features, next(codes), detail, chance)
        if draft is not None:
            yuv = self._mixture(draft, lost, lost_tones, features, detail.float())
        return yuv + STEP * F.pixel_shuffle(self._blocks(features), 2)


class Refiner(nn.Module):
    """The Y that a smooth doubling lacks. It has no norm, so it serves at every size."""

    def __init__(self, width: int, bristled: bool) -> None:
        super().__init__()
        self.enter, self.middle = nn.Conv2d(2 - bristled, width, 3, 1, 1), nn.Conv2d(width, width, 3, 1, 1)
        self.head = nn.Conv2d(width, 4 + bristled, 3, 1, 1)
        self.bristled = bristled

    def forward(self, light: Tensor, code: Tensor, chance: torch.Generator | None) -> tuple[Tensor, Tensor]:
        """What sharpens the edges, and the marks of bristles. Without `bristled`, the first is both."""
        maps = 8 * light - 4
        maps = maps if self.bristled else torch.cat([maps, 0.3 * noise_like(light, 1, chance)], 1)
        features = self.enter(F.pad(maps, [3] * 4, "replicate").contiguous(memory_format=torch.channels_last))
        gains, biases = code.to(features)[..., None, None].chunk(2, 1)
        features = F.silu(torch.addcmul(biases, features, 1 + gains))
        fine = STEP * self.head(features + F.silu(self.middle(features)))[..., 3:-3, 3:-3].float()
        if not self.bristled:
            # Each 2 x 2 block keeps its mean, so the large picture is the small one with more in it.
            return F.pixel_shuffle(fine - fine.mean(1, True), 2), fine.new_zeros(())
        edges, depth = F.pixel_shuffle(fine[:, :4], 2), doubled(BRISTLE_DEPTH * (25 * fine[:, 4:]).sigmoid())
        return edges, depth * streaks(grain_of(light.detach().float()), edges.shape[2:], 0.9, chance)
