"""The parts of a flower painting, and the ramp of colours that each is washed with.

A palette is `(parts, STOPS, 3)` RGB in [0, 1]; a ramp runs from the palest tone to the deepest.
"""

from collections.abc import Sequence
from enum import IntEnum

import torch
from torch import Tensor
from torch.nn import functional as F

STOPS = 5
WASH_CONTRAST = 0.75  # log of the palest tone's lightness over the deepest's
LUMA = (0.299, 0.587, 0.114)


class Part(IntEnum):
    """The paper's three classes come first; `lite` adds the rest."""

    GROUND = 0
    FLOWER = 1
    LEAF = 2
    HEART = 3
    BRANCH = 4
    BIRD = 5
    ROCK = 6


PIGMENTS = {
    Part.GROUND: ["#F0E6CF"],
    Part.FLOWER: ["#FCF3EE", "#F5CDCD", "#E5929F", "#C9536C", "#9D2942"],
    Part.LEAF: ["#BCC88E", "#8FAD79", "#628E6B", "#3F6B5C", "#28484C"],
    Part.HEART: ["#F4E6A0", "#E2CF6A", "#B5B552", "#7C9148"],
    Part.BRANCH: ["#CDB592", "#A8835C", "#7A5B40", "#46392F"],
    Part.BIRD: ["#FDFAF2", "#F1E3C2", "#C9A57A", "#7C6A62", "#333A4A"],
    Part.ROCK: ["#DDD2B4", "#B4B9A2", "#82A095", "#527680", "#35495A"],
}


def ramp(colours: Sequence[str]) -> Tensor:
    """`(STOPS, 3)`, spread evenly over any number of `#rrggbb` colours."""
    rgb = torch.tensor([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return F.interpolate(rgb.T[None], STOPS, mode="linear", align_corners=True)[0].T


def mix_palette(**ramps: Sequence[str]) -> Tensor:
    """The default pigments, with other colours for the parts named in lower case."""
    return torch.stack([ramp(ramps.get(part.name.lower(), PIGMENTS[part])) for part in Part])


def ramp_around(colour: Tensor) -> Tensor:
    """The ramp that a painter would mix from one `(3,)` colour, which stays its middle stop."""
    lift = torch.tensor([0.62, 0.3, 0, 0, 0])[:, None]
    coats = torch.tensor([1, 1, 1, 1.4, 1.9])[:, None]
    shade = torch.tensor([1, 1, 1, 0.96, 0.9])[:, None]
    return (colour + lift * (1 - colour)) ** coats * shade


def lightness(pixels: Tensor) -> Tensor:
    """Of RGB in the last dimension."""
    return pixels @ pixels.new_tensor(LUMA)


def wash_in(palette: Tensor, parts: Tensor, wash: Tensor) -> Tensor:
    """`(B, 3, H, W)` from palettes, `(B, parts, H, W)` shares and a `(B, 1, H, W)` depth in [0, 1]."""
    stops = torch.arange(STOPS, device=wash.device).view(1, STOPS, 1, 1)
    nearness = (1 - (wash * (STOPS - 1) - stops).abs()).clamp(min=0)
    ramps = torch.einsum("bpsc,bphw->bschw", palette[:, : parts.shape[1]], parts)
    return (ramps * nearness[:, :, None]).sum(1)


def depth_on_ramps(pictures: Tensor, parts: Tensor, palette: Tensor) -> Tensor:
    """The `(B, 1, H, W)` wash with which `wash_in` comes nearest to the pictures' lightness."""
    ends = lightness(palette[:, : parts.shape[1], [0, -1]])
    pale, deep = torch.einsum("bpe,bphw->ebhw", ends, parts)
    return ((pale - lightness(pictures.movedim(1, -1))) / (pale - deep).clamp(min=0.05)).clamp(0, 1)[:, None]


def swatch(palette: Tensor) -> Tensor:
    """A `(B, 3, 32, 32)` picture of the ground, flower and leaf ramps, to stand in for a reference."""
    rows = palette[:, [Part.GROUND, Part.FLOWER, Part.GROUND, Part.LEAF, Part.GROUND]]
    return F.interpolate(rows.permute(0, 3, 1, 2), (32, 32))


def read_palette(pictures: Tensor, parts: Tensor) -> Tensor:
    """The ground, flower and leaf colours of `(B, 3, H, W)` pictures, given their parts' probabilities.

    Other parts, and a flower or leaf that the picture does not show, keep the default pigments.
    """
    palettes = mix_palette().to(pictures.device).repeat(len(pictures), 1, 1, 1)
    for palette, picture, shares in zip(palettes, pictures.float(), parts.float(), strict=True):
        pixels, shares = picture[:, ::2, ::2].flatten(1).T, shares[:, ::2, ::2].flatten(1)
        bare = shares[Part.GROUND] >= shares[Part.GROUND].max() / 2
        palette[Part.GROUND] = ground = pixels[bare].median(0).values
        from_ground = (pixels - ground).norm(dim=1)
        for part in (Part.FLOWER, Part.LEAF):
            sure = shares[part] > max(0.3, 0.7 * float(shares[part].max()))
            sure &= from_ground > 0.05
            if sure.float().mean() > 0.001:
                # Pixels much nearer the ground than the rest are mostly ground, seen between small petals.
                palette[part] = _ramp_of(pixels[sure & (from_ground > 0.5 * from_ground[sure].median())])
    return palettes.to(pictures.dtype)


def _ramp_of(pixels: Tensor) -> Tensor:
    """The tones of `(N, 3)` pixels from pale to deep, leaving out the darkest, which are outlines."""
    pixels = _of_main_hue(pixels)
    ordered = pixels[lightness(pixels).argsort(descending=True, stable=True)]
    bands = [(0.01, 0.08), (0.15, 0.3), (0.4, 0.55), (0.65, 0.8), (0.82, 0.94)]
    count = len(ordered)
    tones = torch.stack([ordered[int(a * count) : int(b * count) + 1].median(0).values for a, b in bands])
    # Age and scanning flatten a painting. Its tones are spread about the middle one, so that washes show.
    tones, middle = tones.clamp(min=0.02), tones[STOPS // 2].clamp(min=0.02)
    contrast = (lightness(tones[0]) / lightness(tones[-1])).log().clamp(min=1e-3)
    extra = (WASH_CONTRAST / contrast).clamp(1, 2.2) - 1
    paler = (lightness(tones) / lightness(middle))[:, None]
    # More coats deepen the hue as well; thinner ones only lighten it.
    spread = tones * torch.where(paler > 1, paler, tones / middle) ** extra
    return spread / spread.amax(1, keepdim=True).clamp(min=1)


def _of_main_hue(pixels: Tensor) -> Tensor:
    """Drop rival hues, since red and blue flowers averaged are a mud that neither has."""
    chroma = pixels - pixels.mean(1, keepdim=True)
    vivid = chroma.norm(dim=1) > 0.08
    if not vivid.any():
        return pixels
    hues = F.normalize(chroma, dim=1)
    candidates = hues[vivid][:: int(vivid.sum()) // 256 + 1]
    main = candidates[((candidates @ candidates.T) > 0.9).sum(1).argmax()]
    return pixels[~vivid | (hues @ main > 0.7)]
