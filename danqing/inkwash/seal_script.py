"""A seal's characters, as centre lines bent towards seal script."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock

import cv2
import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont
from scipy.spatial import KDTree

from danqing.curves import along, resampled

Strokes = list[np.ndarray]  # centre lines, each (count, 2) x and y, with y downwards

MOST_CHARACTERS, MOST_WORDS, MOST_LETTERS = 9, 3, 12
SIMPLIFIED = 2  # the face in the collection; it has the traditional characters too
STEP, TOUCH, ROOM = 0.01, 0.03, 0.095  # in ems: between points, strokes that meet, and strokes that do not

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
    if is_upright(text):
        if len(text) > MOST_CHARACTERS:
            raise ValueError(f"a seal holds at most {MOST_CHARACTERS} characters, not {len(text)}")
        words = [text]
    elif len(words) > MOST_WORDS or max(map(len, words)) > MOST_LETTERS:
        raise ValueError(f"a seal holds at most {MOST_WORDS} words of {MOST_LETTERS} letters each")
    for char in text:
        if not _glyph(char):
            raise ValueError(f"the seal's font has no {char!r} (U+{ord(char):04X}); use another character")
    return " ".join(words)


def _is_invisible(char: str) -> bool:
    name = unicodedata.name(char, "")
    return unicodedata.category(char) in ("Cc", "Cf") or "VARIATION SELECTOR" in name or "FILLER" in name


def is_upright(text: str) -> bool:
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


def archaic(char: str) -> Strokes:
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


def latin_word(word: str) -> Strokes:
    """Capitals side by side, since they all reach the row's top and foot."""
    strokes, x = [], 0.0
    for char in word:
        capital = char.upper()
        letter = _glyph(capital) if len(capital) == 1 and _glyph(capital) else _glyph(char)
        across = np.vstack(letter)[:, 0]
        strokes += [stroke + np.array([x - across.min(), 0]) for stroke in letter]
        x += np.ptp(across) + 0.26
    return strokes
