"""Opens solid hair, clothes and fur with crescents, sawteeth and flowers that follow the form."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from danqing.curves import along, normals, resampled
from danqing.masks import blurred, depth, sampled
from danqing.papercut.figure import Figure
from danqing.papercut.flow import flow_in, streamlines
from danqing.papercut.motifs import SLIMMEST, TOOTH_PITCH, blossom, crescent, sawtooth
from danqing.papercut.outlines import STRIP, Motif
from danqing.resizing import resize

COARSE = 4  # Flow and tone are worked out on cells this many times as wide.
FINE = 2  # Likewise, the record of where there is still room.
WEB = 1.25 * STRIP  # paper between two cuts


def _runs(free: np.ndarray) -> np.ndarray:
    """`(count, 2)`: where each unbroken stretch starts and stops."""
    return np.flatnonzero(np.diff(free, prepend=False, append=False)).reshape(-1, 2)


class Sheet:
    """Paper that is being cut. `grain` is the size of the finest ornament."""

    def __init__(self, paper: np.ndarray, grain: float) -> None:
        self.grain, self.motifs = grain, list[Motif]()
        self.room = depth(paper[::FINE, ::FINE]) * FINE - 1.5 * FINE / 2

    def room_at(self, points: np.ndarray) -> np.ndarray:
        return sampled(self.room, points / FINE)

    def cut(self, *holes: np.ndarray, berth: float = 0.0) -> None:
        """`berth` keeps later cuts that much further off."""
        self.motifs.append(list(holes))
        reach, points = berth + 7 * self.grain, np.vstack(holes)
        low = np.maximum((points.min(0) - reach) / FINE, 0).astype(int)
        high = ((points.max(0) + reach) / FINE).astype(int)
        room = self.room[low[1] : high[1], low[0] : high[0]]
        rest = np.ones(room.shape, np.uint8)
        cv2.fillPoly(rest, [np.rint(hole / FINE - low).astype(np.int32) for hole in holes], 0)
        np.minimum(room, depth(rest) * FINE - berth, out=room)

    def stretches(
        self, line: np.ndarray, free: np.ndarray, shortest: float, longest: float
    ) -> Iterator[np.ndarray]:
        """The free parts of a line, long ones divided so that ties are left between them."""
        for start, stop in _runs(free):
            length = along(line[start:stop])[-1]
            if length >= shortest:
                parts = np.array_split(line[start:stop], int(length / longest) + 1)
                yield from (part[1:-1] for part in parts)


def _level_lines(values: np.ndarray, level: float, smoothing: float) -> Iterator[np.ndarray]:
    """Smooth lines round where coarse values pass the level, with the higher side on their normals."""
    edges, _ = cv2.findContours((values > level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    for edge in edges:
        if len(edge) > 12:
            line = gaussian_filter1d(edge[:, 0] * float(COARSE), smoothing / COARSE, axis=0, mode="wrap")
            yield resampled(line + (COARSE - 1) / 2, STRIP * 0.7)


def _seams(sheet: Sheet, hair: np.ndarray, solid: np.ndarray) -> None:
    """Parts two solids that would run together, such as long hair and a coat."""
    half = max(0.7 * sheet.grain, SLIMMEST)
    share = blurred(hair, 2) / (blurred(solid, 2) + 1e-3)
    for line in _level_lines(share, 0.5, 3 * sheet.grain):
        free = sampled(solid, line / COARSE) & (sheet.room_at(line) > WEB + half / 2)
        for part in sheet.stretches(line, free, 7 * sheet.grain, 34 * sheet.grain):
            sheet.cut(crescent(part, half))


def _trim(sheet: Sheet, away: np.ndarray, region: np.ndarray, reach: float) -> None:
    """A row of teeth that keeps its distance from an edge. `away` is the distance to that edge."""
    for line in _level_lines(away, (WEB + 1.6 * sheet.grain) / COARSE, 3.5 * sheet.grain):
        free = sampled(region, line / COARSE) & (sheet.room_at(line) > WEB + SLIMMEST / 2)
        free &= sheet.room_at(line + normals(line) * reach * 0.8) > WEB
        for part in sheet.stretches(line, free, 10 * sheet.grain, 30 * sheet.grain):
            sheet.cut(sawtooth(part, reach, TOOTH_PITCH * sheet.grain), berth=0.5 * sheet.grain)


def _strands(
    sheet: Sheet,
    flow: np.ndarray,
    region: np.ndarray,
    appeal: np.ndarray,
    length: float,
    berth: float,
    teeth: float = 0,
    shortest: int = 12,
) -> None:
    """Cuts along the flow, first and widest where `appeal`, from 0 to 1, is highest. Below 0 starts none."""
    grain, stride = sheet.grain, max(1, round(2 * sheet.grain / COARSE))
    seeds = np.argwhere((region & (appeal > 0))[::stride, ::stride])[:, ::-1] * stride
    seeds = seeds[sheet.room_at(seeds * COARSE) > WEB + SLIMMEST + teeth / 2]
    seeds = seeds[np.argsort(-sampled(appeal, seeds), kind="stable")]
    count = int(length / 2 / grain)
    lines = streamlines(flow, seeds.astype(float), grain / COARSE, count)
    inside, cells = sampled(region, lines), np.rint(lines * COARSE / FINE).astype(int)
    cells = cells[..., 1].clip(0, len(sheet.room) - 1) * sheet.room.shape[1] + cells[..., 0].clip(
        0, sheet.room.shape[1] - 1
    )
    room, halves = (
        sheet.room.reshape(-1),
        np.maximum(grain * (0.55 + 0.55 * sampled(appeal, seeds)), SLIMMEST),
    )
    for line, path, within, half in zip(lines * COARSE, cells, inside, halves.tolist(), strict=True):
        need = WEB + (teeth / 2 + SLIMMEST / 2 if teeth else half)
        if room[path[count]] < need:
            continue
        blocked = np.flatnonzero((room[path] < need - 0.3 * half) | ~within)
        start, stop = (
            blocked[blocked < count].max(initial=-1) + 1,
            blocked[blocked >= count].min(initial=len(line)),
        )
        if stop - start < shortest:
            continue
        spine = line[start:stop]
        if teeth:
            # Teeth stand on the outside of the bend, where they fan out.
            side = np.sign(normals(spine)[len(spine) // 2] @ (spine[len(spine) // 2] - spine.mean(0))) or 1
            spine = spine - normals(spine) * side * (teeth - SLIMMEST) / 2
            sheet.cut(sawtooth(spine, side * teeth, TOOTH_PITCH * grain), berth=berth)
        else:
            sheet.cut(crescent(spine, half), berth=berth)


def _flowers(sheet: Sheet, region: np.ndarray) -> None:
    radius = 4.6 * sheet.grain
    allowed = resize(region.view(np.uint8), sheet.room.shape) > 0
    while True:
        _, room, _, spot = cv2.minMaxLoc(sheet.room, allowed.view(np.uint8))
        if room < radius + WEB:
            return
        centre = np.array(spot, float) * FINE
        sheet.cut(*blossom(centre, radius, centre.sum()), berth=2.2 * sheet.grain)


def _rank(values: np.ndarray, region: np.ndarray) -> np.ndarray:
    """From 0 to 1 within the region, so that dark hair and fair hair are opened alike."""
    low, high = np.percentile(values[region], (10, 95))
    return ((values - low) / (high - low + 1e-4)).clip(0.01, 1)


def ornaments(paper: np.ndarray, figure: Figure, grain: float, detail: float) -> list[Motif]:
    """Holes for `paper`, the most telling first. `figure` covers the same ground at any size."""
    shape = [max(1, round(side / COARSE)) for side in paper.shape]
    maps = {name: resize(figure.maps[name], shape) for name in ("subject", "hair", "skin", "face", "fur")}
    light = resize(np.log(cv2.cvtColor(figure.rgb, cv2.COLOR_RGB2GRAY) + np.float32(12)), shape)
    sheet, cell = Sheet(paper, grain), grain / COARSE
    solid = (maps["subject"] > 0.5) & (maps["skin"] < 0.5)
    hair, fur = solid & (maps["hair"] > 0.5), solid & (maps["fur"] > 0.5)
    clothes, sparseness = solid & ~hair & ~fur, 1 - detail

    _seams(sheet, hair, solid)
    if detail == 0:
        return sheet.motifs
    for region in (hair, fur):
        if region.any():
            flow, sheen = flow_in(region, light, 4.2 * cell), _rank(blurred(light, 1.2 * cell), region)
            bright, spacing = (sheen - 0.9, 0.3) if region is hair else (sheen - 0.85, 2.5)
            _strands(sheet, flow, region, bright, 26 * grain, spacing * grain, teeth=3.4 * grain)
            # Long locks first, or short ones would leave them no room.
            berth = (2.6 * sparseness**2 + 1.2 * (region is fur)) * grain
            _strands(sheet, flow, region, sheen, 56 * grain, berth, shortest=26)
            _strands(sheet, flow, region, sheen, 30 * grain, berth, shortest=9)
    if clothes.any():
        _trim(sheet, depth((maps["skin"] < 0.5) & (maps["face"] < 0.5)), clothes, 4 * grain)
        folds = np.abs(blurred(light, 0.8 * cell) - blurred(light, 2.5 * cell))
        appeal = _rank(blurred(folds, cell), clothes) - 0.25
        _strands(
            sheet,
            flow_in(clothes, light, 4 * cell),
            clothes,
            appeal,
            48 * grain,
            (1.5 + 5 * sparseness) * grain,
        )
        _flowers(sheet, clothes)
    return sheet.motifs
