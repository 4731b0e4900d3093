"""How a painted photo is marked, in training and when a preset is tuned."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from danqing.modeling import StyleModel
from danqing.modeling.blocks import gaussian, luma, resized
from danqing.modeling.vgg import VGG

STYLE_LAYERS = "relu1_1", "relu2_1", "relu3_1", "relu4_1"
FINE_LAYERS = STYLE_LAYERS[:2]
# Looser than SSIM's 0.03, which would forbid any stroke in a flat area.
CONTRAST_FLOOR = 0.05**2


def gram(features: Tensor, weights: Tensor | None = None) -> Tensor:
    rows = features.permute(0, 2, 3, 1).flatten(1, 2)
    fixed, count = rows.detach(), rows.new_full((1,), rows.shape[1], dtype=torch.float32)
    if weights is not None:
        weights = resized(weights, features.shape[2:]).flatten(2).mT
        fixed, count = fixed * weights.to(rows), weights.sum(1, True) + 1
    # It is symmetric, so one factor's gradient taken twice is the whole, at a third of the cost.
    products = (fixed.mT @ rows).float() / count
    return 2 * products - products.detach()


def style_distance(made: list[Tensor], wanted: list[Tensor]) -> Tensor:
    """For each picture, from Gram matrices. It is relative, so that faint paintings count like bold ones."""
    errors = [
        (a - b).square().sum((1, 2)) / (b.square().sum((1, 2)) + 1e-6)
        for a, b in zip(made, wanted, strict=False)
    ]
    return (torch.stack(errors).mean(0) + 1e-4).sqrt()


def _moments(made: Tensor, photo: Tensor, shrink: int) -> tuple[Tensor, ...]:
    """In every window of 7 x 7: both means, both variances, and the covariance."""
    a, b = (F.avg_pool2d(luma(pixels), shrink) for pixels in (made, photo))
    planes = torch.cat([a, b, a * a, b * b, a * b], 1)
    mean_a, mean_b, aa, bb, ab = F.avg_pool2d(F.avg_pool2d(planes, (7, 1), 1), (1, 7), 1).unbind(1)
    return mean_a, mean_b, aa - mean_a**2, bb - mean_b**2, ab - mean_a * mean_b


def _structure_distance(made: Tensor, photo: Tensor) -> Tensor:
    """SSIM of the layout, and how well the fine lines agree where the photo has any: eyes, lettering."""
    mean_a, mean_b, spread_a, spread_b, shared = _moments(made, photo, 4)
    light = (2 * mean_a * mean_b + 0.01) / (mean_a**2 + mean_b**2 + 0.01)
    layout = light * (2 * shared + CONTRAST_FLOOR) / (spread_a + spread_b + CONTRAST_FLOOR)
    _, _, spread_a, spread_b, shared = _moments(made, photo, 1)
    lines = (shared + CONTRAST_FLOOR) / ((spread_a * spread_b).clamp(min=1e-9).sqrt() + CONTRAST_FLOOR)
    return 2 - layout.mean((1, 2)) - lines.mean((1, 2))


def _flatness(photo: Tensor) -> Tensor:
    small = F.avg_pool2d(luma(photo), 4)
    return (1.5 - gaussian((small - gaussian(small, 1.5)).abs(), 3) / 0.008).clamp(0, 1)


def _grid(made: Tensor) -> Tensor:
    """Whatever repeats every four pixels."""
    phases = F.pixel_unshuffle(made, 4).mean((2, 3)).unflatten(1, (3, 16))
    return (phases - phases.mean(2, True)).abs().mean()


def _shown(made: Tensor) -> Tensor:
    """Clipped as a screen would, with the gradient let through."""
    return made + (made.clamp(0, 1) - made).detach()


@dataclass(frozen=True)
class Marker:
    model: StyleModel
    vgg: VGG

    def grams(self, pixels: Tensor, layers: tuple[str, ...] = STYLE_LAYERS) -> list[Tensor]:
        return [gram(features) for features in self.vgg(pixels, *layers)]

    def losses(self, made: Tensor, photo: Tensor, wanted: list[Tensor], detail: Tensor) -> dict[str, Tensor]:
        """`wanted` is the painting's `grams`. The more `detail`, the more the photo weighs."""
        deepest, shown = self.model.config.content_layer, _shown(made)
        *features, content = self.vgg(shown, *STYLE_LAYERS, deepest)
        ours, theirs = (
            F.instance_norm(maps.float(), eps=0.1) for maps in (content, self.vgg(photo, deepest)[0])
        )
        flat, weight = _flatness(photo), 16 ** (detail[:, 0] - 0.5)
        # The paper's aim: flat areas carry the painting's strokes too, and do not leave them to the rest.
        in_flats = style_distance([gram(maps, flat) for maps in features[1:]], wanted[1:])
        return {
            "style": style_distance([gram(maps) for maps in features], wanted).mean(),
            "flats": (in_flats * (5 * flat.mean((1, 2, 3)) - 0.2).clamp(0, 1)).mean(),
            "content": ((ours - theirs).square().mean((1, 2, 3)) * weight).mean(),
            "structure": (_structure_distance(shown, photo) * weight).mean(),
            "blemish": _grid(made) + (made - made.clamp(0, 1)).abs().mean(),
        }

    def fine_loss(self, refined: Tensor, wanted: list[Tensor]) -> Tensor:
        rows = len(refined)
        return style_distance(self.grams(_shown(refined), FINE_LAYERS), [g[:rows] for g in wanted]).mean()
