"""Seeded properties of the step from a paper mask to outlines. No weights are needed."""

import re

import numpy as np
import pytest
import shapely
from cutting import assert_cuttable

from danqing import InputError
from danqing.masks import blurred, pieces
from danqing.modeling.configuration_papercut import MAPS
from danqing.papercut.bridges import bridges
from danqing.papercut.faces import Face
from danqing.papercut.figure import Figure
from danqing.papercut.layout import choose_box
from danqing.papercut.options import CUTTERS, FRAMES, STYLES, PapercutOptions
from danqing.papercut.pattern import make_pattern


def blobs(rng, shape, size):
    noise = blurred(rng.normal(size=shape), size)
    return noise / noise.std()


def random_figure(rng):
    shape = tuple(rng.integers(90, 220, 2))
    solid = blobs(rng, shape, rng.uniform(3, 25)) > rng.uniform(-0.8, 0.9)
    threads = np.abs(blobs(rng, shape, rng.uniform(5, 15))) < rng.uniform(0, 0.2)
    paper = blurred((solid ^ threads) | (rng.random(shape) < 0.002), 0.6)
    maps = {name: np.float32(blobs(rng, shape, 10) > 1.4) for name in (*MAPS, "fur")}
    maps |= {
        "paper": paper,
        "drawn": paper,
        "subject": blurred(solid, 1),
        "hair": np.float32(blobs(rng, shape, 20) > 0),
    }
    rgb = np.dstack([128 + 40 * blobs(rng, shape, 3)] * 3).clip(0, 255).astype(np.uint8)
    return Figure(rgb, maps, [Face(np.array([50, 50]), 30)], shape[0] / shape[1])


def random_case(seed):
    rng = np.random.default_rng(seed)
    figure, cutter, frame = random_figure(rng), rng.choice(list(CUTTERS)), list(FRAMES)[seed % len(FRAMES)]
    if frame == "round":
        figure = Figure(figure.rgb, figure.maps, figure.faces, 1.0)
    options = PapercutOptions(
        width_mm=CUTTERS[cutter] * np.exp(rng.uniform(np.log(46), np.log(260))) / min(figure.aspect, 1),
        cutter=cutter,
        frame=frame,
        style=rng.choice(list(STYLES), p=(0.75, 0.25)),
        detail=rng.random(),
        crop=rng.random() < 0.5,
    )
    return figure, options


@pytest.mark.parametrize("seed", range(32))
def test_any_mask_becomes_one_sturdy_piece(seed):
    figure, options = random_case(seed)
    pattern = make_pattern(figure, options)
    assert pattern.size[0] == options.width_mm
    assert_cuttable(pattern.loops, pattern.size, CUTTERS[options.cutter])
    assert pattern.narrowest_strip >= CUTTERS[options.cutter]


@pytest.mark.parametrize("frame", FRAMES)
def test_the_width_that_a_refusal_names_is_the_smallest_that_works(frame):
    figure, _ = random_case(1)

    def cut(width):
        return make_pattern(figure, PapercutOptions(width_mm=width, cutter="cricut", frame=frame))

    with pytest.raises(InputError, match="too small for the cricut") as refusal:
        cut(20)
    smallest = int(re.search(r"at least (\d+) mm", str(refusal.value))[1])
    assert_cuttable(cut(smallest).loops, cut(smallest).size, 1.5)
    with pytest.raises(InputError):
        cut(smallest - 1)


@pytest.mark.parametrize("width", [60, 150, 290])
def test_the_round_frame_repeats_a_mirrored_wedge_eight_times(width):
    pattern = make_pattern(random_case(1)[0], PapercutOptions(width_mm=width, frame="round"))
    centre = shapely.Point(width / 2, width / 2)
    ring = shapely.Polygon(pattern.loops[0], pattern.loops[1:]) - centre.buffer(0.39 * width)
    assert len(ring.interiors) > 8
    for copy in (shapely.affinity.rotate(ring, 45, centre), shapely.affinity.scale(ring, -1, origin=centre)):
        assert (ring ^ copy).area < 0.01 * ring.area


@pytest.mark.parametrize(("side", "count"), [(14, 1), (50, 2), (120, 3)])
def test_larger_islands_take_more_bridges(side, count):
    paper = np.ones((300, 300), bool)
    paper[30 : 46 + side, 30 : 46 + side] = False
    paper[38 : 38 + side, 38 : 38 + side] = True
    nothing = np.zeros_like(paper)
    spans, dropped = bridges(*pieces(paper), keep_clear=nothing, features=nothing)
    assert (len(spans), dropped) == (count, [])


def test_a_bridge_goes_the_long_way_rather_than_across_a_cheek():
    paper, cheek = np.zeros((2, 200, 200), bool)
    paper[:, :20] = paper[:20] = paper[70:100, 40:70] = cheek[40:130, 20:40] = True
    spans, _ = bridges(*pieces(paper), keep_clear=cheek, features=paper)
    assert spans and all(end[1] < 20 for _, end in spans)


@pytest.mark.parametrize("seed", range(60))
def test_the_window_holds_every_face(seed):
    rng = np.random.default_rng(seed)
    shape, frame = tuple(rng.integers(200, 3000, 2)), list(FRAMES)[seed % len(FRAMES)]
    unit = min(shape) * rng.uniform(0.02, 0.25)
    faces = [Face(rng.uniform(unit, np.array(shape[::-1]) - unit), unit) for _ in range(rng.integers(1, 4))]
    box = choose_box(faces, rng.random((40, 40)) < 0.3, shape, rng.random() < 0.7, frame)
    for face in faces:
        reach = (np.abs(face.centre - box.centre) + 0.6 * unit) / (box.size / 2)
        assert np.linalg.norm(reach, 2 if frame in ("round", "oval") else np.inf) <= 1
    assert box.cut_from(np.zeros((*shape, 3), np.uint8), (96, 64)).shape == (96, 64, 3)
