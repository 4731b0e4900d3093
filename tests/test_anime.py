"""The shipped weights, on characters that training never saw: its seeds are sequences, not single numbers."""

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from psd_tools import PSDImage
from test_papercut import example
from transformers import AutoModel

import danqing
from danqing import AnimeModel
from danqing.anime.presets import PRESETS
from danqing.masks import shrunk
from danqing.modeling.configuration_anime import Role
from danqing.tensors import to_tensor
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page


def character(seed):
    """Who it is, a page to colour, and a finished page in another pose."""
    rng = np.random.default_rng(seed)
    who = random_character(rng)
    other, page = (draw_page(rng, who, 640) for _ in range(2))
    return who, page, (other.colour * (other.lines[..., None] / 255)).astype(np.uint8)


def colour_of(art, page, role):
    return np.median(np.asarray(art.image)[(page.roles == role) & (page.lines == 255)], 0)[:3] / 255


def layers_of(art):
    return {layer.name: layer.pixels for layer in art.layers}


@pytest.mark.parametrize("seed", [3, 6, 8, 10])
def test_a_reference_in_another_pose_gives_each_part_its_colour(anime, seed):
    who, page, reference = character(seed)
    art = anime(page.lines, reference=reference)
    for role in (Role.SKIN, Role.HAIR, Role.TOP):
        assert np.abs(colour_of(art, page, role) - who.colours[role]).max() < 0.2, role


def test_a_preset_colours_each_part_and_leaves_the_ground_blank(anime):
    _, page, _ = character(8)
    art = anime(page.lines, preset="ember", finish="flat")
    for role in (Role.SKIN, Role.HAIR, Role.IRIS, Role.TOP):
        assert colour_of(art, page, role) == pytest.approx(PRESETS["ember"].palette()[role], abs=0.01), role
    ground = shrunk(page.roles == Role.GROUND, 4)
    assert (np.asarray(anime(page.lines).image)[ground] == 255).mean() > 0.99
    assert (
        anime(page.lines, seed=1).image == anime(page.lines, seed=1).image != anime(page.lines, seed=2).image
    )


def test_with_an_unrelated_reference_skin_stays_skin(anime):
    _, page, _ = character(8)
    art = anime(page.lines, reference=np.asarray(example("cat"))[..., ::-1])  # a blue cat
    red, green, blue = colour_of(art, page, Role.SKIN)
    assert red > green > blue
    assert colour_of(art, page, Role.TOP).argmax() == 2
    assert "only its palette" in art.report


@pytest.mark.parametrize("finish", ["soft", "cel", "flat"])
def test_a_hint_changes_its_own_region_and_nothing_else(anime, finish):
    sketch = Image.fromarray(character(8)[1].lines)
    ImageDraw.Draw(sketch).arc((10, 10, 110, 110), 4, 360, fill=0, width=3)  # open by under 4 px
    inside = np.hypot(*(np.indices((640, 640)) - 60)) < 53
    plain = np.asarray(anime(sketch, gap=6, finish=finish).image.convert("RGBA"))
    for value, expected in (("#2040c0", (32, 64, 192, 255)), ("transparent", (0,))):
        hinted = np.asarray(
            anime(sketch, gap=6, finish=finish, hints=[(60, 60, value)]).image.convert("RGBA")
        )
        assert tuple(hinted[60, 60, -len(expected) :]) == expected
        assert np.array_equal(hinted[~inside], plain[~inside])


def test_the_finishes_differ_only_in_shading(anime):
    _, page, reference = character(6)
    soft, cel, flat = (
        layers_of(anime(page.lines, reference=reference, finish=f)) for f in ("soft", "cel", "flat")
    )
    assert np.array_equal(soft["flats"], cel["flats"]) and np.array_equal(soft["flats"], flat["flats"])
    assert flat["shading"].min() == 255 > max(cel["shading"].min(), soft["shading"].min())
    assert np.isin(cel["shading"][..., 0], (255, cel["shading"][..., 0].min())).mean() > 0.97


def test_flats_meet_under_the_lines_and_blacks_stay_black(anime):
    _, page, _ = character(8)
    lines = page.lines.copy()
    lines[500:560, 280:340] = 0
    art = anime(lines, tint_lines=True)
    flats = layers_of(art)["flats"]
    assert set(np.unique(flats[..., 3])) == {0, 255}
    assert (flats[..., 3][shrunk(page.roles != Role.GROUND, 5)] == 255).mean() > 0.99
    assert np.asarray(art.image)[500:560, 280:340].max() == 0
    assert np.array_equal(layers_of(art)["lines"][..., 3], layers_of(anime(lines))["lines"][..., 3])
    assert layers_of(art)["lines"][..., :3][lines < 100].any()


@pytest.mark.parametrize("split", [False, True])
def test_the_psd_has_named_layers_that_stack_to_the_preview(anime, tmp_path, split):
    art = anime(character(8)[1].lines[::2, ::2], split_flats=split)
    document = PSDImage.open(art.save(tmp_path / "a.psd"))
    first, *flats, shading, last = (layer.name for layer in document)
    assert (first, shading, last) == ("background", "shading", "lines")
    assert (
        len(flats) > 3 and all(name.startswith("flat #") for name in flats) if split else flats == ["flats"]
    )
    assert np.abs(np.asarray(document.composite(force=True).convert("RGB"), int) - art.image).max() <= 2


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (1700, 1300)])
def test_any_size_comes_back_as_it_came(anime, size):
    _, page, reference = character(8)
    for options in ({}, {"reference": reference, "finish": "cel", "tint_lines": True}):
        assert anime(Image.fromarray(page.lines).resize(size), **options).image.size == size


@torch.inference_mode()
def test_the_model_colours_on_its_own_and_survives_saving(tmp_path):
    who, page, reference = character(8)
    model = AnimeModel.from_pretrained(danqing.weights("anime"))
    pixels = to_tensor(np.dstack([page.lines] * 3))[None], to_tensor(reference)[None]
    output = model(*pixels)
    hair = output.colours[0][:, page.roles == Role.HAIR].median(1).values
    assert hair.numpy() == pytest.approx(who.colours[Role.HAIR], abs=0.2)
    model.save_pretrained(tmp_path)
    assert torch.allclose(AutoModel.from_pretrained(tmp_path)(*pixels).image, output.image, atol=1e-5)


@torch.inference_mode()
def test_the_model_needs_no_reference(anime):
    _, page, _ = character(8)
    colours = anime.model(to_tensor(np.dstack([page.lines] * 3)).expand(2, -1, -1, -1)).colours
    for role in (Role.GROUND, Role.SKIN, Role.HAIR):
        painted = colours[1][:, page.roles == role].median(1).values
        assert painted.numpy() == pytest.approx(PRESETS["chestnut"].palette()[role], abs=0.15), role
