"""A result: named layers, the picture that they stack to, and the one writer of files."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import cv2
import numpy as np
from PIL import Image

from danqing.errors import InputError
from danqing.files import checked_output, saved

FLAT_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 1, "compress_type": zlib.Z_RLE},
    ".jpg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".webp": {"format": "WEBP", "lossless": True, "exact": True, "method": 1, "quality": 0},
    ".tif": {"format": "TIFF", "compression": "tiff_lzw"},
}
FLAT_FORMATS |= {".jpeg": FLAT_FORMATS[".jpg"], ".tiff": FLAT_FORMATS[".tif"]}
SUFFIXES = (*FLAT_FORMATS, ".psd")
CUT_SUFFIXES = (".svg", ".dxf", ".pdf")
VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".gif")
LONGEST_SIDE = {".webp": 16383, ".psd": 30000, ".jpg": 65500, ".jpeg": 65500}
BAND_PIXELS = 2**18


@dataclass(frozen=True)
class Layer:
    name: str
    pixels: np.ndarray  # (H, W, 4) uint8, straight alpha
    multiply: bool = False  # Such a layer is opaque over paint and clear white elsewhere.


def packed(rgb: np.ndarray, opaque: np.ndarray) -> np.ndarray:
    """RGBA as one uint32 each, since gathering those is several times quicker than gathering bytes."""
    rgba = np.empty((*np.broadcast_shapes(rgb.shape[:-1], opaque.shape), 4), np.uint8)
    rgba[..., :3], rgba[..., 3] = (rgb * 255).round(), opaque * 255
    return rgba.view(np.uint32)[..., 0]


def unpacked(pixels: np.ndarray) -> np.ndarray:
    return pixels[..., None].view(np.uint8)


def bands(shape: Sequence[int]) -> list[slice]:
    """Rows to work at a time, so that no step copies the whole of a large picture."""
    rows = max(1, BAND_PIXELS // shape[1])
    return [slice(top, top + rows) for top in range(0, shape[0], rows)]


def looked_up(table: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """`table.take(indices)`, which would first widen every index to eight bytes."""
    found = np.empty(indices.shape, table.dtype)
    for rows in bands(indices.shape):
        found[rows] = table.take(indices[rows])
    return found


def stacked(layers: Sequence[Layer]) -> Image.Image:
    shape = layers[0].pixels.shape
    stack = Image.new("RGB", shape[1::-1], None)
    for rows in bands(shape):
        band = _stacked_band(layers, rows)
        if stack.mode == "RGB" and band.getchannel("A").getextrema()[0] != 255:
            stack.putalpha(255)
        stack.paste(band, (0, rows.start))
    return stack


def _stacked_band(layers: Sequence[Layer], rows: slice) -> Image.Image:
    band = Image.fromarray(layers[0].pixels[rows])
    for layer in layers[1:]:
        if layer.multiply:
            factors = layer.pixels[rows] | np.tile(np.array([0, 0, 0, 255], np.uint8), (band.width, 1))
            band = Image.fromarray(cv2.multiply(np.asarray(band), factors, scale=1 / 255))
        else:
            band = Image.alpha_composite(band, Image.fromarray(layer.pixels[rows]))
    return band


def laid_on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


class Artwork:
    suffixes: ClassVar[tuple[str, ...]] = SUFFIXES

    def __init__(
        self,
        layers: tuple[Layer, ...],
        dpi: tuple[float, float] | None = None,
        inputs: tuple[Path, ...] = (),
        notes: tuple[str, ...] = (),
    ) -> None:
        self._layers, self.dpi = layers, dpi
        self.inputs = inputs  # files that `save` must not replace
        self.notes = notes  # what the user should know about how the input was read

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """From the bottom up."""
        return self._layers

    @property
    def report(self) -> str:
        """What the app and the command line say beside the result."""
        return " ".join(self.notes)

    @cached_property
    def image(self) -> Image.Image:
        """The layers stacked: RGB, or RGBA if something is left transparent."""
        return stacked(self.layers)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the format that the suffix names, with the input's DPI and none of its other metadata."""
        path = Path(path)
        suffix = checked_output(path, self.suffixes, self.inputs)
        if suffix in LONGEST_SIDE and max(self.image.size) > LONGEST_SIDE[suffix]:
            raise InputError(
                f"{path}: this format stops at {LONGEST_SIDE[suffix]} pixels a side; use .png or .tif"
            )
        with saved(path) as partial:
            self._write(partial, suffix)
        return path

    def _write(self, path: Path, suffix: str) -> None:
        if suffix == ".psd":
            from danqing.psd import write_psd  # psd-tools is slow to import

            write_psd(self, path)
            return
        image, settings = self.image, FLAT_FORMATS[suffix]
        if settings["format"] == "JPEG":
            image = laid_on_white(image)
        image.save(path, **(settings | {"dpi": self.dpi} if self.dpi else settings))
