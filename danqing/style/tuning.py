"""Tunes a painting's code, with the networks frozen, until it paints closer to that painting."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.modeling.style_colour import PALETTE_SIZE
from danqing.style.losses import Marker


class Tuning(nn.Module):
    """Its only parameters are the codes, one for each `(1, 3, H, W)` painting."""

    def __init__(self, marker: Marker, paintings: list[Tensor], rim: int = 0) -> None:
        """`rim` is left unmarked round each painting and result, or a scan's edge is learned as a frame."""
        super().__init__()
        self.marker, self.cut = marker, [-rim] * 4
        paintings = [F.pad(painting, self.cut) for painting in paintings]
        with torch.no_grad():
            self.codes = nn.Parameter(torch.cat([marker.model.code_of(painting) for painting in paintings]))
            self.grams = [torch.cat(layer) for layer in zip(*map(marker.grams, paintings), strict=True)]

    def forward(self, photo: Tensor, which: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        # The palette is measured, not learned.
        code = torch.cat([self.codes[which, :PALETTE_SIZE].detach(), self.codes[which, PALETTE_SIZE:]], 1)
        detail = torch.rand_like(code[:, :1])
        made, photo = (F.pad(x, self.cut) for x in (self.marker.model.paint(photo, code, detail), photo))
        return made, self.marker.losses(made, photo, [grams[which] for grams in self.grams], detail)
