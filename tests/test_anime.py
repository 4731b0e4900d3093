"""The shipped weights, on characters that training never saw: its seeds are sequences, not single numbers."""

import json

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw, ImageFont
from psd_tools import PSDImage
from safetensors.torch import load_file, save_file
from test_papercut import example
from transformers import AutoModel

import danqing
from danqing import AnimeModel
from danqing.anime.presets import PRESETS
from danqing.cli import main
from danqing.masks import shrunk
from danqing.modeling.anime_probe import advised
from danqing.modeling.configuration_anime import Role
from danqing.tensors import to_tensor
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page

PLAIN = 2  # the seed of a character that is easy to read


def character(seed):
    """Who it is, a page to colour, and a finished page in another pose."""
    rng = np.random.default_rng(seed)
    who = random_character(rng)
    other, page = (draw_page(rng, who, 640) for _ in range(2))
    return who, page, (other.colour * (other.lines[..., None] / 255)).astype(np.uint8)


def colour_of(art, page, role):
    return np.median(np.asarray(art.image)[(page.roles == role) & (page.lines == 255)], 0)[:3] / 255


def flat_of(art, where):
    """The commonest flat colour there, as bytes."""
    colours, counts = np.unique(layers_of(art)["flats"][where], axis=0, return_counts=True)
    return tuple(colours[counts.argmax(), :3].tolist())


def layers_of(art):
    return {layer.name: layer.pixels for layer in art.layers}


@pytest.mark.parametrize("seed", [2, 6, 8, 10])
def test_a_reference_in_another_pose_gives_each_part_its_colour(anime, seed):
    who, page, reference = character(seed)
    art = anime(page.lines, reference=reference)
    for role in (Role.SKIN, Role.HAIR, Role.TOP):
        assert np.abs(colour_of(art, page, role) - who.colours[role]).max() < 0.2, role


def test_a_preset_colours_each_part_and_leaves_the_ground_blank(anime):
    _, page, _ = character(PLAIN)
    art = anime(page.lines, preset="ember", finish="flat")
    for role in (Role.SKIN, Role.HAIR, Role.IRIS, Role.TOP):
        assert colour_of(art, page, role) == pytest.approx(PRESETS["ember"].palette()[role], abs=0.01), role
    ground = shrunk(page.roles == Role.GROUND, 4)
    assert (np.asarray(anime(page.lines).image)[ground] == 255).mean() > 0.99
    assert (
        anime(page.lines, seed=1).image == anime(page.lines, seed=1).image != anime(page.lines, seed=2).image
    )


def test_with_an_unrelated_reference_skin_stays_skin(anime):
    _, page, _ = character(PLAIN)
    art = anime(page.lines, reference=np.asarray(example("cat"))[..., ::-1])  # a blue cat
    red, green, blue = colour_of(art, page, Role.SKIN)
    assert red > green > blue
    assert colour_of(art, page, Role.TOP).argmax() == 2
    assert "only its palette" in art.report


@pytest.mark.parametrize("finish", ["soft", "cel", "flat"])
def test_a_hint_changes_its_own_region_and_nothing_else(anime, finish):
    sketch = Image.fromarray(character(PLAIN)[1].lines)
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
    _, page, _ = character(PLAIN)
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
    art = anime(character(PLAIN)[1].lines[::2, ::2], split_flats=split)
    document = PSDImage.open(art.save(tmp_path / "a.psd"))
    first, *flats, shading, last = (layer.name for layer in document)
    assert (first, shading, last) == ("background", "shading", "lines")
    assert (
        len(flats) > 3 and all(name.startswith("flat #") for name in flats) if split else flats == ["flats"]
    )
    assert np.abs(np.asarray(document.composite(force=True).convert("RGB"), int) - art.image).max() <= 2


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (1700, 1300)])
def test_any_size_comes_back_as_it_came(anime, size):
    _, page, reference = character(PLAIN)
    for options in ({}, {"reference": reference, "finish": "cel", "tint_lines": True}):
        assert anime(Image.fromarray(page.lines).resize(size), **options).image.size == size


@torch.inference_mode()
def test_the_model_colours_on_its_own_and_survives_saving(tmp_path):
    who, page, reference = character(PLAIN)
    model = AnimeModel.from_pretrained(danqing.weights("anime"))
    pixels = to_tensor(np.dstack([page.lines] * 3))[None], to_tensor(reference)[None]
    output = model(*pixels)
    hair = output.colours[0][:, page.roles == Role.HAIR].median(1).values
    assert hair.numpy() == pytest.approx(who.colours[Role.HAIR], abs=0.2)
    model.save_pretrained(tmp_path)
    assert torch.allclose(AutoModel.from_pretrained(tmp_path)(*pixels).image, output.image, atol=1e-5)


@torch.inference_mode()
def test_the_model_needs_no_reference(anime):
    _, page, _ = character(PLAIN)
    colours = anime.model(to_tensor(np.dstack([page.lines] * 3)).expand(2, -1, -1, -1)).colours
    for role in (Role.GROUND, Role.SKIN, Role.HAIR):
        painted = colours[1][:, page.roles == role].median(1).values
        assert painted.numpy() == pytest.approx(PRESETS["chestnut"].palette()[role], abs=0.15), role


@pytest.mark.parametrize("seed", [3, 6, 10])
def test_hair_and_skin_are_the_very_same_colour_on_every_page(anime, seed):
    who, _, reference = character(seed)
    pages = [draw_page(np.random.default_rng(number), who, 640) for number in range(3)]
    settled = anime.settle([page.lines for page in pages], reference=reference)
    arts = [anime(page.lines, reference=reference, **settled) for page in pages]
    for role in (Role.HAIR, Role.SKIN):
        (colour,) = {flat_of(art, page.roles == role) for art, page in zip(arts, pages, strict=True)}
        assert np.divide(colour, 255) == pytest.approx(who.colours[role], abs=0.1), role


@pytest.mark.parametrize(("seed", "number"), [(1001, 2), (1005, 4), (1006, 3), (1006, 5)])
def test_a_face_that_an_open_outline_joins_to_the_hair_stays_skin(anime, seed, number):
    rng = np.random.default_rng(seed)
    who = random_character(rng)
    sheet, *_, page = (draw_page(rng, who, 640) for _ in range(number + 2))
    reference = (sheet.colour * (sheet.lines[..., None] / 255)).astype(np.uint8)
    matched, preset = anime(page.lines, reference=reference, reference_use="match"), anime(page.lines)
    skin, hair = page.roles == Role.SKIN, page.roles == Role.HAIR
    assert np.divide(flat_of(matched, skin), 255) == pytest.approx(who.colours[Role.SKIN], abs=0.1)
    assert flat_of(preset, skin) != flat_of(preset, hair)
    assert (layers_of(matched)["flats"][shrunk(hair, 8), 3] > 0).mean() > 0.9


def test_the_eyes_take_the_hue_of_the_references_eyes_and_not_its_skin_or_hair(anime):
    right = []
    for who, page, reference in map(character, range(10)):
        iris = (page.roles == Role.IRIS) & (page.lines == 255)
        if iris.sum() > 200:
            flat = flat_of(anime(page.lines, reference=reference, reference_use="match"), iris)
            right.append(np.ptp(flat) > 0 and np.corrcoef(flat, who.colours[Role.IRIS])[0, 1] > 0.93)
    assert len(right) >= 5 and np.mean(right) > 0.8


def test_either_use_of_the_reference_can_be_forced(anime):
    who, page, reference = character(PLAIN)
    cat, ground = example("cat"), shrunk(page.roles == Role.GROUND, 4)
    matched = anime(page.lines, reference=cat, reference_use="match")
    borrowed = anime(page.lines, reference=reference, reference_use="palette")
    assert matched.report == borrowed.report == ""
    assert (np.asarray(matched.image)[ground] == 255).mean() < 0.5
    assert (np.asarray(borrowed.image)[ground] == 255).mean() > 0.95
    hair = np.divide(flat_of(borrowed, page.roles == Role.HAIR), 255)
    assert hair == pytest.approx(who.colours[Role.HAIR], abs=0.1)


def test_the_command_line_decides_once_for_a_folder(anime, peony, tmp_path, capsys):
    _, page, reference = character(PLAIN)
    (folder := tmp_path / "pages").mkdir()
    for name, lines in {"a": page.lines, "b": page.lines[:, ::-1], "odd": peony.lines}.items():
        Image.fromarray(lines).save(folder / f"{name}.png")
    (folder / "broken.png").write_bytes(b"x")
    Image.fromarray(reference).save(sheet := tmp_path / "sheet.png")
    assert "only its palette" in anime(peony.lines, reference=sheet).report
    for flags, use in (([], "match"), (["--reference-use", "palette"], "palette")):
        assert main(["anime", str(folder), "--reference", str(sheet), *flags, "-o", str(tmp_path / use)]) == 1
        assert capsys.readouterr().out == (
            "" if flags else "Chosen for all 4 pictures: --reference-use match\n"
        )
        expected = anime(peony.lines, reference=sheet, reference_use=use).image
        assert Image.open(tmp_path / use / "odd.png").tobytes() == expected.tobytes()


@pytest.mark.parametrize("reference", [np.full((9, 9, 3), value, np.uint8) for value in (0, 255)])
@pytest.mark.parametrize("use", ["match", "palette"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_blank_reference_gives_a_picture(anime, reference, use):
    for lines in (character(PLAIN)[1].lines, np.full((1, 1), 255, np.uint8), np.zeros((50, 60), np.uint8)):
        assert anime(lines, reference=reference, reference_use=use).image.size == lines.shape[::-1]


def test_a_dim_reference_lends_colours_that_stand_apart(anime):
    _, page, _ = character(PLAIN)
    art = anime(page.lines, reference=np.asarray(example("cat")) // 3)
    skin, hair, top = (np.array(flat_of(art, page.roles == r)) for r in (Role.SKIN, Role.HAIR, Role.TOP))
    assert top.max() > 120 and min(np.abs(skin - hair).max(), np.abs(skin - top).max()) > 40


def test_lettering_and_screentone_stay_as_drawn(anime):
    _, page, _ = character(PLAIN)
    dots = (np.indices(page.lines.shape) % 6 < 2).all(0) & (page.roles == Role.TOP)
    sketch = Image.new("L", (900, 640), 255)
    sketch.paste(Image.fromarray(page.lines * ~dots))
    draw = ImageDraw.Draw(sketch)
    draw.ellipse((660, 30, 880, 190), outline=0, width=3)
    draw.text((705, 75), "Good day,\nDoctor Bob", fill=0, font=ImageFont.load_default(24))
    art = anime(sketch)
    assert np.abs(np.asarray(art.image.convert("L"), int) - sketch)[:200, 655:].max() <= 1
    assert np.asarray(art.image)[:, :640][dots].max() == 0


@pytest.mark.parametrize("lead", [(90, 90, 90), (235, 130, 130), (130, 180, 235)])
def test_pencil_leaves_no_pale_rim_on_dark_hair(anime, lead):
    _, page, _ = character(PLAIN)
    pencil = 255 - (1 - page.lines[..., None] / 255) * np.subtract(255, lead)
    art = anime(pencil.astype(np.uint8), preset="school", finish="flat")
    hair = np.divide(flat_of(art, page.roles == Role.HAIR), 255)
    assert hair == pytest.approx(PRESETS["school"].palette()[Role.HAIR], abs=0.01)
    lightest = layers_of(art)["flats"][..., :3].sum(2)
    assert (np.asarray(art.image).sum(2) <= lightest + 3)[layers_of(art)["flats"][..., 3] > 0].all()


def test_a_version_1_model_folder_opens_whole(tmp_path):
    shipped = danqing.weights("anime")
    config = json.loads((shipped / "config.json").read_text()) | {"format_version": 1}
    del config["use_probe"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    stored = {k: v for k, v in load_file(shipped / "model.safetensors").items() if not k.startswith("probe.")}
    save_file(stored, tmp_path / "model.safetensors", {"format": "pt"})
    painter, (_, page, _) = danqing.load(tmp_path), character(PLAIN)
    assert painter.model.state_dict().keys() == stored.keys()
    hair = colour_of(painter(page.lines, finish="flat"), page, Role.HAIR)
    assert hair == pytest.approx(PRESETS["chestnut"].palette()[Role.HAIR], abs=0.01)


def test_the_probe_turns_a_sleeve_to_skin_but_moves_no_eye_and_makes_no_hole():
    def after(ours, its):
        roles, opinion = (4.0 * torch.eye(len(Role))[role].view(1, -1, 1, 1) for role in (ours, its))
        return advised(roles, opinion).argmax(1).item()

    assert after(Role.TOP, Role.SKIN) == Role.SKIN
    assert after(Role.WHITE, Role.IRIS) == after(Role.WHITE, Role.SKIN) == Role.WHITE
    assert after(Role.HAIR, Role.GROUND) == Role.HAIR
