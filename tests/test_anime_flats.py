"""Flatting from exact maps, so that no network's faults come into it."""

import cv2
import numpy as np
import pytest

from danqing.anime.eyes import with_eyes_closed_off
from danqing.anime.flats import Maps, flats_from_roles, flats_from_sheet
from danqing.anime.presets import PRESETS
from danqing.anime.swatches import read_swatches
from danqing.anime.tally import Tally
from danqing.modeling.configuration_anime import Role
from danqing.regions import Outlines

PALETTE = PRESETS["chestnut"].palette()
HAT, HAIR, FACE = (200, 40, 300, 100), (190, 100, 310, 140), (200, 140, 300, 220)
COAT, SLEEVE, SHIRT = (150, 220, 290, 420), (330, 220, 380, 420), (290, 220, 330, 420)


class Page:
    """Boxes on 480 x 480 pixels, each with a role and with what the backbone would take it for."""

    def __init__(self):
        self.lines = np.full((480, 480), 255, np.uint8)
        self.roles, self.kinds = np.zeros((2, 480, 480), np.uint8)
        for box, role, kind in [
            (HAT, Role.TOP, 1),
            (HAIR, Role.HAIR, 2),
            (FACE, Role.SKIN, 3),
            (COAT, Role.TOP, 4),
            (SLEEVE, Role.TOP, 4),
            (SHIRT, Role.TOP, 5),
        ]:
            self.add(box, role, kind)

    def add(self, box, role, kind, outlined=True):
        cv2.rectangle(self.roles, box[:2], box[2:], int(role), -1)
        cv2.rectangle(self.kinds, box[:2], box[2:], kind, -1)
        if outlined:
            cv2.rectangle(self.lines, box[:2], box[2:], 0, 2)

    def read(self):
        roles, ones = (
            np.eye(len(Role), dtype=np.float32)[self.roles[::2, ::2]],
            np.ones((240, 240, 3), np.float32),
        )
        outlines = Outlines(self.lines)
        regions = with_eyes_closed_off(outlines.regions(None), outlines.ink, roles)
        return Tally(regions, outlines.ink, roles.shape), Maps(roles @ PALETTE, roles, ones, ones)

    def flatted(self):
        looks = np.random.default_rng(0).normal(size=(8, 64)).astype(np.float32)
        features = looks[self.kinds[4::8, 4::8]]
        features[:, :, :3] += 3 * np.linspace(-1, 1, 60, dtype=np.float32)[:, None] ** [
            1,
            2,
            3,
        ]  # as real ones vary across the page
        return flats_from_roles(*self.read(), PALETTE, features)


def colour_at(flats, box):
    region = flats.regions[(box[1] + box[3]) // 2, (box[0] + box[2]) // 2]
    return tuple(flats.swatches[flats.swatch_of[region]].astype(np.float32))


def test_separate_garments_get_separate_colours():
    flats = Page().flatted()
    assert colour_at(flats, COAT) == colour_at(flats, SLEEVE) == tuple(PALETTE[Role.TOP])
    assert colour_at(flats, HAT) == tuple(PALETTE[Role.BOTTOM])
    assert colour_at(flats, SHIRT) not in (colour_at(flats, COAT), colour_at(flats, HAT))


@pytest.mark.parametrize("gap", [0, 8])
def test_a_prop_is_tinted_but_the_paper_and_a_gap_in_the_figure_are_not(gap):
    page, prop, hole = Page(), (30, 300, 110, 400), (180, 280, 230, 360)
    page.add(prop, Role.GROUND, 6)
    page.add(hole, Role.GROUND, 0)
    page.lines[295:305, 60 : 60 + gap] = 255
    flats = page.flatted()
    assert 0.6 < min(colour_at(flats, prop)) < 0.9
    assert colour_at(flats, hole) == colour_at(flats, (0, 0, 20, 20)) == (1, 1, 1)


def test_an_empty_panel_stays_blank():
    page, panel = Page(), (8, 8, 130, 200)
    for box in (panel, (8, 210, 130, 472), (140, 8, 472, 472)):
        cv2.rectangle(page.lines, box[:2], box[2:], 0, 2)
    assert colour_at(page.flatted(), panel) == (1, 1, 1)


def test_an_eye_with_no_outline_gets_its_white():
    page, eye = Page(), (214, 160, 234, 174)
    page.add(eye, Role.WHITE, 3, outlined=False)
    flats = page.flatted()
    assert colour_at(flats, eye) == tuple(PALETTE[Role.WHITE])
    assert colour_at(flats, FACE) == tuple(PALETTE[Role.SKIN])


def test_a_sheet_gives_its_colours_in_the_light_and_leaves_no_blots():
    page, iris = Page(), (260, 160, 276, 176)
    page.add(iris, Role.IRIS, 3)
    tally, maps = page.read()
    sheet = PALETTE[page.roles] * 255
    sheet[100:125] *= 0.8  # Most of the hair is in shadow.
    swatches = read_swatches(sheet.round().astype(np.uint8), maps.roles[::2, ::2])
    maps.colours[150:165, 100:115] = PALETTE[Role.SKIN]  # a mismatched patch of the coat
    maps.colours[maps.roles[..., Role.IRIS] > 0] = 0.45
    flats = flats_from_sheet(tally, maps, swatches)
    for box, role in ((HAIR, Role.HAIR), (COAT, Role.TOP), (iris, Role.IRIS)):
        assert colour_at(flats, box) == pytest.approx(PALETTE[role], abs=1e-3), role
    assert swatches.is_flat and flats.shade[150:165, 100:115].min() > 0.9


def test_a_face_that_is_open_to_the_ground_is_still_a_face():
    page = Page()
    for box in ((180, 140, 200, 220), (300, 140, 320, 220)):
        page.add(box, Role.HAIR, 2)
    page.add((180, 196, 202, 208), Role.SKIN, 3)
    page.lines[198:207, 170:210] = 255
    assert colour_at(page.flatted(), FACE) == tuple(PALETTE[Role.SKIN])


def test_a_dark_coat_in_a_painting_is_not_taken_for_a_shadow():
    page = Page()
    _, maps = page.read()
    light = np.linspace(0.3, 1.3, 480)[:, None] + np.random.default_rng(0).normal(0, 0.05, (480, 480, 3))
    painting = (PALETTE[page.roles] * light * 255).clip(0, 255).astype(np.uint8)
    swatches = read_swatches(painting, maps.roles[::2, ::2])
    assert not swatches.is_flat
    assert np.linalg.norm(swatches.flats - 0.7 * PALETTE[Role.TOP], axis=1).min() < 0.08
