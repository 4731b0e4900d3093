"""A short film of a picture being painted, stage by stage."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from skimage.graph import MCP_Geometric

from danqing.artwork import SUFFIXES, VIDEO_SUFFIXES, Artwork, Layer, laid_on_white, stacked
from danqing.masks import blurred
from danqing.resizing import resize, within

PIXELS, GIF_PIXELS = 1280 * 960, 640 * 480
RATE, STAGE_FRAMES, LAST_SECONDS = 25, 45, 2
WET_EDGE = 0.05  # the share of a stage that one place takes to get its paint


def _turns(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """When each pixel is painted, from 0 to 1. The brush follows what is laid, and is slow to cross a gap."""
    laid = within(cv2.absdiff(before, after).max(2).astype(np.float32), 400 * 400)
    laid = (laid / max(1, np.percentile(laid[laid > 0.5], 60) if laid.max() > 0.5 else 1)).clip(0, 1)
    start = np.unravel_index((blurred(laid, 12) * laid).argmax(), laid.shape)
    arrival, _ = MCP_Geometric(1 / (laid**2 + 0.02)).find_costs([start])
    # Time is shared out by the paint laid, so that bare paper takes none.
    order, turns = arrival.argsort(None), np.empty_like(laid)
    spent = laid.ravel()[order].cumsum()
    turns.flat[order] = spent / max(spent[-1], 1e-6)
    return resize(turns.astype(np.float32), before.shape)


class FilmedArtwork(Artwork, ABC):
    """Saved under a video's suffix, it is a film of its own making."""

    suffixes = (*SUFFIXES, *VIDEO_SUFFIXES)

    @staticmethod
    @abstractmethod
    def stages(layers: dict[str, Layer]) -> Iterator[list[Layer]]:
        """The unfinished states, from the bare ground on."""

    def _write(self, path: Path, suffix: str) -> None:
        if suffix not in VIDEO_SUFFIXES:
            super()._write(path, suffix)
            return
        from danqing.moving.writing import open_reel  # FFmpeg is slow to import

        with open_reel(path, suffix, Fraction(RATE)) as reel:
            for number, frame in enumerate(self._frames(GIF_PIXELS if suffix == ".gif" else PIXELS)):
                reel.add_frame(Image.fromarray(frame), Fraction(number, RATE), Fraction(1, RATE))

    def _frames(self, pixels: int) -> Iterator[np.ndarray]:
        layers = {layer.name: replace(layer, pixels=within(layer.pixels, pixels)) for layer in self.layers}
        states = [np.asarray(laid_on_white(stacked(stage))) for stage in self.stages(layers)]
        states.append(within(np.asarray(laid_on_white(self.image)), pixels))
        for before, after in pairwise(states):
            changed = float((cv2.absdiff(before, after) > 12).mean())
            turns, count = _turns(before, after), round(STAGE_FRAMES * min(1, 0.25 + 12 * changed))
            for now in np.linspace(0, 1 + WET_EDGE, count, dtype=np.float32):
                share = ((now - turns) / WET_EDGE).clip(0, 1)
                yield cv2.blendLinear(after, before, share, 1 - share)
        yield from [states[-1]] * (LAST_SECONDS * RATE)
