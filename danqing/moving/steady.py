"""Paints a run of frames so that what stays still keeps its paint, and what moves takes its paint along."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image
from skimage.measure import label
from skimage.segmentation import expand_labels

from danqing.artwork import Artwork, Layer, laid_on_white, stacked
from danqing.masks import blurred
from danqing.pictures import Picture
from danqing.resizing import resize, within

FLOW_PIXELS = 480 * 270
NOISE = 4  # levels by which a smoothed frame may change and still count as unchanged
CUT = 0.5  # the share of a frame that motion cannot explain, above which a new shot has begun
# How much of each new painting is mixed in where nothing moves, and where things do.
STILL_SHARE, MOVING_SHARE = 0.06, 0.25
FLAT_SHARE = 0.15
AS_PAINTED = {"paper", "ground", "lines", "input"}  # layers that are steady by themselves
KEPT = {"seal"}  # It would hop to the best place in every frame.


def _difference(one: np.ndarray, other: np.ndarray, sigma: float) -> np.ndarray:
    """The largest of the channels', once noise is smoothed away."""
    gaps = cv2.absdiff(blurred(one, sigma), blurred(other, sigma))
    return cv2.max(cv2.max(gaps[..., 0], gaps[..., 1]), gaps[..., 2])


def _origins(now: np.ndarray, before: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """`(H, W, 2)`: the x and y that each pixel had in the frame before."""
    small = [within(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), FLOW_PIXELS) for rgb in (now, before)]
    shape = [max(side, 64) for side in small[0].shape]  # The flow's pyramid needs room.
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = finder.calc(*(resize(grey, shape) for grey in small), None)  # type: ignore[call-overload]
    flow = resize(flow, now.shape) * np.float32(np.divide(now.shape[:2], shape)[::-1])
    # Bare paper between moving lines moves with them, though its pixels do not change.
    near = resize(blurred(within(moved.astype(np.float32), 64 * 64), 1.5), now.shape)
    grid = np.indices(now.shape[:2], np.float32)[::-1].transpose(1, 2, 0)
    return grid + flow * (20 * near).clip(0, 1)[..., None]


def _mixed_strokes(new: np.ndarray, old: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Mixing averages strokes away, so they are brought back to the strength that they were painted with."""
    mixed = cv2.blendLinear(new, old, share, 1 - share)
    ours, theirs = (pixels - blurred(pixels, 2.5) for pixels in (mixed, new))
    have, want = (blurred(cv2.transform(fine * fine, np.ones((1, 4))), 6) + 4 for fine in (ours, theirs))
    gain = np.sqrt(want / have).clip(1, 1.4) - 1
    return cv2.add(mixed, ours * gain[..., None], dtype=cv2.CV_8U)


def _mixed_flats(new: np.ndarray, old: np.ndarray, share: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Region by region, so that a flat stays flat."""
    clear = lines[..., 3] < 64
    regions = label((new.view(np.uint32)[..., 0] + np.int64(1)) * clear, connectivity=1)
    trust = ((1 - share) * clear).ravel()
    weights = np.bincount(regions.ravel(), trust) + 1e-6
    steps = [
        np.bincount(regions.ravel(), trust * step.ravel()) / weights
        for step in cv2.split(old - np.float32(new))
    ]
    pull = np.stack(steps, 1).astype(np.float32) * np.float32(1 - FLAT_SHARE)
    return cv2.add(new, pull.take(expand_labels(regions, 3), 0), dtype=cv2.CV_8U)


class Steadier:
    """It keeps one frame and one painting, so its memory does not grow."""

    def __init__(self, paint: Callable[[Picture], Artwork]) -> None:
        self._paint = paint
        self._held: np.ndarray | None = None  # each pixel as it was when it last moved
        self._layers: dict[str, Layer] = {}

    def __call__(self, frame: Picture) -> Image.Image:
        before = self._held
        moved = np.ones(1, bool) if before is None else _difference(frame.rgb, before, 2) > NOISE
        if before is None:
            self._held = frame.rgb
            self._layers = {layer.name: layer for layer in self._paint(frame).layers}
        elif moved.any():
            moved = cv2.dilate(moved.view(np.uint8), np.ones((9, 9), np.uint8)).view(bool)
            self._held = cv2.copyTo(frame.rgb, moved.view(np.uint8), before.copy())
            self._follow(self._paint(replace(frame, rgb=self._held)), self._held, before, moved)
        return laid_on_white(stacked(list(self._layers.values())))

    def _follow(self, painting: Artwork, now: np.ndarray, before: np.ndarray, moved: np.ndarray) -> None:
        origins = _origins(now, before, moved)

        def carried(pixels: np.ndarray) -> np.ndarray:
            return cv2.remap(pixels, origins, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

        unexplained = ((_difference(now, carried(before), 1.5) - 8) / 20).clip(0, 1)
        # Weighed by detail, since two drawings have most of their blank paper in common.
        if np.average(unexplained, weights=_difference(now, blurred(now, 4), 1).clip(0.3, 10)) > CUT:
            self._layers = {layer.name: layer for layer in painting.layers}
            return
        outside = ((origins < -0.5) | (origins > np.subtract(now.shape[1::-1], 0.5))).any(2)
        usual = STILL_SHARE + (MOVING_SHARE - STILL_SHARE) * blurred(moved, 4)
        share = np.maximum(usual, (2 * blurred(np.maximum(unexplained, outside), 2)).clip(0, 1))
        fresh = {layer.name: layer.pixels for layer in painting.layers}
        for layer in painting.layers:
            if layer.name in KEPT:
                continue
            if layer.name not in AS_PAINTED:
                old = carried(self._layers[layer.name].pixels)
                is_flat = layer.name == "flats"
                layer = replace(
                    layer,
                    pixels=_mixed_flats(layer.pixels, old, share, fresh["lines"])
                    if is_flat
                    else _mixed_strokes(layer.pixels, old, share),
                )
            self._layers[layer.name] = layer
