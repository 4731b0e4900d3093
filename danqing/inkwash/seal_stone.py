"""A seal laid out on its stone, carved, and pressed in paste."""

from functools import lru_cache
from itertools import groupby, pairwise

import cv2
import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from danqing.curves import along
from danqing.inkwash.seal_script import Strokes, archaic, checked_text, is_upright, latin_word
from danqing.masks import SUBPIXEL_BITS, blurred, depth
from danqing.resizing import resize

GRID = 96  # cells across a character, for measuring its gaps
STONE = 600  # every seal is carved at this size, so that its design does not depend on the print's
CORNER, VERGE = 24, 7  # the radius of the stone's corners, and the paper left around it


def carved(text: str, manner: str, side: int, seed: int) -> np.ndarray:
    """`(h, w)` float32 coverage of paste in [0, 1], `side` pixels along its longer side.

    `manner` is "zhuwen" or "baiwen".
    """
    paste = _impression(checked_text(text), manner, seed)
    return resize(paste, [max(1, round(length * side / STONE)) for length in paste.shape]).clip(0, 1)


def _spread(strokes: Strokes, least_width: float) -> Strokes:
    """Stretched over the unit square, so that the gaps between the strokes come out more even."""
    points = np.vstack(strokes)
    extent = np.maximum(np.ptp(points, axis=0), [least_width, 0.4])  # 一 has no height to stretch
    middle = (points.min(0) + points.max(0)) / 2
    strokes = [((stroke - middle) / extent + 0.5).clip(0, 1) for stroke in strokes]
    lines = _drawn((GRID, GRID), [stroke * (GRID - 1) for stroke in strokes])
    stops, marks = np.linspace(0, 1, GRID + 1), [_even_marks(lines), _even_marks(lines.T)]
    return [np.stack([np.interp(stroke[:, i], stops, marks[i]) for i in (0, 1)], 1) for stroke in strokes]


def _even_marks(lines: np.ndarray) -> np.ndarray:
    """Where the columns' edges move to, from 0 to 1: a column in narrow gaps gets more room."""
    at = np.arange(GRID)
    before = np.maximum.accumulate(np.where(lines, at, -GRID / 4), 1)
    after = np.minimum.accumulate(np.where(lines, at, 1.25 * GRID)[:, ::-1], 1)[:, ::-1]
    need = gaussian_filter1d((1 / (after - before).clip(GRID / 10)).mean(0), GRID / 20) + 0.7 / GRID
    return np.r_[0, need.cumsum()] / need.sum()


def _drawn(shape: tuple[int, ...], strokes: Strokes) -> np.ndarray:
    points = [np.rint(stroke * 2**SUBPIXEL_BITS).astype(np.int32) for stroke in strokes]
    return cv2.polylines(np.zeros(shape, np.uint8), points, False, 1, shift=SUBPIXEL_BITS)


def _length(strokes: Strokes) -> float:
    return sum(along(stroke)[-1] for stroke in strokes) / 2


def _shares(needs: list[float]) -> list[tuple[float, float]]:
    """Spans of 0 to 1: a carver gives the busier characters more of the stone."""
    edges = np.r_[0, np.cumsum(np.sqrt(np.add(needs, 2)))]
    return list(pairwise(edges / edges[-1]))


def _layout(text: str) -> tuple[float, list[tuple[Strokes, np.ndarray]]]:
    """The stone's height over its width, and each cell's strokes and corners in the unit square."""
    if is_upright(text):
        runs = [(wide, "".join(run)) for wide, run in groupby(text, is_upright)]
        signs = [sign for wide, run in runs for sign in (map(archaic, run) if wide else [latin_word(run)])]
        count = min(len(signs), 2 if len(signs) <= 6 else 3)
        # The right column is the shortest, so that of three characters the family name has it to itself.
        ends = [len(signs) * column // count for column in range(count + 1)]
        columns = [signs[start:end] for start, end in pairwise(ends)][::-1]
        aspect, least_width = 1.0, 0.4
    else:
        words = text.split()
        columns, letters = [[latin_word(word) for word in words]], max(map(len, words))
        # An initial on a row of its own is not stretched across the whole stone.
        aspect, least_width = float(np.clip(2.2 * len(words) / letters, 0.4, 1)), 0.35 * letters
    needs = [[_length(strokes) if is_upright(text) else 1.0 for strokes in column] for column in columns]
    return aspect, [
        (_spread(strokes, least_width), np.array([[left, top], [right, foot]]))
        for column, need, (left, right) in zip(columns, needs, _shares([*map(sum, needs)]), strict=True)
        for strokes, (top, foot) in zip(column, _shares(need), strict=True)
    ]


def _design(text: str, manner: str) -> tuple[np.ndarray, np.ndarray, float]:
    """How far each pixel lies inside the raised stone and inside its outline, and the strokes' width."""
    aspect, cells = _layout(text)
    size = np.array([STONE, round(STONE * aspect)])
    pitches = [
        (spans := np.ptp(corners, axis=0) * size).prod() / (_length([s * spans for s in strokes]) + 1)
        for strokes, corners in cells
    ]
    pitch = min(np.mean(pitches), 1.15 * min(pitches), 0.2 * size[1])  # from one stroke to the next
    width = pitch * (0.42 if manner == "baiwen" else 0.27)
    gap = width / 2 + 0.18 * pitch
    rim = 0.035 * STONE + (0 if manner == "baiwen" else 0.8 * width)
    script: Strokes = []
    for strokes, corners in cells:
        start, end = rim + corners * (size - 2 * rim) + [[gap], [-gap]]
        script += [start + stroke * (end - start) for stroke in strokes]
    blunt = round(0.2 * width)  # A knife leaves squarer ends than a round pen.
    apart = depth(cv2.dilate(_drawn(tuple(size[::-1]), script), np.ones((2 * blunt + 1,) * 2)) == 0)
    apart += 1.5 * (apart - blurred(apart, 0.2 * width)).clip(0)  # Crowded strokes keep a wall between them.
    inside = width / 2 - blunt - apart
    face = np.pad(np.ones(tuple(size[::-1] - 2 * (CORNER + VERGE)), bool), CORNER + VERGE)
    stone = CORNER + depth(face) - depth(~face)
    if manner == "baiwen":
        return np.minimum(stone, -inside), stone, width
    return np.maximum(inside, np.minimum(stone, 0.6 * width + 0.012 * STONE - stone)), stone, width


def _clouds(rng: Generator, shape: tuple[int, ...], span: float) -> np.ndarray:
    """Noise of about unit size, with features `span` pixels across."""
    coarse = rng.standard_normal([int(side / span) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


@lru_cache(4)
def _impression(text: str, manner: str, seed: int) -> np.ndarray:
    raised, stone, width = _design(text, manner)
    rng, shape = np.random.default_rng(seed), raised.shape
    # Blurring fills the crotches of the strokes, as a knife cannot reach into them.
    raised = blurred(raised.clip(-width / 3, width / 3), 0.12 * width)
    raised += width * (0.028 * _clouds(rng, shape, 45) + 0.02 * _clouds(rng, shape, 11))
    chips = 8 * (_clouds(rng, shape, 55) + 0.45 * _clouds(rng, shape, 14) - 0.7).clip(0)
    raised = np.minimum(raised, stone - chips)
    y, x = (
        at + 1.6 * _clouds(rng, shape, 150) + 0.5 * _clouds(rng, shape, 35)
        for at in np.indices(shape, np.float32)
    )
    raised = cv2.remap(raised.astype(np.float32), x, y, cv2.INTER_LINEAR, borderValue=-width)
    pressure, grain = _clouds(rng, shape, 190), _clouds(rng, shape, 3.5) + 0.7 * _clouds(rng, shape, 9)
    edge = (0.5 + (raised + 0.5 * grain + 0.02 * width * pressure) / 2).clip(0, 1)
    starved = (0.6 * (grain - 0.55 * pressure - 1.5)).clip(0, 0.85)
    return (edge * (1 - starved) * (0.93 + 0.035 * pressure - 0.02 * grain)).clip(0, 1).astype(np.float32)
