"""The order in which an ink painter works."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from danqing.artwork import Layer
from danqing.moving.film import FilmedArtwork


class InkPainting(FilmedArtwork):
    @staticmethod
    def stages(layers: dict[str, Layer]) -> Iterator[list[Layer]]:
        """勾 outlines, 皴 texture strokes, 染 a pale wash, then the blacks, the tint and the seal."""
        paper, ink = layers["paper"], layers["ink"]
        density = ink.pixels[..., 3].copy()
        reach = 2 * round(density.size**0.5 / 130) + 3
        wash = cv2.morphologyEx(
            density, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach))
        )
        strokes = density - wash
        outlines = (strokes * ((strokes - np.float32(45)) / 40).clip(0, 1)).astype(np.uint8)
        yield [paper]
        for laid in (outlines, strokes, strokes + wash // 2):
            yield [paper, replace(ink, pixels=np.dstack([ink.pixels[..., :3], laid]))]
        if "tint" in layers:
            yield [paper, ink]
        if "seal" in layers:
            yield [layer for layer in layers.values() if layer.name not in ("seal", "input")]
