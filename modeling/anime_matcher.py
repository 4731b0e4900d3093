"""Drafts a sketch's colours from a reference: patch by patch, and role by role."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blocks import Residual, resized
from .configuration_anime import AnimeConfig, Role

ROLE_CELLS = 4  # along each side of a patch
ROUNDS = 2


def _blurred(pixels: Tensor, times: int) -> Tensor:
    for _ in range(times):
        pixels = F.avg_pool2d(pixels, 3, 1, 1, count_include_pad=False)
    return pixels


def without_lines(colour: Tensor) -> Tensor:
    """Thin dark strokes take the colour beside them."""
    return -F.max_pool2d(-F.max_pool2d(colour, 3, 1, 1), 3, 1, 1)


def lines_of(colour: Tensor) -> Tensor:
    """A coloured picture as a sketch, since sketches match each other better than they match paintings."""
    tone = (colour + 0.12).log()
    tone = (tone + _blurred(tone, 1)) / 2
    valleys = (_blurred(tone, 2) - tone).amax(1, keepdim=True)
    return (1 - (valleys - 0.012) * 9).clamp(0, 1).expand(-1, 3, -1, -1)


def _spread(matches: Tensor, rows: torch.Size, columns: torch.Size) -> Tensor:
    """Averaged over the neighbours of both ends of each match."""
    by_column = F.avg_pool2d(matches.unflatten(2, columns), 3, 1, 1).flatten(2)
    return F.avg_pool2d(by_column.mT.unflatten(2, rows), 5, 1, 2, count_include_pad=False).flatten(2).mT


class Matcher(nn.Module):
    def __init__(self, config: AnimeConfig) -> None:
        super().__init__()
        width = config.matcher_width
        self.from_lines = nn.Sequential(nn.Dropout(0.1), nn.Conv2d(config.backbone_width, width, 1))
        self.from_colour = nn.Sequential(nn.Dropout(0.1), nn.Conv2d(config.backbone_width, width, 1))
        self.body = nn.Sequential(Residual(width), Residual(width))
        self.identity = nn.Conv2d(width, width, 1)
        self.roles = nn.Sequential(
            Residual(width), nn.Conv2d(width, len(Role) * ROLE_CELLS**2, 1), nn.PixelShuffle(ROLE_CELLS)
        )
        # Log weights of raw likeness, learned likeness, rivalry, and the neighbours' agreement.
        self.emphasis = nn.Parameter(torch.zeros(4))

    def describe(self, lines: Tensor, colour: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """From the backbone's patches: features, keys to match by, and role logits."""
        features = self.from_lines(lines)
        features = self.body(features if colour is None else features + self.from_colour(colour))
        raw, learned = (self.emphasis[:2] * 2).exp() * 3.5
        parts = raw * F.normalize(lines.float()), learned * F.normalize(self.identity(features).float())
        return features, torch.cat(parts, 1), self.roles(features).float()

    def match(self, queries: Tensor, keys: Tensor) -> Tensor:
        """`(B, sketch patches, reference patches)`; each row sums to 1."""
        with torch.autocast(queries.device.type, enabled=False):
            rivalry, agreement = (self.emphasis[2:] * 4).exp()
            likeness = queries.flatten(2).mT @ keys.flatten(2)
            # A patch that resembles everything is worth less to each.
            likeness = likeness - 0.5 * rivalry * likeness.logsumexp(1, keepdim=True)
            matches = likeness.softmax(2)
            for _ in range(ROUNDS):
                support = _spread(matches, queries.shape[2:], keys.shape[2:])
                matches = (likeness + agreement * (support + 1e-4).log()).softmax(2)
        return matches


def read_palette(colour: Tensor, roles: Tensor) -> Tensor:
    """Each role's mean colour, `(B, roles, 3)`."""
    weights = roles.softmax(1).flatten(2) ** 4
    pixels = resized(colour, roles.shape[2:]).flatten(2).mT
    with torch.autocast(colour.device.type, enabled=False):
        total = weights.sum(2, keepdim=True)
        return (weights @ pixels + 1e-3 * pixels.mean(1, keepdim=True)) / (total + 1e-3)
