import numpy as np
import pytest

from danqing.inkwash.seal import placed
from danqing.inkwash.seal_script import checked_text
from danqing.inkwash.seal_stone import carved
from danqing.masks import depth, filled, without_specks
from danqing.resizing import resize

MANNERS = ("zhuwen", "baiwen")
TEXTS = (
    "一",
    "丹青",
    "齊白石",
    "陈洪绶之印",
    "读万卷书行万里路也",
    "I",
    ".",
    "Zoë O'Neil",
    "김홍도",
    "Li 李",
)


@pytest.mark.parametrize("manner", MANNERS)
@pytest.mark.parametrize("text", TEXTS)
def test_one_design_at_every_size(text, manner):
    large = carved(text, manner, 600, 3)
    for side in (16, 61, 600):
        paste = carved(text, manner, side, 3)
        assert paste.dtype == np.float32 and max(paste.shape) == side
        assert paste.min() >= 0 and 0.4 < paste.max() <= 1
        assert np.abs(paste - resize(large, paste.shape)).max() < 0.01
    assert (large.mean() > 0.45) == (manner == "baiwen")


def test_the_seed_changes_the_wear_and_not_the_characters():
    first, other = (carved("丹青", "baiwen", 100, seed) for seed in (0, 1))
    assert 0.01 < np.abs(first - other).mean() < 0.15


def test_a_caller_cannot_spoil_the_next_impression():
    carved("丹青", "baiwen", 600, 0)[:] = 0
    assert carved("丹青", "baiwen", 600, 0).any()


@pytest.mark.parametrize(
    ("text", "corner"), [("龍一一一", (0, 1)), ("一龍一一", (1, 1)), ("一一龍一", (0, 0)), ("一一龍", (1, 0))]
)
def test_columns_run_down_from_the_right(text, corner):
    quarters = resize(carved(text, "zhuwen", 200, 0), (2, 2))
    assert np.unravel_index(quarters.argmax(), (2, 2)) == corner


def test_latin_runs_from_the_left():
    paste = carved("BBII", "zhuwen", 200, 0)[25:-25, 20:-20] > 0.5
    across = paste[len(paste) // 2]
    assert across[:80].sum() > 1.5 * across[80:].sum()


def test_stretching_leaves_level_and_upright_strokes_equally_wide():
    script = without_specks(carved("十十", "baiwen", 600, 0)[:, 310:] < 0.4, 500)
    level, upright = depth(script)[200:400, 60].max(), depth(script)[150, 60:220].max()
    assert level == pytest.approx(upright, rel=0.2)


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        (" 丹\u3000青\n", "丹青"),
        ("Ａｄａ\t Li\u200b", "Ada Li"),
        ("Zoe\u0308", "Zoë"),
        ("葛\U000e0100\x00", "葛"),
    ],
)
def test_text_is_normalised(text, normal):
    assert checked_text(text) == checked_text(normal) == normal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "visible"),
        (" \n\u200b\x07\u3164", "visible"),
        ("丹青😀", "no '😀' .U.1F600"),
        ("علي", "no 'ع'"),
        ("\ud800", "U.D800"),
        ("一二三四五六七八九十", "at most 9 characters"),
        ("Wolfeschlegelstein", "12 letters"),
        ("a b c d", "3 words"),
    ],
)
def test_unusable_text_is_refused_by_name(text, message):
    with pytest.raises(ValueError, match=message):
        checked_text(text)
    with pytest.raises(ValueError, match=message):
        carved(text, "zhuwen", 60, 0)


def under(ink, shape):
    row, column = placed(ink, shape)
    assert row >= 0 and column >= 0
    patch = ink[row : row + shape[0], column : column + shape[1]]
    assert patch.shape == shape
    return patch


@pytest.mark.parametrize("seed", range(40))
def test_the_seal_finds_the_void_at_a_margin(seed):
    rng = np.random.default_rng(seed)
    size, shape = rng.integers(60, 160, 2), tuple(rng.integers(2, 9, 2).tolist())
    ink = filled(size, rng.uniform(-0.3, 1.3, (6, 5, 2)) * size[::-1]) * rng.uniform(0.2, 1, size)
    top = rng.integers(size[0] - 24)
    ink[top : top + 24, slice(24) if seed % 2 else slice(-24, None)] = 0
    assert under(ink, shape).max() == 0
    corner = np.array(placed(ink, shape))
    assert 0.02 < np.minimum(corner, size - shape - corner).min() / size.min() < 0.14


@pytest.mark.parametrize("seed", range(20))
def test_with_no_void_the_seal_takes_the_palest_corner(seed):
    rng = np.random.default_rng(seed)
    ink = rng.uniform(0.6, 1, rng.integers(60, 160, 2))
    ink[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])][:18, :18] = 0.3
    assert under(ink, (6, 6)).mean() < 0.32


def test_a_bare_sheet_is_sealed_in_a_lower_corner():
    assert placed(np.zeros((100, 150)), (5, 5)) in {(91, 4), (91, 141)}


def test_the_seal_keeps_its_distance_from_the_subject():
    ink = np.ones((100, 100))
    ink[-10:, :10] = ink[20:60, -30:] = 0  # a niche that only just fits, and open sky
    row, column = placed(ink, (6, 6))
    assert ink[row - 3 : row + 9, column - 3 : column + 9].max() == 0


@pytest.mark.parametrize("size", [(1, 1), (1, 50), (5, 5), (6, 300)])
def test_a_seal_fits_the_smallest_sheets(size):
    under(np.ones(size), (min(size[0], 5), min(size[1], 5)))
    assert min(placed(np.ones(size), (400, 400))) == 0
