"""A painting's strokes as a codebook, and the draft that is laid with them.

A stroke is 8 x 8 pixels of Y with 4 x 4 each of U and V. Strokes lie half a stroke apart, so a picture is
held as cells of 4 x 4 pixels, and each stroke is 2 x 2 cells.
"""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from .blocks import doubled
from .flow import flow_of, streaks, with_eddies

CELL, STROKE = 24, 96  # values in each
SCALES = 3  # a quarter, half and all of the working size
TONE_WEIGHT = 3  # of a stroke's mean colour, beside its pattern
OWN_TONE = 0.8, 0.4, 0.4  # how far Y, U and V of a laid stroke move to the mean of what it covers
STREAKS = 0.35, 1.0, 0.6  # at each scale, beside the contrast of the painting's quieter strokes
PHOTO_KEPT = 0.6, 0.15  # what a scale gets back of the photo before the next is laid
FAIR_ROUNDS, FAIR_SAMPLE = 6, 384
HANDS = 4  # Each place is dealt one hand of strokes to choose from. With all, one would tile a smooth area.


def _cells(yuv: Tensor) -> Tensor:
    parts = F.pixel_unshuffle(yuv[:, :1], 4), F.pixel_unshuffle(F.avg_pool2d(yuv[:, 1:], 2), 2)
    return torch.cat(parts, 1)


def _pixels(cells: Tensor) -> Tensor:
    return torch.cat([F.pixel_shuffle(cells[:, :16], 4), doubled(F.pixel_shuffle(cells[:, 16:], 2))], 1)


def _scales(yuv: Tensor) -> list[Tensor]:
    """The coarsest first."""
    found = [yuv]
    while len(found) < SCALES:
        found.insert(0, F.interpolate(found[0], scale_factor=0.5, mode="bicubic", antialias=True))
    return found


def _by_quarter(strokes: Tensor) -> Tensor:
    """Each stroke's four cells side by side, so that they are read and written in whole runs."""
    return strokes.view(-1, CELL, 4).mT.flatten(1)


@cache
def _tables() -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Over a stroke's values: its fade, its means, their shift to `OWN_TONE`, and the distance's matrix."""
    with torch.inference_mode(False):
        bell = torch.hann_window(17, periodic=False)[1::2]
        fade = _cells((bell[:, None] * bell).expand(1, 3, 8, 8)).flatten()
        members = _cells(torch.eye(3).view(3, 3, 1, 1).expand(3, 3, 8, 8)).flatten(1)
        means = members / members.sum(1, True)
        weights = members[0] * fade**0.25 + 2 * (1 - members[0])
        pattern = weights[:, None] * (torch.eye(STROKE) - members.T @ means)
        keys = _by_quarter(torch.cat([pattern, TONE_WEIGHT * torch.tensor([[1], [2], [2]]) * means]))
        return fade, means, torch.tensor(OWN_TONE)[:, None] * members, keys.T @ keys


def strokes_of(yuv: Tensor, count: int) -> Tensor:
    """`(B, SCALES, count, STROKE)`, from places that follow from the painting's size alone."""
    if not count:
        return yuv[:, :0]
    chance, found = torch.Generator().manual_seed(0), []
    for scale in _scales(yuv):
        rows, columns = (torch.randint(side - 7, (count,), generator=chance) for side in scale.shape[2:])
        patches = scale.unfold(2, 8, 1).unfold(3, 8, 1)[:, :, rows, columns].transpose(1, 2)
        found.append(_cells(patches.flatten(0, 1)).reshape(len(yuv), count, STROKE))
    return torch.stack(found, 1)


def _with_turned(strokes: Tensor) -> Tensor:
    """And each by half a turn, which keeps its direction."""
    planes = strokes.split([64, 16, 16], 1)
    return torch.cat([strokes, torch.cat([plane.flip(1) for plane in planes], 1)])


def _nearest(places: Tensor, strokes: Tensor) -> Tensor:
    """For places in any order, under handicaps that give every stroke about the same work.

    Without them the faintest strokes would win everywhere, and the draft would be a blur.
    """
    metric, sample = _tables()[3].to(places), places[:FAIR_SAMPLE]
    filters = strokes @ metric
    halves = (filters * strokes).sum(1) / 2
    distances = ((sample @ metric) * sample).sum(1, True) / 2 + halves - sample @ filters.T
    slack = 0.15 * distances.amin(1).mean().clamp(min=0) + 1e-5
    liking, favour = (-distances / slack).log_softmax(1).clamp(min=-30).exp(), torch.ones_like(halves)
    for _ in range(FAIR_ROUNDS):  # Sinkhorn's iteration
        favour = len(sample) / len(strokes) / (liking / (liking * favour).sum(1, True)).sum(0)
    # As a convolution, which is several times as fast as a matrix product on some processors.
    scores = F.conv2d(places.T[None, :, None], filters[..., None, None], slack * favour.log() - halves)
    # Pooling finds the best ten times as fast as argmax does.
    return F.max_pool2d(scores.permute(0, 3, 1, 2), (len(strokes), 1), return_indices=True)[1].flatten()


@torch.no_grad()
def _chosen(cells: Tensor, strokes: Tensor, chance: torch.Generator | None) -> Tensor:
    """`(rows, columns)` of indices into `strokes`."""
    grid, strokes = cells[0].permute(1, 2, 0).contiguous(), _by_quarter(strokes)
    places = torch.cat([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], 2)
    chosen, rows = places.new_empty(places.shape[:2], dtype=torch.long), places.reshape(-1, STROKE)
    deals = torch.randperm(len(rows), generator=chance).to(cells.device).tensor_split(HANDS)
    hands = torch.arange(len(strokes), device=cells.device).tensor_split(HANDS)
    for dealt, hand in zip(deals, hands, strict=True):
        chosen.view(-1)[dealt] = hand[_nearest(rows.index_select(0, dealt), strokes[hand])]
    return chosen


def _laid(yuv: Tensor, strokes: Tensor, chance: torch.Generator | None) -> Tensor:
    """One picture made again from strokes, but for a margin of one cell."""
    fade, means, shift, _ = (table.to(yuv) for table in _tables())
    strokes = _with_turned(strokes)
    cells = _cells(yuv.detach())
    tones = F.conv2d(cells, means.view(3, CELL, 2, 2))[0].permute(1, 2, 0)
    bare, tinted = (_by_quarter(rows * fade) for rows in (strokes - strokes @ means.T @ shift, shift))
    chosen = _chosen(cells, strokes, chance)
    laid = torch.addmm(F.embedding(chosen.flatten(), bare), tones.flatten(0, 1), tinted)
    laid = laid.view(*chosen.shape, 4, CELL)
    summed = laid[1:, 1:, 0] + laid[1:, :-1, 1] + laid[:-1, 1:, 2] + laid[:-1, :-1, 3]
    made, inner = _pixels(summed.permute(2, 0, 1)[None]), yuv[..., 4:-4, 4:-4]
    # The choice has no gradient. Passing one straight through lets tuning reach the coarser strokes.
    return made + (inner - inner.detach()) if yuv.requires_grad else made


def draft_of(yuv: Tensor, strokes: Tensor, chance: torch.Generator | None) -> Tensor:
    """A photo in the painting's colours, laid again in its strokes from the coarsest to the finest."""
    scales = _scales(yuv)
    flow, made = with_eddies(flow_of(scales[0][:, :1]), chance), scales[0]
    for level, photo in enumerate(scales):
        if level:
            change = (1 - PHOTO_KEPT[level - 1]) * (made - scales[level - 1])
            made = photo + F.interpolate(change, scale_factor=2, mode="bicubic")
        contrast = strokes[:, level, :, :64].detach().std(2).quantile(0.4, 1).view(-1, 1, 1, 1)
        shift = 2 * (level == 1)  # so that the scales' grids do not line up
        # Streaks go on after the margin, since mirrored ones would draw the boldest strokes to the border.
        made = F.pad(made, [4 + shift] * 4, "reflect")
        combed = STREAKS[level] * contrast * streaks(flow, made.shape[2:], 1.0, chance)
        pairs = zip((made + F.pad(combed, [0, 0, 0, 0, 0, 2])).split(1), strokes[:, level], strict=True)
        made = F.pad(torch.cat([_laid(one, its_strokes, chance) for one, its_strokes in pairs]), [-shift] * 4)
    return made
