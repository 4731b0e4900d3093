"""The one picture reader: any ordinary file, PIL image or array becomes upright 8-bit sRGB."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from danqing.errors import InputError

if find_spec("pillow_heif"):
    from pillow_heif import register_heif_opener

    register_heif_opener()

MAX_PIXELS = 100_000_000
Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS) if Image.MAX_IMAGE_PIXELS else None
HEIC_SUFFIXES = {".heic", ".heif"}
SUFFIXES = {
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".avif",
    ".psd",
    *HEIC_SUFFIXES,
}
PictureSource = str | os.PathLike[str] | BytesIO | Image.Image | np.ndarray


@dataclass(frozen=True, eq=False)
class Picture:
    """Pictures with the same pixels are equal, so that work on them can be cached."""

    rgb: np.ndarray  # (H, W, 3) uint8, laid on white
    alpha: np.ndarray | None = None  # (H, W) uint8
    dpi: tuple[float, float] | None = None
    path: Path | None = field(default=None)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(str(self.rgb.shape).encode())
        digest.update(self.rgb.data)
        digest.update(b"" if self.alpha is None else self.alpha.data)
        return digest.hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self.digest == other.digest


def read_picture(source: PictureSource | Picture) -> Picture:
    """Arrays are grey, RGB or RGBA: uint8, uint16, bool, or float from 0 to 1."""
    if isinstance(source, Picture):
        return source
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if not isinstance(source, str | os.PathLike | BytesIO | Image.Image):
        raise InputError(f"a picture must be a path, a PIL image or an array, not {type(source).__name__}")
    file = source if isinstance(source, str | os.PathLike) else getattr(source, "filename", "") or None
    name = "the picture" if file is None else str(file)
    try:
        path = None if file is None else Path(file).resolve()
        if isinstance(source, Image.Image):
            return _decode(source, path)
        with Image.open(source) as image:
            return _decode(image, path)
    except Image.DecompressionBombError:
        raise InputError(f"{name}: over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise InputError(f"{name}: {_why_unknown(path)}") from None
    except Exception as error:  # Pillow's decoders raise all kinds on a damaged file.
        cause = getattr(error, "strerror", None) or f"damaged or cut short ({error})"
        raise InputError(f"{name}: {cause}") from None


def _why_unknown(path: Path | None) -> str:
    if path and path.stat().st_size == 0:
        return "the file is empty"
    if path and path.suffix.lower() in HEIC_SUFFIXES and not find_spec("pillow_heif"):
        return 'reading HEIC needs the heic extra: run pip install ".[heic]" in the project folder'
    return "not a picture in any known format"


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.size == 0 or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)):
        raise InputError(f"an array must be (height, width) or (height, width, 3 or 4), not {array.shape}")
    if array.dtype == np.uint16:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype != np.uint8:
        top = 255 if array.dtype.kind in "iu" else 1
        if array.dtype.kind not in "biuf" or not 0 <= array.min() <= array.max() <= top:
            raise InputError(f"an array of {array.dtype} must hold numbers from 0 to {top}")
        array = (array * np.float32(255 / top)).round().astype(np.uint8)
    return Image.fromarray(array)


def _decode(image: Image.Image, path: Path | None) -> Picture:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    if not image.width * image.height:
        raise ValueError("it has no pixels")
    image.load()
    profile, dpi = image.info.get("icc_profile"), image.info.get("dpi")
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:  # Even an upright picture would be copied.
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I") or image.mode == "F":
        values = np.asarray(image)
        top = 65535 if image.mode.startswith("I;16") or values.max() > 255 else 255 if values.max() > 1 else 1
        image = Image.fromarray((values * np.float32(255 / top)).round().clip(0, 255).astype(np.uint8))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    rgb = _in_srgb(image, profile)
    if alpha:
        rgb = Image.composite(rgb, Image.new("RGB", rgb.size, "white"), alpha)
    printable = (float(dpi[0]), float(dpi[1])) if dpi and min(dpi) > 1 else None
    return Picture(np.asarray(rgb), np.asarray(alpha) if alpha else None, printable, path)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if not profile:
        return image if image.mode == "RGB" else image.convert("RGB")
    source = ImageCms.ImageCmsProfile(BytesIO(profile))
    mode = {"RGB": "RGB", "CMYK": "CMYK", "GRAY": "L"}.get(source.profile.xcolor_space.strip())
    # Editors leave a profile behind when they change a picture's mode; it then describes nothing.
    if mode is None or (mode == "CMYK") != (image.mode == "CMYK") or (mode == "L" and image.mode[0] in "RP"):
        return image.convert("RGB")
    converted = ImageCms.profileToProfile(
        image.convert(mode), source, ImageCms.createProfile("sRGB"), outputMode="RGB"
    )
    assert converted is not None
    return converted
