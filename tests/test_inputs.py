"""Files as people save them, as the picture and as the reference, through Python, the command and the app."""

import shutil
import socket
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from conftest import EXAMPLES
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from PIL import Image, ImageCms
from test_pictures import png_header

import danqing
from danqing import InputError
from danqing.cli import main
from danqing.modeling.backbone import load_backbone
from danqing.pictures import read_picture

LINES = Image.open(EXAMPLES / "gongbi" / "lotus.png").resize((333, 301), Image.Resampling.LANCZOS)
PHOTO = Image.open(EXAMPLES / "style" / "coffee.jpg").resize((333, 301))
GREY = np.asarray(LINES)
loaded = cache(danqing.load)


@pytest.fixture(params=["python", "command", "app"])
def paint(request, tmp_path, capsys, monkeypatch):
    """Gives the saved PNG, or raises the message that the user would see."""

    def python(tool, picture, **options):
        return loaded(tool)(picture, **options).save(tmp_path / "made.png")

    def command(tool, picture, **options):
        monkeypatch.setattr(danqing, "load", lambda source, device: loaded(source))
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        if main([tool, str(picture), *flags, "-o", str(tmp_path / "out")]):
            raise InputError(capsys.readouterr().err)
        return tmp_path / "out" / f"{picture.stem}.png"

    def app(tool, picture, **options):
        options |= {"reference": handle_file(options["reference"])} if "reference" in options else {}
        try:
            return request.getfixturevalue("client").predict(
                handle_file(picture), api_name=f"/{tool}", **options
            )[0]
        except AppError as error:
            raise InputError(str(error)) from None

    chosen = {"python": python, "command": command, "app": app}[request.param]
    return lambda *given, **options: Image.open(chosen(*given, **options))


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


def swapped_profile():
    """As far from sRGB as a wide-gamut profile, and easier to undo by hand."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")


def in_uneven_light():
    light = np.linspace(0.55, 0.95, GREY.shape[1])[None, :, None] * (1, 0.95, 0.8)
    return Image.fromarray(((40 + GREY[..., None] * 0.84) * light).astype(np.uint8))


def clear_palette():
    image = LINES.convert("P")
    image.putpalette([value for level in range(255) for value in [level] * 3] + [0, 0, 0])
    image.info["transparency"] = 255
    return image


BEST = {"quality": 100, "subsampling": 0}
DRAWINGS = {
    "alpha.png": (Image.fromarray(np.dstack([0 * GREY] * 3 + [255 - GREY])), {}),
    "grey-alpha.png": (Image.fromarray(np.dstack([0 * GREY, 255 - GREY])), {}),
    "palette.png": (clear_palette(), {}),
    "deep.png": (Image.fromarray(GREY * np.uint16(257)), {}),
    "deep.tif": (Image.fromarray(GREY * np.uint16(257)), {}),
    "牡丹 01.gif": (LINES, {}),
    "png.jpg": (LINES, {"format": "PNG"}),
}
PHOTOS = {
    **{
        f"turned-{tag}.JPG": (PHOTO.rotate(angle, expand=True), {"exif": exif(tag), **BEST})
        for tag, angle in ((3, 180), (6, 90), (8, 270))
    },
    "cmyk.jpg": (PHOTO.convert("CMYK"), BEST),
    "profile.png": (Image.merge("RGB", PHOTO.split()[::-1]), {"icc_profile": swapped_profile()}),
    "a.bmp": (PHOTO, {}),
    **{f"a.{suffix}": (PHOTO, {"quality": 100}) for suffix in ("webp", "avif", "heic")},
}


def gap(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other)).mean()


@cache
def clean(tool):
    picture = LINES if tool == "gongbi" else PHOTO
    return loaded(tool)(picture, reference=picture).image


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawing_paints_exactly_as_its_clean_copy(paint, tmp_path, name):
    image, settings = DRAWINGS[name]
    image.save(path := tmp_path / name, **settings)
    assert gap(paint("gongbi", path, reference=path), clean("gongbi")) == 0


@pytest.mark.parametrize("name", PHOTOS)
def test_a_photo_paints_near_its_clean_copy(paint, tmp_path, name):
    image, settings = PHOTOS[name]
    image.save(path := tmp_path / name, **settings)
    # Single strokes may fall otherwise.
    assert gap(paint("style", path, reference=path).reduce(12), clean("style").reduce(12)) < 3


def test_one_bit_a_psd_and_a_photo_of_the_page(paint, tmp_path):
    bits, page, layered = (tmp_path / name for name in ("bits.tif", "page.jpg", "flat.psd"))
    Image.fromarray(GREY > 200).save(bits), in_uneven_light().save(page, quality=90)
    loaded("style")(PHOTO, strength=0).save(layered)
    wanted = loaded("gongbi")(LINES, reference=PHOTO).image.reduce(6)
    for source in (bits, page):
        assert gap(paint("gongbi", source, reference=layered).reduce(6), wanted) < 9


@pytest.mark.parametrize(
    ("tool", "size"), [("gongbi", (17, 3000)), ("anime", (1001, 667)), ("inkwash", (1, 1))]
)
def test_odd_sizes_of_one_colour(paint, tmp_path, tool, size):
    Image.new("RGB", size, "teal").save(path := tmp_path / "plain.png")
    assert paint(tool, path, reference=path).size == size


def test_a_cut_out_keeps_its_alpha_and_its_dpi_but_not_its_location(paint, tmp_path):
    (tags := Image.Exif()).get_ifd(0x8825)[1] = "N"
    Image.fromarray(np.dstack([PHOTO, GREY])).save(path := tmp_path / "<b>&'.png", exif=tags, dpi=(300, 300))
    made = paint("style", path)
    assert np.array_equal(made.getchannel("A"), GREY)
    assert not made.getexif() and round(made.info["dpi"][0]) == 300


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"notes", "not a picture"),
        (png_header(50, 50), "cut short"),
        (png_header(11000, 10000), "100 megapixels"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_named_with_its_cause(paint, tmp_path, content, cause):
    (bad := tmp_path / "坏.png").write_bytes(content)
    for picture, options in ((bad, {}), (EXAMPLES / "anime" / "bob.png", {"reference": bad})):
        with pytest.raises(InputError, match=rf"坏\.png.*{cause}"):
            paint("anime", picture, **options)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "webp", "gif", "bmp"])
@pytest.mark.filterwarnings("ignore")
def test_damaged_pictures_read_or_are_refused(tmp_path, suffix):
    PHOTO.resize((24, 16)).save(
        path := tmp_path / f"a.{suffix}", exif=exif(6), dpi=(300, 300), icc_profile=swapped_profile()
    )
    whole, rng, outcomes = path.read_bytes(), np.random.default_rng(0), set()
    for _ in range(300):
        content = np.frombuffer(whole, np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        path.write_bytes(content[: rng.choice([len(content), rng.integers(len(content))])])
        try:
            outcomes.add(read_picture(path).rgb.shape[2])
        except InputError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes <= {3, str(path)} and outcomes


def test_with_the_backbone_cached_nothing_is_fetched(monkeypatch):
    expected, calls = clean("gongbi"), []
    load_backbone.cache_clear()
    monkeypatch.setattr(socket.socket, "connect", lambda *given: calls.append(given))
    assert danqing.load("gongbi")(LINES, reference=LINES).image == expected and not calls


LARGE = """
import resource, sys, numpy as np, danqing
from PIL import Image
sky = Image.fromarray(np.linspace([(90, 140, 220)] * 400, [(200, 220, 240)] * 400, 300).astype(np.uint8))
sky.paste(Image.open(sys.argv[2]).resize((400, 150)), (0, 150))
picture = Image.open(sys.argv[2]) if sys.argv[1] in ("gongbi", "anime") else sky
picture.resize((8000, 6000)).save(sys.argv[3] + "/large.jpg")
made = danqing.load(sys.argv[1])(sys.argv[3] + "/large.jpg")
made.save(sys.argv[3] + "/made.jpg")
if picture is sky and sys.argv[1] != "papercut":
    steps = np.abs(np.diff(np.asarray(made.image.crop((0, 0, 8000, 2400)).convert("L"), np.int16))).mean(0)
    assert steps.max() < 2 * np.median(steps) + 0.3, "a seam"
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is counted otherwise")
@pytest.mark.parametrize("tool", ["gongbi", "anime", "inkwash", "style", "papercut"])
def test_48_megapixels_take_under_3_gb_and_show_no_seam(tool, tmp_path):
    source = sorted((EXAMPLES / tool).iterdir())[0]
    # Through a shell, since a process inherits the peak of the one that forked it.
    command = [
        shutil.which("sh"),
        "-c",
        '"$@"; exit $?',
        "sh",
        sys.executable,
        "-c",
        LARGE,
        tool,
        source,
        tmp_path,
    ]
    assert float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) < 3
