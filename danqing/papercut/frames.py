"""Frames: a window for the figure, an outer edge, and the holes between them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from danqing.curves import along, heading, normals, resampled, turned
from danqing.papercut.layout import Box
from danqing.papercut.motifs import SLIMMEST, TOOTH_PITCH, blossom, crescent, dot, sawtooth
from danqing.papercut.outlines import STRIP, Motif

BAND = 0.115  # a frame's breadth, as a share of the page's width
RIM = 1.35 * STRIP  # paper left beside a frame's holes


@dataclass(frozen=True)
class Frame:
    window: np.ndarray
    edge: np.ndarray
    motifs: list[Motif]


def _ring(size: np.ndarray) -> np.ndarray:
    return size / 2 * heading(np.linspace(0, 2 * np.pi, 481))


def _round(page: np.ndarray, band: float, grain: float) -> Frame:
    """团花: one mirrored wedge, eight times. Each is a lotus petal, with a plum flower before the next."""
    outer, inner, wedge = page[0] / 2, page[0] / 2 - band, np.pi / 4
    angles = np.linspace(-wedge / 2, wedge / 2, 61)
    lobes = np.abs(np.cos(8 * angles)) ** 0.8
    edge = heading(angles) * (outer - band * 0.26 * (1 - lobes))[:, None]
    middle = inner + 0.5 * band
    foot = inner + RIM + SLIMMEST
    span = wedge / 2 - 0.42 * band / middle
    pitch = max(TOOTH_PITCH * grain, 0.1 * band)
    teeth = sawtooth(foot * heading(np.linspace(-span, span, 40)), 0.44 * band - RIM, pitch)
    arch = heading(angles[17:-17]) * (inner + band * (0.42 + 0.36 * lobes[17:-17]))[:, None]
    flower = blossom(middle * heading(wedge / 2), 0.5 * band - RIM, wedge / 2)
    turns = np.arange(8) * wedge - np.pi / 2
    motifs = [
        [turned(cut, turn) for cut in cuts for turn in turns]
        for cuts in (flower, [teeth] * bool(0.44 * band - RIM > STRIP), [crescent(arch, 0.06 * band)])
    ]
    return Frame(_ring(page - 2 * band), np.vstack([turned(edge[:-1], turn) for turn in turns]), motifs)


def _oval(page: np.ndarray, band: float, grain: float) -> Frame:
    """A scalloped edge, with a crescent under each scallop and a row of pearls within."""
    window = _ring(page - 2 * band)
    count = 4 * max(3, round(along(window)[-1] / band / 3.4))
    base = resampled(window, np.inf, least=24 * count + 1)
    outwards = normals(np.vstack([base[-2], base, base[1]]))[1:-1]
    phase = np.abs(np.cos(np.arange(len(base)) * np.pi / 24))[:, None]
    edge = base + outwards * band * (0.72 + 0.28 * phase**0.7)
    holes = []
    for peak in range(0, 24 * count, 24):
        near = np.arange(peak - 9, peak + 10) % (24 * count)
        holes.append(crescent((base + outwards * band * (0.3 + 0.42 * phase))[near], 0.075 * band))
    pearls = [dot(spot, 0.11 * band) for spot in (base + outwards * 0.3 * band)[:-1:24]]
    return Frame(window, edge[:-1], [holes, pearls])


def _lattice(page: np.ndarray, band: float, grain: float) -> Frame:
    """窗花: a square frame of linked coins (钱纹), with a flower in each corner."""
    inner, middle = page / 2 - band, page / 2 - band / 2
    corners = Box(-middle, middle).corners
    motifs = [blossom(corner, band / 2 - RIM, np.arctan2(*corner[::-1])) for corner in corners]
    for axis in (0, 1):
        count = max(1, round(2 * inner[axis] / (band - 1.5 * RIM)))
        pitch = 2 * inner[axis] / count
        cell = np.array([pitch / 2 - SLIMMEST, band / 2 - RIM])
        for number in range(count):
            for side in (-1, 1):
                centre = np.array([(number + 0.5) * pitch - inner[axis], side * middle[1 - axis]])
                motifs.append([(centre + cut)[:, :: 1 - 2 * axis] for cut in _coin(cell)])
    return Frame(Box(-inner, inner).corners, Box(-page / 2, page / 2).corners, motifs)


def _coin(half: np.ndarray) -> list[np.ndarray]:
    """Four leaves in a ring, or a lozenge where they would be too fine."""
    corners = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * half
    if half.min() < 3.6 * STRIP:
        return [corners] if half.min() > 1.5 * SLIMMEST else []
    trim = 0.8 * STRIP / np.hypot(*half)
    shares = np.linspace(trim, 1 - trim, 9)[:, None]
    leaves = [
        start + shares * (end - start) for start, end in zip(corners, np.roll(corners, 1, 0), strict=True)
    ]
    return [*(crescent(leaf, 0.19 * half.min()) for leaf in leaves), dot(np.zeros(2), 0.2 * half.min())]


DESIGNS: dict[str, Callable[[np.ndarray, float, float], Frame]] = {
    "round": _round,
    "oval": _oval,
    "lattice": _lattice,
}


def frame_for(name: str, page: np.ndarray, grain: float) -> Frame:
    """Centred on the origin. `page` is its width and height."""
    return DESIGNS[name](page, BAND * page[0], grain)
