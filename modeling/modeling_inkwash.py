from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers.utils import ModelOutput

from .backbone import patch_features
from .base import UnnormalisedModel, in_any_precision
from .blocks import resized, to_working_size
from .configuration_inkwash import InkwashConfig, Scene
from .inkwash_brush import Brush
from .inkwash_plan import ink_plan, survey
from .inkwash_scene import SceneHead, snapped
from .inkwash_tone import evened, softened, wetness
from .vgg import VGG

STYLE_SIDE = 20  # A reference is kept as this many features squared.


@dataclass
class InkwashOutput(ModelOutput):
    """
    Args:
        image: `(B, 3, H, W)`, ink on white.
    """

    image: Tensor | None = None


class InkwashModel(UnnormalisedModel):
    """Paints a photo in ink, in the manner of a reference painting."""

    config: InkwashConfig

    def __init__(self, config: InkwashConfig) -> None:
        super().__init__(config)
        self.encoder = VGG(config.vgg_depth, config.encoder_layer)
        self.brush = Brush(config, self.encoder.width)
        if config.use_plan:
            self.scene = SceneHead(config)
        self.manners = torch.nn.Buffer(
            torch.zeros(config.manners, self.encoder.width, STYLE_SIDE, STYLE_SIDE)
        )
        self.post_init()

    def encode(self, pixels: Tensor) -> Tensor:
        return self.encoder(pixels[:, :1] if self.config.use_plan else pixels, self.config.encoder_layer)[0]

    def read(self, photo: Tensor) -> Tensor:
        """The chance of each part of `Scene`, at the photo's size."""
        patches = patch_features(photo, self.config.backbone, self.config.backbone_layers)
        logits = self.scene(patches).float()
        logits[:, Scene.SUBJECT] -= 0.7  # A patch that only touches a subject is often taken for it.
        return snapped(logits.softmax(1), photo)

    def style_of(self, painting: Tensor) -> Tensor:
        """Features from a grid of places over a painting, which is evened if the model paints from plans."""
        return F.interpolate(self.encode(painting), STYLE_SIDE, mode="nearest-exact")

    def look_at(self, reference: Tensor) -> tuple[Tensor, Tensor]:
        """Its features, and how wet it is from 0 to 1."""
        tone = evened(reference)
        return self.style_of(tone if self.config.use_plan else reference), wetness(tone)

    def stored_style(self, wet: float) -> Tensor:
        return self.manners[None, round(wet * (len(self.manners) - 1))]

    def paint(self, source: Tensor, style: Tensor, chance: torch.Generator | None = None) -> Tensor:
        """From a softened plan, or from the photo itself if the model uses none. It may pass 1 a little."""
        return self.brush(self.encode(source), style, source if self.config.use_plan else None, chance)

    @in_any_precision
    def forward(
        self, pixel_values: Tensor, reference_values: Tensor | None = None, void: float = 0.5, seed: int = 0
    ) -> InkwashOutput:
        """Both are `(B, 3, H, W)` float in [0, 1], each of any size. `void`, 0 to 1, leaves more bare."""
        source = to_working_size(pixel_values, self.config.working_size)
        if reference_values is None:
            style, wet = self.stored_style(0.5).expand(len(source), -1, -1, -1), source.new_tensor(0.5)
        else:
            style, wet = self.look_at(to_working_size(reference_values, self.config.working_size))
        if self.config.use_plan:
            source = softened(ink_plan(survey(source, self.read(source)), wet, void))
        made = self.paint(source, style, torch.Generator().manual_seed(seed))
        return InkwashOutput(image=resized(made, pixel_values.shape[2:]).clamp(0, 1).expand(-1, 3, -1, -1))
