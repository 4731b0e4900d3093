"""Files as people save them all read as the clean picture."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from danqing import Artwork, InputError
from danqing.artwork import Layer
from danqing.pictures import read_picture

GREY = np.kron(np.array([[0, 255, 90], [255, 160, 255]], np.uint8), np.ones((16, 16), np.uint8))
RGB = np.dstack([GREY] * 3)
BLACK = np.zeros_like(GREY)


def palette_with_transparency():
    image = Image.fromarray(GREY).convert("P")
    image.putpalette([value for level in range(255) for value in [level] * 3] + [0, 0, 0])
    image.info["transparency"] = 255
    return image


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("grey.png", Image.fromarray(GREY)),
        ("alpha.png", Image.fromarray(np.dstack([BLACK, BLACK, BLACK, 255 - GREY]))),
        ("grey-alpha.png", Image.fromarray(np.dstack([BLACK, 255 - GREY]))),
        ("palette.png", palette_with_transparency()),
        ("deep.png", Image.fromarray(GREY * np.uint16(257))),
        ("deep.tif", Image.fromarray(GREY * np.uint16(257))),
        ("float.tif", Image.fromarray(GREY / np.float32(255))),
        ("cmyk.jpg", Image.fromarray(RGB).convert("CMYK")),
        *[
            (f"a.{suffix}", Image.fromarray(RGB))
            for suffix in ("bmp", "gif", "tif", "webp", "avif", "JPG", "heic")
        ],
    ],
)
def test_modes_and_formats(tmp_path, name, image):
    image.save(tmp_path / name, quality=100) if "tif" not in name else image.save(tmp_path / name)
    assert np.abs(read_picture(tmp_path / name).rgb.astype(int) - RGB).mean() < 1.5


def test_one_bit_flattened_psd_and_wrong_suffix(tmp_path):
    Image.fromarray(GREY > 128).save(tmp_path / "bits.jpg", "PNG")
    assert (read_picture(tmp_path / "bits.jpg").rgb == (RGB > 128) * 255).all()
    Artwork((Layer("all", np.dstack([RGB, BLACK + 255])),)).save(tmp_path / "flat.psd")
    assert (read_picture(tmp_path / "flat.psd").rgb == RGB).all()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_orientation_is_applied_once(tmp_path, suffix, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.rot90(RGB, turns)).save(path := tmp_path / f"turned.{suffix}", exif=exif)
    for source in (path, Image.open(path)):
        assert np.abs(read_picture(source).rgb.astype(int) - RGB).mean() < 3


def test_a_colour_profile_is_honoured(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    Image.new("RGB", (4, 4), (200, 90, 30)).save(tmp_path / "odd.png", icc_profile=swapped)
    assert np.allclose(read_picture(tmp_path / "odd.png").rgb, (30, 90, 200), atol=2)


@pytest.mark.parametrize(
    "array", [GREY, RGB, RGB / 255, RGB * np.uint16(257), RGB.astype(int), GREY[..., None]]
)
def test_arrays(array):
    assert (read_picture(array).rgb == RGB).all()


@pytest.mark.parametrize(
    "source", [np.zeros((0, 3)), np.zeros((3, 9, 9)), RGB * 1.0, np.full((2, 2), np.nan), 7]
)
def test_unusable_values(source):
    with pytest.raises(InputError, match="must"):
        read_picture(source)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">II5B", width, height, 8, 0, 0, 0, 0))
        + chunk(b"IDAT")
    )


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"some notes", "not a picture"),
        (png_header(50, 50), "cut short"),
        (png_header(11000, 10000), "100 megapixels"),
        (png_header(30000, 30000), "100 megapixels"),
        (None, "No such file"),
    ],
    ids=range(6),
)
def test_unusable_files_name_the_file_and_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.png.*{cause}"):
        read_picture(tmp_path / "bad.png")
