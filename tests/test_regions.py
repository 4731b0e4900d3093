"""Seeded properties of the geometry."""

import cv2
import numpy as np
import pytest

from danqing import lineart
from danqing.pictures import Picture, read_picture
from danqing.regions import Outlines, clearance, enclosed, enlarged
from danqing.tracing import traced


def regions_of(ink, gap):
    return enclosed(ink, clearance(ink), gap)


@pytest.mark.parametrize("seed", range(25))
def test_regions_cover_the_page_and_never_cross_a_line(seed):
    rng = np.random.default_rng(seed)
    page = np.zeros(rng.integers(1, 160, 2), np.uint8)
    for x, y, radius in rng.integers(2, 120, (rng.integers(12), 3)).tolist():
        cv2.circle(page, (x, y), radius, 1, int(rng.integers(1, 4)))
    regions = regions_of(page > 0, rng.uniform(0, 12))
    assert regions.shape == page.shape and regions.min() >= 1
    cells = cv2.connectedComponents(1 - page, connectivity=4)[1]
    in_earnest = (np.bincount(cells.ravel()) >= 3)[cells] & (page == 0)
    pairs = np.unique(np.c_[regions[in_earnest], cells[in_earnest]], axis=0)
    assert len(pairs) == len(set(pairs[:, 0]))


@pytest.mark.parametrize("width", [1, 3, 8, 15])
@pytest.mark.parametrize("thickness", [1, 4])
def test_the_gap_setting_closes_breaks_up_to_its_width(width, thickness):
    ink = cv2.rectangle(np.zeros((140, 140), np.uint8), (30, 30), (110, 110), 1, thickness) > 0
    ink[:40, 60 : 60 + width] = False
    closed, left_open = regions_of(ink, width), regions_of(ink, max(0, width - 3))
    assert closed[70, 70] != closed[3, 3]
    assert left_open[70, 70] == left_open[3, 3] or width == 1


def test_enlarged_edges_lie_under_the_full_size_line():
    ink = cv2.circle(np.zeros((900, 900), np.uint8), (447, 452), 301, 255, 2)
    small = cv2.resize(ink, (180, 180), interpolation=cv2.INTER_AREA) > 40
    regions = enlarged(regions_of(small, 1), ink > 0)
    cells = cv2.connectedComponents(255 - ink, connectivity=4)[1]
    assert ((regions == regions[450, 450]) == (cells == cells[450, 450]))[ink == 0].all()


def test_a_photo_in_uneven_light_comes_clean(peony):
    light = np.linspace(0.55, 0.95, len(peony.lines))[:, None, None] * [1, 0.94, 0.8]
    photo = peony.lines * light + np.random.default_rng(0).normal(0, 2.5, peony.lines.shape[:2])[..., None]
    cleaned = lineart.on_white(read_picture(photo.clip(0, 255).astype(np.uint8)))
    assert np.abs(cleaned.astype(int) - peony.lines).mean() < 3
    assert (cleaned[peony.lines == 255] > 250).mean() > 0.98


def test_light_lines_on_black_are_turned_round(peony):
    assert (lineart.on_white(read_picture(255 - peony.lines)) == peony.lines).all()


def test_a_seal_is_no_outline_but_a_red_drawing_is(peony):
    sealed = cv2.rectangle(peony.lines.copy(), (5, 5), (40, 40), (190, 45, 40), 3)
    assert (lineart.without_seals(sealed) == peony.lines).all()
    sanguine = np.maximum(peony.lines, np.uint8([170, 50, 40]))
    assert (lineart.without_seals(sanguine) == sanguine).all()


def test_the_ink_layer_gives_any_lines_back_on_white():
    lines = np.random.default_rng(0).integers(0, 256, (50, 50, 3), np.uint8)
    layer = lineart.ink_layer(lines) / 255
    assert np.abs((1 + layer[..., 3:] * (layer[..., :3] - 1)) * 255 - lines).max() <= 1


@pytest.mark.parametrize("lead", [(238, 150, 150), (150, 190, 240), (225, 150, 225), (150, 150, 150)])
def test_pencil_of_any_colour_is_firmed_alike(lead):
    page = cv2.circle(np.full((80, 80, 3), 255, np.uint8), (40, 40), 30, lead, 2)
    assert lineart.firmed(page).min() == pytest.approx(50, abs=1)


def test_firmed_pencil_deepens_and_keeps_its_hue():
    page = cv2.circle(np.full((80, 80, 3), 255, np.uint8), (40, 40), 30, (238, 150, 150), 2)
    assert lineart.firmed(page).min((0, 1)) == pytest.approx((138, 50, 50), abs=1)


def test_a_photo_keeps_its_solid_blacks_and_loses_a_deep_shadow(peony):
    page = peony.lines.copy()
    page[40:260, 40:260] = 0
    light = np.interp(np.arange(640), (0, 380, 460, 640), (0.95, 0.8, 0.4, 0.36))[:, None] * [1, 0.94, 0.8]
    cleaned = lineart.on_white(read_picture(((35 + page * 0.86) * light).astype(np.uint8)))
    assert cleaned[45:255, 45:255].max() < 10
    assert (cleaned[page == 255] > 245).mean() > 0.97


def test_a_grey_tone_in_a_scan_is_kept_and_is_no_wall():
    page = np.full((400, 400, 3), 248, np.uint8)
    page[100:300, 100:300] = 150
    page[100:300, 199:201] = 60
    lines = lineart.firmed(lineart.on_white(read_picture(page)), toned=True)
    assert lines[20, 20, 0] == 255 and 150 < lines[200, 150, 0] < 160
    outlines = Outlines(lineart.darkest_channel(lines), toned=True)
    assert len(set(outlines.regions(None)[200, [20, 150, 250]])) == 3 and not outlines.ink[200, 150]


@pytest.mark.parametrize("side", [300, 1700])
def test_tracing_gives_one_closed_line_for_an_edge_or_a_drawn_outline(side):
    page = np.full((side, side, 3), (225, 205, 160), np.uint8)
    centres, radius = [(side // 4, side // 2), (3 * side // 4, side // 2)], side // 6
    for centre in centres:
        cv2.circle(page, centre, radius, (220, 140, 160), -1, cv2.LINE_AA)
    cv2.circle(page, centres[1], radius, (40, 30, 30), max(1, side // 300), cv2.LINE_AA)
    lines = traced(Picture(page))
    assert lines.shape == page.shape and lines[0, 0, 0] == 255
    assert cv2.connectedComponents((lines[..., 0] > 200).view(np.uint8), connectivity=4)[0] == 1 + 3
    assert np.count_nonzero(np.diff(lines[side // 2, :, 0] > 200)) == 8


@pytest.mark.parametrize("shape", [(1, 1), (3000, 17), (2, 900)])
def test_tracing_keeps_any_size(shape):
    assert traced(Picture(np.zeros((*shape, 3), np.uint8))).min(2).tolist() == np.full(shape, 255).tolist()
