"""Inks a page's outlines, with anything from a clean pen to a searching pencil."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from danqing.curves import heading, resampled
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.shapes import Piece

BITS = 4  # of a pixel, for OpenCV's drawing


@dataclass(frozen=True)
class Pen:
    half_width: float  # as a share of the page
    gaps: float = 0  # the share of the outlines that is left open
    passes: int = 1
    shake: float = 0  # as a share of the page


def fixed(points: np.ndarray) -> np.ndarray:
    return (points * 2**BITS).astype(np.int32)


def _strokes(
    rng: Generator, lines: list[np.ndarray], half_width: float, pen: Pen, side: int
) -> list[list[np.ndarray]]:
    """The outlines of each line's strokes. All lines are worked as one array, for speed."""
    if not lines:
        return []
    lines = [resampled(line, side / 100, 4) if len(line) < 8 else line for line in lines]
    counts = np.array([len(line) for line in lines])
    ends, points = counts.cumsum(), np.concatenate(lines)
    index = np.arange(len(points))
    first, last = np.repeat(ends - counts, counts), np.repeat(ends - 1, counts)
    steps = points[np.minimum(index + 1, last)] - points[np.maximum(index - 1, first)]
    lengths = np.hypot(*steps.T) + 1e-9
    travelled = np.minimum(lengths, side / 30).cumsum() / 2 / side

    def noise(wavelength: float) -> np.ndarray:
        knots = rng.normal(size=int(travelled[-1] / wavelength) + 2)
        return np.interp(travelled / wavelength, np.arange(len(knots)), knots)

    normals = steps[:, ::-1] * (1, -1) / lengths[:, None]
    points = points + normals * (pen.shake * side * noise(0.04))[:, None]
    taper = np.minimum(1, 0.4 + np.minimum(index - first, last - index) / 3)
    offsets = normals * (half_width * side * taper * (1 + 0.3 * noise(0.05)).clip(0.2))[:, None]
    left, right, pressure = fixed(points + offsets), fixed(points - offsets), noise(0.025)
    inked = pressure >= np.quantile(pressure, pen.gaps)
    joined = inked & np.roll(inked, -1) & (index < last)
    starts, stops = np.flatnonzero(np.diff(joined, prepend=False)).reshape(-1, 2).T
    strokes: list[list[np.ndarray]] = [[] for _ in lines]
    for line, start, stop in zip(np.searchsorted(ends, starts, "right"), starts, stops + 1, strict=True):
        strokes[line].append(np.concatenate([left[start:stop], right[start:stop][::-1]]))
    return strokes


def inked(rng: Generator, pieces: list[Piece], pen: Pen, side: int) -> np.ndarray:
    """uint8, 255 for full ink."""
    page = np.zeros((side, side), np.uint8)
    edges = [[np.concatenate([p.outline, p.outline[:1]])] if p.edges is None else p.edges for p in pieces]
    every_edge = [edge for some in edges for edge in some]
    darkness = np.linspace(110, 255, pen.passes + 1)[1:].tolist()
    passes = [iter(_strokes(rng, every_edge, pen.half_width, pen, side)) for _ in darkness]
    creases = iter(
        _strokes(rng, [line for p in pieces for line in p.creases], 0.55 * pen.half_width, pen, side)
    )
    for piece, own in zip(pieces, edges, strict=True):
        outline = fixed(piece.outline)
        cv2.fillPoly(page, [outline], 0, shift=BITS)
        marks = [stroke for _ in piece.creases for stroke in next(creases)]
        corner = (outline.min(0) >> BITS).clip(0) if marks else np.zeros(2, int)
        if (
            marks
            and (window := page[tuple(map(slice, corner[::-1], (outline.max(0) >> BITS).clip(0)[::-1]))]).size
        ):
            inside, drawn = np.zeros((2, *window.shape), np.uint8)
            cv2.fillPoly(inside, [outline - (corner << BITS)], 255, shift=BITS)
            cv2.fillPoly(drawn, [mark - (corner << BITS) for mark in marks], 255, shift=BITS)
            window |= inside & drawn
        for strokes, dark in zip(passes, darkness, strict=True):
            for stroke in (stroke for _ in own for stroke in next(strokes)):
                cv2.fillPoly(page, [stroke], dark, shift=BITS)
        for black in piece.blacks:
            cv2.fillPoly(page, [fixed(black)], 255, shift=BITS)
    return page


def toned(rng: Generator, roles: np.ndarray, shade: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Ink from 0 to 1: solid black, screentone or grey on dark hair and clothes, and hatched shadows."""
    ink = np.zeros(roles.shape, np.float32)
    x, y = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in roles.shape[::-1]))
    across, down = heading(rng.uniform(0.5, 2.6)).tolist()
    pitch = rng.uniform(1.1, 2)
    for role in (Role.HAIR, Role.TOP, Role.BOTTOM, Role.ACCENT, Role.IRIS):
        dark, manner, where = 1 - colours[role].mean(), rng.random(), roles == role
        if dark > 0.55 and manner < 0.5:
            ink[where] = 0.95 * (shade[where] > -0.3)
        elif dark > 0.3 and manner < 0.7:
            dots = (np.sin((x + y) * pitch) * np.sin((x - y) * pitch))[where]
            ink[where] = 0.6 * dark * (1 + rng.choice([0, 1]) * dots)
    if rng.random() < 0.4:
        ink = np.maximum(ink, 0.5 * (shade > 0.5) * np.sin((across * x + down * y) * pitch).clip(0))
    return ink
