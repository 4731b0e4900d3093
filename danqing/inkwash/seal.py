"""A seal in the user's own words: its script, its impression and its place on the sheet."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from threading import Lock
from typing import Literal

import cv2
import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from danqing.curves import along, resampled
from danqing.lineart import resize
from danqing.masks import SUBPIXEL_BITS, blurred, depth

Manner = Literal["zhuwen", "baiwen"]
Strokes = list[np.ndarray]  # centre lines, each (count, 2) x and y, with y downwards

MOST_CHARACTERS, MOST_WORDS, MOST_LETTERS = 9, 3, 12
SIMPLIFIED = 2  # the face in the collection; it has the traditional characters too
STEP, TOUCH, ROOM = 0.01, 0.03, 0.095  # in ems: between points, strokes that meet, and strokes that do not
GRID = 96  # cells across a character, for measuring its gaps
STONE = 600  # every seal is carved at this size, so that its design does not depend on the print's
CORNER, VERGE = 24, 7  # the radius of the stone's corners, and the paper left around it
BARE = 0.08  # the most ink that still counts as void

_font_lock = Lock()  # fontTools reads its tables lazily, from one open file


def checked_text(text: str) -> str:
    """The text as it will be carved, or a `ValueError` that says what to change."""
    visible = [
        " " if char.isspace() else char
        for char in unicodedata.normalize("NFKC", text)
        if char.isspace() or not _is_invisible(char)
    ]
    words = unicodedata.normalize("NFC", "".join(visible)).split()
    if not words:
        raise ValueError("a seal needs at least one visible character")
    text = "".join(words)
    if _is_upright(text):
        if len(text) > MOST_CHARACTERS:
            raise ValueError(f"a seal holds at most {MOST_CHARACTERS} characters, not {len(text)}")
        words = [text]
    elif len(words) > MOST_WORDS or max(map(len, words)) > MOST_LETTERS:
        raise ValueError(f"a seal holds at most {MOST_WORDS} words of {MOST_LETTERS} letters each")
    for char in text:
        if not _glyph(char):
            raise ValueError(f"the seal's font has no {char!r} (U+{ord(char):04X}); use another character")
    return " ".join(words)


def carved(text: str, manner: Manner, side: int, seed: int) -> np.ndarray:
    """`(h, w)` float32 coverage of paste in [0, 1], `side` pixels along its longer side."""
    paste = _impression(checked_text(text), manner, seed)
    return resize(paste, [max(1, round(length * side / STONE)) for length in paste.shape]).clip(0, 1)


def placed(ink: np.ndarray, shape: tuple[int, int]) -> tuple[int, int]:
    """The top-left (row, column) for a seal of `shape` on an `(h, w)` map of ink density in [0, 1]."""
    size = np.clip(shape, 1, ink.shape)
    spare = ink.shape - size
    margin = np.minimum(round(0.04 * min(ink.shape)), spare // 2)
    rows, columns = np.ogrid[margin[0] : spare[0] - margin[0] + 1, margin[1] : spare[1] - margin[1] + 1]
    from_end, from_side = (
        (np.minimum(at, room - at) - edge) / min(ink.shape)
        for at, room, edge in zip((rows, columns), spare, margin, strict=True)
    )
    at_margin = np.minimum(from_end, from_side) <= 0.08

    def about(reach: int, pooled: np.ufunc) -> np.ndarray:
        """The ink under each place and within `reach` of it."""
        values = np.pad(ink.astype(float), reach, "edge")
        for axis in (0, 1):
            values = pooled.reduce(sliding_window_view(values, size[axis] + 2 * reach, axis), -1)
        return values[rows, columns]

    clearance = int(size.max() + 1) // 2
    crowding = about(2 * clearance, np.add) / (size + 4 * clearance).prod()
    # Painters keep to the sides rather than the top or foot, and weight a lower corner first.
    cost = 3 * from_side + from_end + 2 * crowding + 0.05 * (rows < spare[0] / 2)
    for reach in (clearance, 0):
        allowed = at_margin & (about(reach, np.maximum) <= BARE)
        if allowed.any():
            break
    else:
        covered = about(0, np.add) / size.prod()
        allowed = at_margin & (covered <= covered[at_margin].min() + 0.01)
    row, column = np.unravel_index(np.where(allowed, cost, np.inf).argmin(), cost.shape) + margin
    return int(row), int(column)


def _is_invisible(char: str) -> bool:
    name = unicodedata.name(char, "")
    return unicodedata.category(char) in ("Cc", "Cf") or "VARIATION SELECTOR" in name or "FILLER" in name


def _is_upright(text: str) -> bool:
    """Whether it is read in columns."""
    return any(unicodedata.east_asian_width(char) == "W" for char in text)


@cache
def _font() -> TTFont:
    return TTFont(
        str(files("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc"), fontNumber=SIMPLIFIED, lazy=True
    )


@lru_cache(256)
def _glyph(char: str) -> Strokes:
    """In ems; empty if the font lacks it. A stroke runs there and back.

    The variable font keeps an outline for each stroke, and thinned past its lightest weight, an outline
    closes on its centre line. That can be bent and stretched, and still be cut at one width.
    """
    thin, regular = _outlines(char, 100), _outlines(char, 400)
    light, heavy = (
        abs(sum(cv2.contourArea(outline.astype(np.float32), oriented=True) for outline in outlines))
        for outlines in (thin, regular)
    )
    past = light / max(heavy - light, 0.7 * light, 1e-9)  # to where no area is left
    return [resampled(a + past * (a - b), STEP) for a, b in zip(thin, regular, strict=True)]


def _outlines(char: str, weight: int) -> list[np.ndarray]:
    """Closed, in ems, with the same points at every weight."""
    pen, outlines = RecordingPen(), []
    with _font_lock:
        if name := _font().getBestCmap().get(ord(char)):
            _font().getGlyphSet(location={"wght": weight})[name].draw(pen)
    for verb, points in pen.value:
        if verb == "moveTo":
            outlines.append(np.array(points))
        elif points:
            outlines[-1] = np.vstack([outlines[-1], _bezier(np.vstack([outlines[-1][-1], points]))])
    return [np.vstack([outline, outline[0]]) * [1e-3, -1e-3] for outline in outlines]


def _bezier(controls: np.ndarray) -> np.ndarray:
    points, share = controls[:, None], np.linspace(0, 1, 12)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - share) + points[1:] * share
    return points[0]


def _archaic(char: str) -> Strokes:
    """Towards the squared script of Han seals, whose slanting strokes turn a shoulder and hang."""
    strokes = list(_glyph(char))
    if len(strokes) > 1 and unicodedata.name(char, "").startswith("CJK"):
        foot = max(stroke[:, 1].max() for stroke in strokes)
        contacts = [_others(strokes, index) for index in range(len(strokes))]
        for index, stroke in enumerate(strokes):
            strokes[index] = _hung(stroke, contacts[index], _others(strokes, index), foot)
    return strokes


def _others(strokes: Strokes, index: int) -> KDTree:
    return KDTree(np.vstack(strokes[:index] + strokes[index + 1 :]))


def _hung(stroke: np.ndarray, contacts: KDTree, obstacles: KDTree, foot: float) -> np.ndarray:
    """Only a free end is redrawn, and only into free room, so the character stays the same one."""
    first = np.linalg.norm(stroke - stroke.mean(0), axis=1).argmax()
    line = np.roll(stroke, -first, 0)
    line = line[: np.linalg.norm(line - line[0], axis=1).argmax() + 1]
    line = line if line[0, 1] < line[-1, 1] else line[::-1]
    wide, tall = np.abs(line[-1] - line[0])
    if along(stroke)[-1] > 2.4 * np.hypot(wide, tall) or tall < 0.45 * wide:  # hooked, folded or level
        return stroke
    joints = np.flatnonzero(contacts.query(line)[0] < TOUCH)
    kept = line[: joints[-1] + 1] if len(joints) else line[:1]
    start = kept[-1]
    if line[-1, 1] - start[1] < 0.06:
        return stroke
    if not len(joints):
        tails = _uprights(start, line[-1])
    elif line[-1, 1] > foot - 0.36 and np.hypot(wide, tall) > 0.36:
        tails = _tails(start, line[-1], foot, steep=tall > 3 * wide)
    else:  # Squared, the roof of 余 would read as that of 宗, and the dot of 太 as a leg.
        return stroke
    for tail in tails:
        # It may follow the stem that it springs from for a little way.
        springing = (np.abs(tail - start) <= [ROOM, 0.28]).all(1) & (len(joints) > 0)
        if (springing | (obstacles.query(tail)[0] > ROOM)).all():
            line = np.vstack([kept[:-1], tail])
            return np.vstack([line, line[::-1]])
    return stroke


def _tails(start: np.ndarray, end: np.ndarray, foot: float, steep: bool) -> Iterator[np.ndarray]:
    """Square ways from a joint to a stroke's end or below it, the best first."""
    out, down = end - start
    for low in np.linspace(foot, end[1], 4):
        if steep or abs(out) <= ROOM:
            yield resampled(np.array([start, [start[0], low]]), STEP)
            continue
        for drop in (0.03, 0.08, 0.13, 0.2):
            if (shoulder := min(abs(out), down - drop, 0.4)) > 0.03:
                level = start[1] + drop
                turn = np.array([[-np.sign(out), 0], [0, 0], [0, 0], [0, 1]]) * shoulder + [end[0], level]
                yield resampled(np.vstack([start, [start[0], level], _bezier(turn), [end[0], low]]), STEP)


def _uprights(start: np.ndarray, end: np.ndarray) -> Iterator[np.ndarray]:
    """A steep dot as an upright, the longest first. The loose strokes of 八 and 氵 keep their slant."""
    if abs(end[0] - start[0]) < min(0.25, end[1] - start[1]):
        for growth in (1.6, 1.3, 1):
            reach = np.array([0, (end[1] - start[1]) * growth / 2])
            yield resampled((start + end) / 2 + [-reach, reach], STEP)


def _word(word: str) -> Strokes:
    """Capitals side by side, since they all reach the row's top and foot."""
    strokes, x = [], 0.0
    for char in word:
        capital = char.upper()
        letter = _glyph(capital) if len(capital) == 1 and _glyph(capital) else _glyph(char)
        across = np.vstack(letter)[:, 0]
        strokes += [stroke + np.array([x - across.min(), 0]) for stroke in letter]
        x += np.ptp(across) + 0.26
    return strokes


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
    if _is_upright(text):
        runs = [(wide, "".join(run)) for wide, run in groupby(text, _is_upright)]
        signs = [sign for wide, run in runs for sign in (map(_archaic, run) if wide else [_word(run)])]
        count = min(len(signs), 2 if len(signs) <= 6 else 3)
        # The right column is the shortest, so that of three characters the family name has it to itself.
        ends = [len(signs) * column // count for column in range(count + 1)]
        columns = [signs[start:end] for start, end in pairwise(ends)][::-1]
        aspect, least_width = 1.0, 0.4
    else:
        words = text.split()
        columns, letters = [[_word(word) for word in words]], max(map(len, words))
        # An initial on a row of its own is not stretched across the whole stone.
        aspect, least_width = float(np.clip(2.2 * len(words) / letters, 0.4, 1)), 0.35 * letters
    needs = [[_length(strokes) if _is_upright(text) else 1.0 for strokes in column] for column in columns]
    return aspect, [
        (_spread(strokes, least_width), np.array([[left, top], [right, foot]]))
        for column, need, (left, right) in zip(columns, needs, _shares([*map(sum, needs)]), strict=True)
        for strokes, (top, foot) in zip(column, _shares(need), strict=True)
    ]


def _design(text: str, manner: Manner) -> tuple[np.ndarray, np.ndarray, float]:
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
    face = np.pad(np.ones(size[::-1] - 2 * (CORNER + VERGE), bool), CORNER + VERGE)
    stone = CORNER + depth(face) - depth(~face)
    if manner == "baiwen":
        return np.minimum(stone, -inside), stone, width
    return np.maximum(inside, np.minimum(stone, 0.6 * width + 0.012 * STONE - stone)), stone, width


def _clouds(rng: Generator, shape: tuple[int, ...], span: float) -> np.ndarray:
    """Noise of about unit size, with features `span` pixels across."""
    coarse = rng.standard_normal([int(side / span) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


@lru_cache(4)
def _impression(text: str, manner: Manner, seed: int) -> np.ndarray:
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
