"""The shipped weights on real photos."""

from pathlib import Path

import numpy as np
import pytest
import shapely
import torch
from cutting import assert_cuttable
from PIL import Image, ImageOps
from safetensors.torch import load_file
from transformers import AutoModel

import danqing
from danqing import InputError, PapercutConfig, PapercutModel
from danqing.cli import main
from danqing.papercut.options import CUTTERS, FRAMES
from danqing.tensors import to_tensor

EXAMPLES = Path(__file__).parent.parent / "space" / "examples" / "papercut"
# In astronaut.jpg's pixels.
EYES, CHEEKS = [(203, 101), (247, 104)], [(194, 120), (255, 124)]
WHOLE = {"frame": "none", "crop": False}


def example(name):
    return Image.open(EXAMPLES / f"{name}.jpg")


def couple():
    both = Image.new("RGB", (600, 360))
    both.paste(example("astronaut").crop((80, 0, 380, 360)))
    both.paste(example("admiral").resize((307, 360)), (300, 0))
    return both


def relit(photo, factors):
    return Image.fromarray((np.asarray(photo) * factors).clip(0, 255).astype(np.uint8))


def cover(art, points, reach):
    alpha = np.asarray(art.image)[..., 3] / 255
    return [alpha[y - reach : y + reach + 1, x - reach : x + reach + 1].mean() for x, y in points]


@pytest.mark.parametrize(
    "light",
    [1, np.array([0.42, 0.3, 0.24]), np.linspace(-1.2, 3, 512).clip(0.25, 1.2)[:, None]],
    ids=["as taken", "dark", "side light"],
)
def test_the_face_is_open_and_its_eyes_are_drawn_in_any_light(papercut, light):
    art = papercut(relit(example("astronaut"), light), width_mm=290, **WHOLE)
    assert art.image.size == (512, 512)
    assert max(cover(art, CHEEKS, 3)) < 0.2
    assert all(0.35 < share < 0.98 for share in cover(art, EYES, 5))
    assert cover(art, [(40, 60), (440, 120)], 15) == [0, 0]  # the flag and the model shuttle


@pytest.mark.parametrize("width", [80, 290])
@pytest.mark.parametrize("photo", [couple, lambda: example("cat"), lambda: example("admiral")])
@pytest.mark.parametrize(("frame", "style"), [("round", "yang"), ("none", "yang"), ("lattice", "yin")])
def test_real_photos_can_be_cut(papercut, photo, width, frame, style):
    art = papercut(photo(), width_mm=width, frame=frame, style=style)
    paper = assert_cuttable(art.outlines, art.size_mm, CUTTERS["knife"])
    left, top, right, bottom = paper.bounds
    assert (right - left, bottom - top) == pytest.approx(art.size_mm, rel=0.02)
    assert art.size_mm[0] == width
    assert 5 < art.cut_outs < 1000


def test_it_says_what_it_chose(papercut):
    assert papercut(example("admiral")).notes == ()
    assert "2 faces" in papercut(couple()).report
    assert "No face was found" in papercut(example("cat")).report
    assert "loses detail" in papercut(example("admiral"), width_mm=95, cutter="vinyl").report
    with pytest.raises(InputError, match="blank"):
        papercut(Image.new("RGB", (300, 200), "white"))


def test_a_small_face_in_a_corner_is_found_and_fills_the_cut(papercut):
    wide = example("cat").resize((2400, 1600))
    wide.paste(example("admiral").resize((300, 352)), (2000, 1248))
    art = papercut(wide)
    assert art.notes == ()


def test_a_cut_outs_alpha_is_the_outline(papercut):
    y, x = np.ogrid[:512, :512]
    disc = np.hypot(x - 225, y - 170) < 160
    rgba = np.dstack([example("astronaut"), 255 * disc]).astype(np.uint8)
    outline = shapely.Polygon(papercut(rgba, width_mm=512, **WHOLE).outlines[0])
    expected = shapely.Point(225, 170).buffer(160)
    assert (outline ^ expected).area < 0.04 * expected.area


def test_a_rotated_phone_photo_is_cut_upright(papercut, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    example("admiral").rotate(90, expand=True).save(tmp_path / "phone.png", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "phone.png"))
    assert (
        papercut(tmp_path / "phone.png").image
        == papercut(upright).image
        == papercut(example("admiral")).image
    )


def test_options_do_what_they_say(papercut):
    photo = example("admiral")
    counts = [papercut(photo, frame="none", detail=detail).cut_outs for detail in (0, 0.3, 1)]
    assert counts == sorted(set(counts))
    kept, cut = (
        cover(papercut(example("astronaut"), style=s, width_mm=290, **WHOLE), CHEEKS, 2)
        for s in ("yang", "yin")
    )
    assert max(kept) < 0.2 and min(cut) > 0.8
    pixels = np.asarray(papercut(photo, colour="#102030").image)
    assert (pixels[..., :3] == (16, 32, 48)).all() and pixels[0, 0, 3] == 0
    assert len({papercut(photo, frame=frame).cut_outs for frame in FRAMES}) == len(FRAMES)
    with pytest.raises(InputError, match="colour"):
        papercut(photo, colour='red"/><script>')


@pytest.mark.parametrize("size", [(1, 1), (9, 7), (3000, 40), (33, 900)])
def test_odd_sizes_are_cut_or_refused(papercut, size):
    for options in ({}, WHOLE, {"frame": "none"}):
        try:
            art = papercut(example("astronaut").resize(size), **options)
        except InputError as error:
            assert "blank" in str(error) or "too " in str(error)
        else:
            assert_cuttable(art.outlines, art.size_mm, 1)


def test_the_command_writes_cut_files_and_reports(tmp_path, capsys):
    assert main(["papercut", str(EXAMPLES), "--format", "dxf", "--width-mm", "120", "-o", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("*.dxf"))) == len(list(EXAMPLES.glob("*.jpg")))
    assert "cat.dxf: 120 × 120 mm, one piece" in capsys.readouterr().out
    assert main(["gongbi", str(EXAMPLES / "cat.jpg"), "-o", str(tmp_path / "cat.svg")]) == 1


@torch.inference_mode()
def test_the_model_draws_on_its_own_and_survives_saving(tmp_path):
    model = PapercutModel.from_pretrained(danqing.weights("papercut"))
    pixels = to_tensor(np.asarray(example("astronaut")))[None, :, :300, :401]
    paper = model(pixels).image
    assert paper.shape == (1, 1, 300, 401)
    assert paper[0, 0, 120, 194] < 0.1 and paper[0, 0, 280, 150] > 0.9  # a cheek, the suit
    model.save_pretrained(tmp_path)
    assert torch.equal(AutoModel.from_pretrained(tmp_path)(pixels).image, paper)
    built = PapercutModel(PapercutConfig()).state_dict()
    shipped = load_file(danqing.weights("papercut") / "model.safetensors")
    assert {name: value.shape for name, value in built.items()} == {n: v.shape for n, v in shipped.items()}


@pytest.mark.parametrize("switch", ["use_leaky_relu", "use_dilated_block"])
@torch.inference_mode()
def test_each_switch_changes_the_sums_but_not_the_weights(switch):
    pixels = to_tensor(np.asarray(example("astronaut")))[None, :, :256, 100:356]
    on, off = (
        PapercutModel.from_pretrained(danqing.weights("papercut"), **{switch: flag}) for flag in (True, False)
    )
    assert on.num_parameters() == off.num_parameters()
    assert not torch.allclose(on(pixels).image, off(pixels).image, atol=1e-3)
