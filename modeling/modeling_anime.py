from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers.utils import ModelOutput

from .anime_generator import Generator
from .anime_hint import VGG_HINT_WIDTH, vgg_hint
from .anime_matcher import ROLE_CELLS, Matcher, lines_of, read_palette, without_lines
from .anime_probe import DEPTH, Probe, advised
from .backbone import STRIDE, features_at, patch_features
from .base import WholeModel, in_any_precision
from .blocks import resized, to_working_size
from .configuration_anime import AnimeConfig, Role

NEIGHBOURS = 9


@dataclass
class AnimeOutput(ModelOutput):
    """
    Args:
        image: `(B, 3, H, W)`, the colours under the sketch's lines.
        colours: `(B, 3, H, W)`, the colours alone.
    """

    image: Tensor | None = None
    colours: Tensor | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    """What the matcher makes of one picture."""

    features: Tensor
    keys: Tensor
    roles: Tensor  # logits, at a quarter of the picture's size
    opinion: Tensor | None = None  # the probe's logits, for each patch


@dataclass(frozen=True, eq=False)
class Look:
    """What is kept of a reference."""

    hint: Tensor
    reading: Reading | None = None
    patch_colours: Tensor | None = None  # (B, patches, 3)
    palette: Tensor | None = None  # (B, roles, 3)


@dataclass(frozen=True, eq=False)
class Colouring:
    colours: Tensor
    guides: list[Tensor] = field(default_factory=list)
    matches: Tensor | None = None
    roles: Tensor | None = None  # logits, at the size of `colours`
    shading: Tensor | None = None  # the factor on the matched or the roles' colours


class AnimeModel(WholeModel):
    """Colours a sketch after a reference picture."""

    config: AnimeConfig

    def __init__(self, config: AnimeConfig) -> None:
        super().__init__(config)
        self.hint_width = VGG_HINT_WIDTH if config.hint_network else config.backbone_width
        # The generator works at half size, with each 2 x 2 block of the sketch as four channels.
        if config.use_matcher:
            self.matcher = Matcher(config)
            sizes = 4 + 8 + len(Role), NEIGHBOURS + len(Role) + 1 + 3, config.matcher_width
        else:
            sizes = 4, 4 * 3, 0
        self.generator = Generator(config, *sizes, self.hint_width)
        self.probe = Probe(config.backbone_width) if config.use_matcher and config.use_probe else None
        self.post_init()

    def patches(self, pixels: Tensor) -> Tensor:
        return patch_features(pixels, self.config.backbone, self.config.backbone_layers)

    def read(self, sketch: Tensor, patches: Tensor | None = None) -> Reading | None:
        """Training gives the backbone's `patches`, and so learns without the probe."""
        config = self.config
        if not config.use_matcher:
            return None
        if patches is not None or self.probe is None:
            return Reading(*self.matcher.describe(self.patches(sketch) if patches is None else patches))
        middle, last = features_at(sketch, config.backbone, (config.backbone_layers, DEPTH))
        return Reading(*self.matcher.describe(middle), self.probe(last))

    def look_at(self, reference: Tensor, patches: tuple[Tensor, Tensor] | None = None) -> Look:
        """`patches` are the backbone's, for `lines_of(reference)` and the reference, if at hand."""
        name = self.config.hint_network
        if name and not self.config.use_matcher:
            return Look(F.layer_norm(vgg_hint(reference, name), [self.hint_width]))
        paint = without_lines(reference)
        if patches is None:  # The subject may face the other way, so its mirror image is laid beside it.
            lines = lines_of(reference)
            # Only the lines are matched, so only they need reading both ways.
            ahead, behind, coloured = self.patches(torch.cat([lines, lines.flip(3), reference])).chunk(3)
            patches = torch.cat([ahead, behind], 3), _with_mirror(coloured)
            reference, paint = _with_mirror(reference), _with_mirror(paint)
        of_lines, of_colour = patches
        hint = F.layer_norm(vgg_hint(reference, name) if name else of_colour.mean((2, 3)), [self.hint_width])
        if not self.config.use_matcher:
            return Look(hint)
        reading = Reading(*self.matcher.describe(of_lines, of_colour))
        patch_colours = F.avg_pool2d(paint, STRIDE).flatten(2).mT
        return Look(hint, reading, patch_colours, read_palette(paint, reading.roles))

    def look_of_palette(self, palette: Tensor, sketch: Reading | None) -> Look:
        """For `(B, roles, 3)` colours: the sketch's own roles, painted in them, stand in for a reference."""
        if sketch is None:
            bands = palette[:, 1:].mT[..., None].expand(-1, -1, -1, 2)
            return self.look_at(F.interpolate(bands, self.config.working_size))
        painted = F.avg_pool2d(_painted(sketch.roles.softmax(1), palette), ROLE_CELLS)
        return Look(palette.new_zeros(len(palette), self.hint_width), sketch, painted.flatten(2).mT, palette)

    def kinship(self, sketch: Reading, look: Look) -> Tensor:
        """The mean cosine between the figure's patches and their best matches in the reference."""
        assert look.reading is not None
        drawn = F.avg_pool2d(1 - sketch.roles.softmax(1)[:, :1], ROLE_CELLS).flatten(1) + 0.05
        likeness = F.normalize(sketch.keys).flatten(2).mT @ F.normalize(look.reading.keys).flatten(2)
        return (likeness.amax(2) * drawn).sum(1) / drawn.sum(1)

    def colour(self, sketch: Tensor, reading: Reading | None, look: Look) -> Colouring:
        """The sketch's sides divide by 32. With a matcher, the result is at half its size."""
        ink = F.pixel_unshuffle(1 - sketch.mean(1, keepdim=True), 2)
        if reading is None:
            maps, guides = self.generator(ink, look.hint, None)
            return Colouring(F.pixel_shuffle(maps, 2).sigmoid(), guides)
        assert look.reading is not None and look.patch_colours is not None and look.palette is not None
        shape, grid = ink.shape[2:], reading.keys.shape[2:]
        matches = self.matcher.match(reading.keys, look.reading.keys)
        with torch.autocast(ink.device.type, enabled=False):
            draft, squares = ((matches @ look.patch_colours**n).mT.unflatten(2, grid) for n in (1, 2))
        doubt = (squares - draft**2).sum(1, keepdim=True).clamp(min=1e-4).sqrt()
        sure = matches.amax(2)[:, None].unflatten(2, grid)
        chances = reading.roles.softmax(1)
        coarse = torch.cat([2 * draft - 1, 4 * doubt, sure], 1)
        fine = torch.cat([2 * _painted(chances, look.palette) - 1, chances], 1)
        inputs = torch.cat(
            [ink, *(F.interpolate(maps, shape, mode="bilinear") for maps in (coarse, fine))], 1
        )
        maps, guides = self.generator(inputs, look.hint, reading.features)

        choice, roles, by_role, shading = maps.float().split([NEIGHBOURS, len(Role), 1, 3], 1)
        roles = roles + F.interpolate(reading.roles, shape, mode="bilinear")
        roles = roles if reading.opinion is None else advised(roles, reading.opinion)
        by_role, shading = by_role.sigmoid(), (0.5 * shading).exp()
        base = torch.lerp(
            _chosen(draft, choice.softmax(1)), _painted(roles.softmax(1), look.palette), by_role
        )
        return Colouring(base * shading, guides, matches, roles, shading)

    @in_any_precision
    def forward(self, pixel_values: Tensor, reference_values: Tensor | None = None) -> AnimeOutput:
        """Both are `(B, 3, H, W)` float in [0, 1], at any size. Without a reference, the hair is chestnut."""
        sketch = to_working_size(pixel_values, self.config.working_size)
        reading = self.read(sketch)
        if reference_values is None:
            by_role = bytes.fromhex("ffffff fde0c8 a9683f 3f9c8c fdfcff d9807f 7fb0c9 4a5a86 fbf3e4 d9564a")
            palette = sketch.new_tensor(list(by_role)).view(1, len(Role), 3) / 255
            look = self.look_of_palette(palette.expand(len(sketch), -1, -1), reading)
        else:
            look = self.look_at(to_working_size(reference_values, self.config.working_size))
        colours = resized(self.colour(sketch, reading, look).colours, pixel_values.shape[2:]).clamp(0, 1)
        return AnimeOutput(image=colours * pixel_values, colours=colours)


def _with_mirror(maps: Tensor) -> Tensor:
    return torch.cat([maps, maps.flip(3)], 3)


def _painted(chances: Tensor, palette: Tensor) -> Tensor:
    with torch.autocast(chances.device.type, enabled=False):
        return torch.einsum("brhw,brc->bchw", chances, palette)


def _chosen(draft: Tensor, choice: Tensor) -> Tensor:
    """Each pixel takes its colour from the nine patches about it, so that edges can follow the lines."""
    batch, _, rows, columns = draft.shape
    around = F.unfold(F.pad(draft, (1, 1, 1, 1), "replicate"), 3).view(batch, 3, NEIGHBOURS, rows, columns)
    cells = choice.unflatten(3, (columns, -1)).unflatten(2, (rows, -1))
    with torch.autocast(draft.device.type, enabled=False):
        return torch.einsum("bcnrk,bnrykx->bcrykx", around, cells).flatten(4).flatten(2, 3)
