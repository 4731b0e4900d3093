"""The style painter with its shipped weights, and the presets that users tune."""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from conftest import EXAMPLES
from PIL import Image
from safetensors.numpy import save_file
from transformers import AutoModel

import danqing
from danqing import InputError, StyleModel
from danqing.cli import main
from danqing.masks import blurred
from danqing.resizing import resize
from danqing.style.preset_files import load_preset, save_preset
from danqing.style.presets import PRESETS
from danqing.tensors import to_tensor

PAVILION, COFFEE = (EXAMPLES / "style" / f"{name}.jpg" for name in ("pavilion", "coffee"))
PHOTO = np.array(Image.open(PAVILION))


def pixels(art):
    return np.asarray(art.image, np.float32)


def ycc(rgb):
    return cv2.cvtColor(np.uint8(rgb), cv2.COLOR_RGB2YCrCb).astype(np.float32)


def likeness(a, b, side=64):
    return np.corrcoef(*(resize(ycc(x)[..., 0], (side, side)).ravel() for x in (a, b)))[0, 1]


def fine(rgb, sigma=2):
    light = ycc(rgb)[..., 0]
    return light - blurred(light, sigma)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The shipped model with a random loss network, so that tuning downloads nothing."""
    model = StyleModel.from_pretrained(danqing.weights("style"), vgg="random")
    model.save_pretrained(folder := tmp_path_factory.mktemp("style"))
    return folder


@pytest.fixture(scope="module")
def sky(style):
    return pixels(style(Image.new("RGB", (512, 384), (90, 150, 230)), preset="starry-night"))


def test_every_preset_is_titled_unlike_the_rest_and_keeps_the_layout(style):
    assert list(style.model.config.presets) == list(PRESETS) and len(PRESETS) >= 12
    results = [pixels(style(PHOTO, preset=name)) for name in PRESETS]
    assert min(np.abs(a - b).mean() for a, b in combinations(results, 2)) > 12
    assert min(likeness(result, PHOTO) for result in results) > 0.85


def test_a_flat_sky_gets_swirls(sky):
    down, across = np.gradient(blurred(fine(sky, 4), 1))
    slant = blurred(across**2 - down**2, 7) + 2j * blurred(across * down, 7)
    assert fine(sky, 4).std() > 10
    # Strokes lie side by side in each place, and run every way over the whole.
    assert np.abs(slant).mean() > 0.4 * blurred(across**2 + down**2, 7).mean()
    assert np.histogram(np.angle(slant), 4, (-np.pi, np.pi))[0].min() > 0.08 * slant.size


def test_a_flat_area_has_no_grid(style):
    marks = fine(pixels(style(Image.new("RGB", (448, 448), "grey"), preset="renoir")), 4)
    phases = marks.reshape(56, 8, 56, 8).mean((0, 2))
    assert phases.std() < 0.15 * marks.std()


@pytest.mark.parametrize("preset", ["starry-night", "signac", "engraving"])
def test_the_border_is_painted_like_the_rest(style, preset):
    light = blurred(ycc(pixels(style(Image.new("RGB", (448, 448), "grey"), preset=preset)))[..., 0], 1.5)
    for rim in (light[:6], light[-6:], light[:, :6], light[:, -6:]):
        assert abs(rim.mean() - light.mean()) < light.std() and rim.std() < 1.6 * light.std()


@pytest.mark.parametrize("preset", ["starry-night", "signac", "fuchun"])
def test_lettering_stays_readable(style, preset):
    sign = cv2.putText(np.full((300, 600, 3), 220, np.uint8), "Hangzhou 1350", (150, 160), 0, 1, (30,) * 3, 2)
    painted, written = (ycc(rgb)[125:175, 140:400, 0] for rgb in (pixels(style(sign, preset=preset)), sign))
    letters, between = painted[written < 60], painted[written > 200]
    assert (letters < np.percentile(between, 10)).mean() > 0.85


def test_a_reference_gives_its_colours_and_wins_over_the_preset(style):
    result = pixels(style(PHOTO, reference=COFFEE, preset="fuchun"))
    assert np.abs(result.mean((0, 1)) - np.mean(Image.open(COFFEE), (0, 1))).max() < 20
    assert np.array_equal(result, pixels(style(PHOTO, reference=COFFEE)))


def test_a_reference_gives_its_strokes(style):
    wobble = blurred(np.random.default_rng(0).normal(0, 60, (448, 448)).astype(np.float32), 12)
    upright = np.uint8(128 + 60 * np.sin(np.arange(448) + wobble))
    for reference, axis in ((upright, 1), (upright.T, 0)):
        light = ycc(pixels(style(PHOTO, reference=reference)))[..., 0]
        assert np.diff(light, axis=axis).std() > 1.5 * np.diff(light, axis=1 - axis).std()


def test_detail_keeps_more_of_the_photo(style):
    bold, close = (likeness(pixels(style(PHOTO, detail=detail)), PHOTO, 200) for detail in (0, 1))
    assert close > bold + 0.02


def test_stroke_size_and_seed_change_the_strokes(style):
    def width(size):
        made = pixels(style(Image.new("RGB", (900, 900), "grey"), stroke_size=size))
        return fine(blurred(made, 3), 12).std() / fine(made, 12).std()

    assert width(2) > 1.2 * width(1) > 1.44 * width(0.5)
    assert np.abs(pixels(style(PHOTO, seed=1)) - pixels(style(PHOTO))).mean() > 5


def test_strength_runs_from_the_photo_to_the_painting(style):
    none, half, full = (pixels(style(PHOTO, strength=strength)) for strength in (0, 0.5, 1))
    assert np.array_equal(none, PHOTO) and np.abs(half - (none + full) / 2).max() <= 1


def test_the_photos_colours_or_brightness_can_be_kept(style):
    def apart(**options):
        error = np.abs(blurred(ycc(pixels(style(PHOTO, **options))) - ycc(PHOTO), 16)).mean((0, 1))
        return error[0], error[1:].mean()

    light, colour = apart()
    assert apart(keep_colours=True)[1] < colour / 4 and apart(keep_brightness=True)[0] < light / 4


def test_two_styles_blend(style):
    first, half, second = (pixels(style(PHOTO, second_preset="watercolour", blend=x)) for x in (0, 0.5, 1))
    assert np.array_equal(first, pixels(style(PHOTO)))
    assert np.abs(second - pixels(style(PHOTO, preset="watercolour"))).mean() < 1
    assert first.mean() + 10 < half.mean() < second.mean() - 10


@pytest.mark.parametrize("on_a_clear_layer", [False, True])
def test_a_mask_protects_its_part(style, on_a_clear_layer):
    mask = np.zeros(PHOTO.shape[:2], np.uint8)
    mask[:, :200] = 255
    result = pixels(style(PHOTO, mask=np.dstack([0 * PHOTO, mask]) if on_a_clear_layer else mask))
    assert np.array_equal(result[:, :200], PHOTO[:, :200])
    assert np.array_equal(result[:, 200:], pixels(style(PHOTO))[:, 200:])
    with pytest.raises(InputError, match="proportions"):
        style(PHOTO, mask=mask.T)


def test_alpha_is_kept(style):
    alpha = np.broadcast_to(np.linspace(0, 255, PHOTO.shape[1]).astype(np.uint8), PHOTO.shape[:2])
    cut_out = np.dstack([PHOTO, alpha])
    assert np.array_equal(pixels(style(cut_out))[..., 3], alpha)
    assert np.abs(pixels(style(cut_out, strength=0)) - cut_out)[alpha > 100].max() <= 2


def test_a_large_result_is_the_same_painting_with_finer_strokes(style):
    large = cv2.resize(PHOTO, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    preview, printed = pixels(style(PHOTO)), pixels(style(large))
    assert likeness(preview, printed, 200) > 0.97
    blown_up = cv2.resize(preview, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    assert np.abs(cv2.Laplacian(printed, -1)).mean() > 1.5 * np.abs(cv2.Laplacian(blown_up, -1)).mean()


@torch.inference_mode()
def test_the_model_paints_on_its_own(style, folder):
    photo, model = to_tensor(PHOTO)[None], AutoModel.from_pretrained(folder)
    image = model(photo).image
    assert image.shape == photo.shape
    assert likeness(255 * image[0].permute(1, 2, 0), pixels(style(PHOTO))) > 0.9
    assert model(photo.repeat(2, 1, 1, 1), image).image.shape == (2, *photo.shape[1:])


@pytest.mark.parametrize("seed", range(8))
def test_any_size_and_any_blank_comes_back_whole(style, seed):
    rng = np.random.default_rng(seed)
    size = [(1, 1), (3, 2000), (1500, 9)][seed] if seed < 3 else tuple(rng.integers(8, 1200, 2).tolist())
    photo = Image.new("L", size, 255 * (seed == 7)) if seed > 5 else Image.open(COFFEE).resize(size)
    result = style(photo, reference=photo if seed % 2 else None).image
    assert result.size == size
    assert np.mean(result) > (200 if seed == 7 else 20)


@pytest.fixture(scope="module")
def tuned(folder):
    file = folder / "我的 风格.safetensors"
    assert main(["tune", str(COFFEE), "-o", str(file), "--minutes", "0.02", "--model", str(folder)]) == 0
    return file


def test_a_tuned_preset_is_accepted_by_path(style, tuned):
    art, instant = style(PHOTO, preset=tuned), pixels(style(PHOTO, reference=COFFEE))
    assert not art.notes and 0 < np.abs(pixels(art) - instant).mean() < 40


def test_tuning_overwrites_nothing(tuned, capsys):
    before = tuned.read_bytes()
    assert main(["tune", str(COFFEE), "-o", str(tuned)]) == 1
    assert "exists already" in capsys.readouterr().err and tuned.read_bytes() == before


def test_a_preset_for_other_networks_still_paints_and_says_so(style, tuned, tmp_path):
    save_preset(file := tmp_path / "old.safetensors", replace(load_preset(str(tuned)), networks="other"))
    art = style(PHOTO, preset=file)
    assert "Tune it again" in art.report
    assert np.abs(pixels(art) - pixels(style(PHOTO, reference=COFFEE))).mean() < 1


def test_a_version_1_preset_opens(style, tmp_path):
    about = {"kind": "danqing-style-preset", "format_version": "1", "networks": "0" * 16}
    save_file(
        {"code": np.zeros(4, np.float32), "painting": PHOTO}, file := tmp_path / "v1.safetensors", about
    )
    assert np.array_equal(style(COFFEE, preset=file).image, style(COFFEE, reference=PHOTO).image)


@pytest.mark.parametrize("damage", ["absent", "cut short", "a model", "a name"])
def test_a_bad_preset_is_named(style, folder, tuned, tmp_path, damage):
    preset = {"a model": folder / "model.safetensors", "a name": "monet"}.get(
        damage, tmp_path / "bad.safetensors"
    )
    if damage == "cut short":
        preset.write_bytes(tuned.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"(bad|model)\.safetensors: not a preset|'monet' is not"):
        style(PHOTO, preset=preset)


def test_a_version_1_model_folder_opens_whole(tmp_path):
    shapes = json.loads((Path(__file__).parent / "style-v1.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(shapes["config"]))
    rng = np.random.default_rng(0)
    stored = {
        name: rng.normal(0, 0.05, shape).astype(np.float32) for name, shape in shapes["weights"].items()
    }
    save_file(stored, tmp_path / "model.safetensors", {"format": "pt"})
    painter = danqing.load(tmp_path)
    assert all(np.array_equal(painter.model.state_dict()[name], stored[name]) for name in stored)
    assert likeness(pixels(painter(cv2.resize(PHOTO, (1280, 854)), reference=COFFEE)), PHOTO) > 0.9
