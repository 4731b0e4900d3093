"""What every tool's painter does alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from danqing.artwork import Artwork, Layer
from danqing.errors import InputError
from danqing.hint_files import placed
from danqing.modeling.backbone import BackboneUnavailable
from danqing.modeling.blocks import working_shape
from danqing.options import Options, hint_words
from danqing.pictures import Picture, PictureSource, read_picture
from danqing.resizing import resize
from danqing.tensors import to_tensor


@contextmanager
def inferring() -> Iterator[None]:
    try:
        with torch.inference_mode():
            yield
    except BackboneUnavailable as error:
        raise InputError(str(error)) from None


class Painter[ToolOptions: Options](ABC):
    """Turns pictures into artworks. Its only state is caches keyed by content, so threads can share it."""

    options: type[ToolOptions]
    artwork: ClassVar[type[Artwork]] = Artwork
    model: Any

    @abstractmethod
    def __init__(self, model: Any) -> None: ...

    def __call__(self, picture: PictureSource | Picture, **options: Any) -> Artwork:
        """`picture` is a path, a PIL image or an array. An option set to None keeps its default."""
        picture, words = read_picture(picture), hint_words(self.options)
        if words:
            options["hints"] = placed(options.get("hints"), picture.rgb.shape[1::-1], words)
        with inferring():
            return self.paint(picture, self.options.given(options))

    def settle(self, pictures: Sequence[PictureSource | Picture], **options: Any) -> dict[str, Any]:
        """Options that make one choice for a whole series, where each picture would make its own."""
        return {}

    @abstractmethod
    def paint(self, picture: Picture, options: ToolOptions) -> Artwork: ...

    def finished(
        self,
        layers: list[Layer],
        picture: Picture,
        strength: float,
        reference: Picture | None,
        notes: tuple[str, ...] = (),
    ) -> Artwork:
        """Below full strength the input lies on top as a veil, so the layers under it stay whole."""
        if strength < 1:
            veil = np.full(picture.rgb.shape[:2], round(255 * (1 - strength)), np.uint8)
            layers = [*layers, Layer("input", np.dstack([picture.rgb, veil]))]
        inputs = tuple(source.path for source in (picture, reference) if source and source.path)
        return self.artwork(tuple(layers), picture.dpi, inputs, notes)


class Colourist[ToolOptions: Options](Painter[ToolOptions]):
    """A painter whose model sees pictures at a bounded size."""

    def _working(self, rgb: np.ndarray) -> np.ndarray:
        return resize(rgb, working_shape(rgb.shape[0], rgb.shape[1], self.model.config.working_size))

    def _tensor(self, rgb: np.ndarray) -> Tensor:
        return to_tensor(rgb)[None].to(self.model.device)
