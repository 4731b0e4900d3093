import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource

from danqing import InputError
from danqing.artwork import Layer, stacked


@pytest.mark.parametrize(("suffix", "error"), [("png", 0), ("tif", 0), ("webp", 0), ("JPG", 2)])
def test_flat_files_match_the_preview(painter, peony_file, suffix, error):
    art = painter(peony_file)
    saved = Image.open(art.save(peony_file.with_name(f"彩 <&>.{suffix}")))
    assert np.abs(np.asarray(saved).astype(int) - np.asarray(art.image)).mean() <= error
    assert suffix == "webp" or round(saved.info["dpi"][0]) == 300


@pytest.mark.parametrize("hints", [[], [(2, 2, "transparent")]])
def test_psd_layers_stack_to_the_preview(painter, peony_file, hints):
    art = painter(peony_file, hints=hints)
    document = PSDImage.open(art.save(peony_file.with_suffix(".psd")))
    assert [layer.name for layer in document] == ["ground", "flats", "washes", "stamens", "lines"]
    assert document.image_resources.get_data(Resource.RESOLUTION_INFO).horizontal / 2**16 == pytest.approx(
        300, 0.01
    )
    white = Image.new("RGBA", art.image.size, "white")
    wanted = np.asarray(Image.alpha_composite(white, art.image.convert("RGBA"))).astype(int)
    for shown in (document.composite(force=True), document.topil()):
        assert np.abs(np.asarray(Image.alpha_composite(white, shown)) - wanted).max() <= 3


@pytest.mark.parametrize("clear_from", [0, 800, 900])
def test_a_large_stack_keeps_transparency_wherever_it_begins(clear_from):
    pixels = np.random.default_rng(0).integers(256, size=(900, 700, 4), dtype=np.uint8)
    pixels[:clear_from, :, 3] = 255
    expected = pixels if clear_from < len(pixels) else pixels[..., :3]
    assert np.array_equal(stacked([Layer("only", pixels)]), expected)


def test_location_is_not_carried_over(painter, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    Image.new("RGB", (40, 40), "white").save(tmp_path / "phone.jpg", exif=exif)
    assert not Image.open(painter(tmp_path / "phone.jpg").save(tmp_path / "out.jpg")).getexif()


def test_inputs_are_never_overwritten(painter, peony, peony_file):
    before = peony_file.read_bytes()
    for art in (
        painter(peony_file),
        painter(Image.open(peony_file)),
        painter(peony.lines, reference=peony_file),
    ):
        with pytest.raises(InputError, match="overwritten"):
            art.save(peony_file.parent / ".." / "画稿" / peony_file.name)
    assert peony_file.read_bytes() == before


def test_an_interrupted_write_leaves_the_old_file(painter, peony, tmp_path, monkeypatch):
    def interrupted(_, path, **settings):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    (tmp_path / "out.png").write_bytes(b"old")
    art = painter(peony.lines)
    monkeypatch.setattr(Image.Image, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        art.save(tmp_path / "out.png")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_unknown_suffix(painter, peony, tmp_path):
    with pytest.raises(InputError, match=r"out\.svg.*\.psd"):
        painter(peony.lines).save(tmp_path / "out.svg")
