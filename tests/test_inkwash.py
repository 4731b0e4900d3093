"""The shipped ink-wash weights on real photos."""

import cv2
import numpy as np
import pytest
import torch
from conftest import EXAMPLES
from PIL import Image
from psd_tools import PSDImage
from transformers import AutoModel

import danqing
from danqing import InputError
from danqing.resizing import resize
from danqing.tensors import to_tensor

PAVILION, BOATS = (EXAMPLES / "inkwash" / f"{name}.jpg" for name in ("pavilion", "boats"))


def layer(art, name):
    return next(layer.pixels for layer in art.layers if layer.name == name)


def ink(art):
    return layer(art, "ink")[..., 3] / np.float32(255)


def correlation(a, b, side=48):
    return np.corrcoef(*(resize(np.float32(x), (side, side)).ravel() for x in (a, b)))[0, 1]


def test_a_dark_and_cloudy_sky_is_bare_paper(inkwash):
    density = ink(inkwash(BOATS))
    assert (density[:100] == 0).mean() > 0.97
    assert density[380:500, :500].mean() > 0.15


def test_tones_run_from_black_to_the_palest_wash(inkwash):
    density = ink(inkwash(PAVILION))
    shares = np.histogram(density, [0, 0.03, 0.2, 0.45, 0.7, 0.85, 1])[0] / density.size
    assert shares[0] > 0.3 and shares.min() > 0.001 and shares[-1] < 0.05


def test_a_dark_thicket_is_no_solid_slab(inkwash):
    leaves = cv2.GaussianBlur(np.random.default_rng(0).normal(45, 70, (240, 640, 1)), (0, 0), 2)
    photo = np.array(Image.open(PAVILION))
    photo[-240:] = (leaves[..., None] * (0.7, 1, 0.6)).clip(0, 255)
    tones = cv2.GaussianBlur(ink(inkwash(photo)), (0, 0), 10)[-220:]
    assert np.percentile(tones, 95) - np.percentile(tones, 5) > 0.2 and tones.mean() < 0.6


def test_void_sets_how_much_is_left_bare(inkwash):
    little, usual, much = ((ink(inkwash(PAVILION, void=void)) < 0.03).mean() for void in (0, 0.5, 1))
    assert little + 0.02 < usual < much - 0.05 < 0.92


def test_the_wet_manner_is_broader_than_the_dry(inkwash):
    def breadth(density):
        return (cv2.GaussianBlur(density, (0, 0), 4) ** 2).mean() / (density**2).mean()

    dry, usual, wet = (breadth(ink(inkwash(PAVILION, preset=name))) for name in ("dry", "landscape", "wet"))
    assert dry < usual < wet


def test_a_reference_sets_the_manner_and_wins_over_the_preset(inkwash):
    dry, wet = (inkwash(BOATS, preset=name).image for name in ("dry", "wet"))
    after_dry, after_wet = (ink(inkwash(PAVILION, reference=reference)) for reference in (dry, wet))
    assert np.abs(after_dry - after_wet).mean() > 0.01
    assert np.array_equal(ink(inkwash(PAVILION, reference=dry, preset="wet")), after_dry)


def test_a_face_stays_recognisable(inkwash):
    photo = Image.open(EXAMPLES / "papercut" / "admiral.jpg")
    width, height = photo.size
    face = np.s_[int(0.25 * height) : int(0.52 * height), int(0.37 * width) : int(0.66 * width)]
    assert correlation(1 - ink(inkwash(photo))[face], np.asarray(photo.convert("L"))[face]) > 0.6


@pytest.mark.parametrize("tint", ["qianjiang", "qinglu"])
def test_a_tint_colours_the_land_and_never_the_void(inkwash, tint):
    art = inkwash(PAVILION, tint=tint)
    colour = np.ptp(layer(art, "tint")[..., :3], axis=2)
    void = cv2.dilate(ink(art), np.ones((25, 25))) == 0
    assert void.mean() > 0.2 and colour[void].max() == 0 and colour[ink(art) > 0.3].mean() > 15


@pytest.mark.parametrize("carving", ["zhuwen", "baiwen"])
def test_the_seal_is_red_and_stands_in_the_void(inkwash, carving):
    art = inkwash(BOATS, seal="丹青", carving=carving)
    stamp = layer(art, "seal")[..., 3] > 150
    assert 100 < stamp.sum() < 0.003 * stamp.size and ink(art)[stamp].max() < 0.1
    red, green, _ = np.asarray(art.image)[stamp].mean(0)
    assert red > 2 * green


def test_a_character_that_the_font_lacks_is_named(inkwash):
    with pytest.raises(InputError, match=r"seal: .*U\+1F600"):
        inkwash(BOATS, seal="丹😀")


def test_the_psd_has_paper_tint_ink_and_seal(inkwash, tmp_path):
    art = inkwash(PAVILION, tint="qianjiang", seal="丹青", ground="silk")
    document = PSDImage.open(art.save(tmp_path / "painting.psd"))
    assert [layer.name for layer in document] == ["paper", "tint", "ink", "seal"]
    stacked = np.asarray(document.composite(force=True).convert("RGB"), int)
    assert np.abs(stacked - art.image).max() <= 3


def test_a_print_has_the_previews_composition_and_crisper_edges(inkwash):
    large = Image.open(BOATS).resize((3200, 2000), Image.Resampling.BICUBIC)
    preview, printed = ink(inkwash(BOATS)), ink(inkwash(large))
    assert correlation(preview, printed, 96) > 0.97
    blown_up = cv2.resize(preview, (3200, 2000), interpolation=cv2.INTER_CUBIC)
    assert np.abs(cv2.Laplacian(printed, -1)).mean() > 1.5 * np.abs(cv2.Laplacian(blown_up, -1)).mean()


def test_what_is_cut_away_stays_bare(inkwash):
    cut_out = np.array(Image.open(PAVILION).convert("RGBA"))
    cut_out[:, 330:, 3] = 0
    density = ink(inkwash(cut_out))
    assert density[:, 360:].max() == 0 and density[:, :300].mean() > 0.1


def test_the_seed_picks_the_strokes(inkwash):
    first, other = (ink(inkwash(PAVILION, seed=seed)) for seed in (0, 1))
    assert np.array_equal(first, ink(danqing.load("inkwash")(PAVILION)))
    assert not np.array_equal(first, other) and correlation(first, other) > 0.97


@torch.inference_mode()
def test_the_model_paints_on_its_own(inkwash):
    photo = to_tensor(np.array(Image.open(PAVILION)))[None]
    model = AutoModel.from_pretrained(danqing.weights("inkwash"))
    image = model(photo).image
    assert image.shape == photo.shape and correlation(1 - image[0, 0], ink(inkwash(PAVILION))) > 0.9
    assert model(photo.repeat(2, 1, 1, 1), image.repeat(2, 1, 1, 1)).image.shape == (2, *photo.shape[1:])


@pytest.mark.parametrize("seed", range(8))
def test_any_size_and_any_blank_comes_back_whole(inkwash, seed):
    rng = np.random.default_rng(seed)
    size = [(1, 1), (3, 2000), (1500, 9)][seed] if seed < 3 else tuple(rng.integers(8, 900, 2).tolist())
    photo = Image.new("L", size, 255 * (seed == 7)) if seed > 5 else Image.open(BOATS).resize(size)
    with np.errstate(invalid="raise"):
        art = inkwash(photo, tint="qinglu", seal="山", reference=photo if seed % 2 else None)
    assert art.image.size == size
    assert seed < 6 or ink(art).mean() < 0.02
