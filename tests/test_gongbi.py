"""What a painter expects of the result, with the shipped weights."""

import cv2
import numpy as np
import pytest
from conftest import draw
from PIL import Image

from danqing import InputError
from danqing.gongbi.presets import PRESETS
from danqing.modeling.gongbi_palette import Part


def pixels(art):
    return np.asarray(art.image).astype(int)


def layer(art, name):
    return next(layer.pixels for layer in art.layers if layer.name == name)


def open_paper(scene, part):
    return (scene.parts == part) & (cv2.erode(scene.lines.min(2), np.ones((3, 3))) > 240)


def deep_inside(scene, part):
    room = cv2.distanceTransform(open_paper(scene, part).view(np.uint8), cv2.DIST_L2, 5)
    y, x = np.unravel_index(room.argmax(), room.shape)
    return int(x), int(y)


@pytest.mark.parametrize("subject", ["peony", "lotus", "chrysanthemum", "magnolia"])
def test_parts_are_found_and_the_ground_stays_clean(painter, subject):
    scene = draw(subject)
    art = painter(scene.lines, preset="cinnabar")
    flats = layer(art, "flats").astype(int)
    painted, red = flats[..., 3] > 0, flats[..., 0] > flats[..., 1] + 50
    assert (painted & red)[open_paper(scene, Part.FLOWER)].mean() > 0.93
    assert (painted & ~red)[open_paper(scene, Part.LEAF)].mean() > 0.8
    assert painted[open_paper(scene, Part.GROUND)].mean() < 0.004


@pytest.mark.parametrize("part", [Part.FLOWER, Part.LEAF])
def test_washes_are_graded_as_the_drawing_calls_for(painter, peony, part):
    where = open_paper(peony, part)
    depth = 255 - layer(painter(peony.lines), "washes")[..., 1][where].astype(float)
    assert np.corrcoef(depth, peony.wash[where])[0, 1] > 0.6
    assert depth.std() > 12


@pytest.mark.parametrize(
    ("ground", "flower", "leaf"),
    [((235, 225, 200), (70, 100, 190), (90, 130, 70)), ((70, 52, 36), (245, 243, 235), (60, 110, 95))],
)
def test_each_part_takes_its_colour_from_an_unlike_reference(painter, peony, ground, flower, leaf):
    lotus = draw("lotus")
    colours = np.array([ground, flower, leaf, *[(210, 190, 80)] * 4])
    shading = np.where(lotus.parts > 0, 1.06 - 0.2 * lotus.wash, 1)[..., None] * (0.5 + lotus.lines / 510)
    result = pixels(
        painter(peony.lines, reference=(colours[lotus.parts] * shading).clip(0, 255).astype(np.uint8))
    )
    for part in (Part.GROUND, Part.FLOWER, Part.LEAF):
        assert np.abs(np.median(result[open_paper(peony, part)], 0) - colours[part]).max() < 32


def test_lines_and_seals_lie_untouched_on_top(painter):
    scene = draw("magnolia", seed=3, inscribed=True)
    art = painter(scene.lines, preset="song")
    assert (layer(art, "lines")[..., 3] == 255 - scene.lines.min(2)).all()
    assert (pixels(art)[scene.lines.max(2) == 0] == 0).all()
    seal = scene.lines[..., 0].astype(int) - scene.lines[..., 1] > 130
    assert seal.any() and (pixels(art)[seal] @ [1, -1, 0]).min() > 100
    writing = (scene.lines.min(2) < 100) & (cv2.dilate(scene.parts, np.ones((15, 15))) == 0)
    assert (
        layer(art, "flats")[..., 3][cv2.dilate(writing.view(np.uint8), np.ones((7, 7))) > 0].mean()
        < 255 * 0.03
    )


def test_stamens_are_dotted_at_the_heart_only(painter):
    scene = draw("plum", side=900)
    dots = layer(painter(scene.lines), "stamens")[..., 3] > 128
    near_heart = cv2.dilate((scene.parts == Part.HEART).view(np.uint8), np.ones((21, 21))) > 0
    assert dots.sum() > 200 and near_heart[dots].mean() > 0.9
    assert not layer(painter(scene.lines, stamens=False), "stamens").any()


def test_presets_and_grounds_all_differ(painter, peony):
    results = [painter(peony.lines, preset=name) for name in PRESETS]
    results += [painter(peony.lines, ground=ground) for ground in ("paper", "plain")] + [
        painter(peony.lines, seed=1)
    ]
    assert len(PRESETS) >= 8
    assert len({art.image.tobytes() for art in results}) == len(results)


@pytest.mark.parametrize(("value", "strongest"), [("#2050D0", 2), ("leaf", 1)])
def test_a_hint_changes_its_own_petal_and_nothing_else(painter, peony, value, strongest):
    x, y = deep_inside(peony, Part.FLOWER)
    before, after = pixels(painter(peony.lines)), pixels(painter(peony.lines, hints=[(x, y, value)]))
    assert after[y, x].argmax() == strongest
    cells = cv2.connectedComponents((peony.lines.min(2) > 205).view(np.uint8), connectivity=4)[1]
    petal = cv2.dilate((cells == cells[y, x]).view(np.uint8), np.ones((9, 9))) > 0
    assert (before == after)[~petal & (cells > 0)].all()


def test_a_region_can_be_bare_or_transparent(painter, peony):
    x, y = deep_inside(peony, Part.LEAF)
    assert (
        np.abs(np.ptp(pixels(painter(peony.lines, hints=[(x, y, "ground")]))[[y, 1], [x, 1]], axis=0)).max()
        < 20
    )
    alpha = pixels(painter(peony.lines, hints=[(1, 1, "transparent")]))[..., 3]
    assert alpha[1, 1] == 0 and alpha[y, x] == 255


def test_gap_holds_a_hint_inside_a_broken_outline(painter):
    lines = cv2.circle(np.full((300, 300), 255, np.uint8), (150, 150), 90, 0, 2)
    lines[:80, 146:154] = 255
    blue = pixels(painter(lines, gap=9, hints=[(150, 150, "#0000ff")])) @ [-1, 0, 1] > 40
    assert blue[150, 150] and not blue[:50].any()


def test_no_strength_is_the_input(painter, peony):
    assert (pixels(painter(peony.lines, strength=0)) == peony.lines).all()


@pytest.mark.parametrize("size", [(2480, 3508), (1001, 667), (17, 3000), (3000, 2), (1, 1)])
def test_the_size_comes_back(painter, peony, size):
    drawing = Image.fromarray(peony.lines).resize(size)
    assert painter(drawing, reference=drawing).image.size == size


@pytest.mark.parametrize("colour", ["white", "black", "red"])
def test_one_colour_pictures_and_references(painter, peony, colour):
    plain = Image.new("RGB", (90, 70), colour)
    assert np.ptp(pixels(painter(plain)), axis=(0, 1)).max() < 40
    result = pixels(painter(peony.lines, reference=plain))
    assert np.abs(result[1, 1] - plain.getpixel((0, 0))).max() < 16
    assert result[open_paper(peony, Part.FLOWER)].std() > 10


def test_lines_in_the_alpha_channel_paint_like_lines_on_white(painter, peony):
    layered = np.dstack([np.zeros_like(peony.lines), 255 - peony.lines[..., 0]])
    assert (pixels(painter(layered)) == pixels(painter(peony.lines))).all()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"preset": "neon"}, "preset.*rouge"),
        ({"strength": 2}, "strength"),
        ({"gap": float("nan")}, "gap"),
        ({"colour": "red"}, "colour: no such setting"),
        ({"hints": [(1, 1, "red")]}, "'red' is not #rrggbb"),
        ({"hints": [(9999, 1, "leaf")]}, "outside the 640 x 640"),
        ({"hints": [(1, 1, "leaf")] * 1001}, "1000"),
        ({"reference": "nowhere.jpg"}, "reference: nowhere.jpg"),
    ],
)
def test_wrong_options_are_refused_by_name(painter, peony, options, named):
    with pytest.raises(InputError, match=named):
        painter(peony.lines, **options)
