"""A figure becomes a pattern: outlines in millimetres that a cutter can follow."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from danqing.curves import resampled
from danqing.errors import InputError
from danqing.masks import blurred, filled
from danqing.papercut.figure import Figure
from danqing.papercut.frames import BAND, frame_for
from danqing.papercut.options import CUTTERS, PapercutOptions
from danqing.papercut.ornament import ornaments
from danqing.papercut.outlines import STRIP, Motif, admitted, area, as_hole, necks, simplified
from danqing.papercut.stays import stays
from danqing.papercut.sturdy import cuttable
from danqing.papercut.styles import styled

FINEST = 240  # No strip is finer than the page's side over this, however fine the cutter.
PAD = 8  # cells round the window, a multiple of the coarser grids' steps
FEWEST_STRIPS, FEWEST_FRAMED = 25, 45  # across the page's shorter side


@dataclass(frozen=True, eq=False)
class Pattern:
    loops: list[np.ndarray]  # the outer edge, then the holes; y runs down
    size: tuple[float, float]
    strip: float  # No strip or slit is narrower.

    @cached_property
    def narrowest_strip(self) -> float:
        """As measured on the outlines."""
        loops = [loop * STRIP / self.strip for loop in self.loops]
        for reach in (2.5, 6):
            found = necks(loops, reach * STRIP)
            if found.in_paper.any():
                return float(found.widths[found.in_paper].min() * self.strip / STRIP)
        return 6 * self.strip


def page_size(figure: Figure, options: PapercutOptions) -> np.ndarray:
    band = 0 if options.frame == "none" else BAND
    return options.width_mm * np.array([1, (1 - 2 * band) * figure.aspect + 2 * band])


def _refuse_too_small(page: np.ndarray, options: PapercutOptions) -> None:
    least = CUTTERS[options.cutter] * (FEWEST_STRIPS if options.frame == "none" else FEWEST_FRAMED)
    if page.min() < least - 1e-6:
        raise InputError(
            f"{options.width_mm:g} mm is too small for the {options.cutter}: "
            f"this design needs a width of at least {np.ceil(least * page[0] / page.min() - 1e-6):.0f} mm"
        )


def _padded(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.pad(cv2.resize(values, shape[::-1], interpolation=cv2.INTER_CUBIC), PAD, "edge")


def _hemmed(level: np.ndarray, subject: np.ndarray) -> np.ndarray:
    """Closes the figure where the page's edge cuts it off."""
    hem = subject - 0.5
    inset = PAD + round(1.5 * STRIP)
    hem[inset:-inset, inset:-inset] = -1
    return np.where(np.pad(np.ones(np.subtract(level.shape, 2 * PAD), bool), PAD), np.maximum(level, hem), -1)


def make_pattern(figure: Figure, options: PapercutOptions) -> Pattern:
    page_mm = page_size(figure, options)
    _refuse_too_small(page_mm, options)
    strip_mm = max(CUTTERS[options.cutter], np.sqrt(page_mm.prod()) / FINEST)
    page = page_mm * STRIP / strip_mm
    grain = max(STRIP, np.sqrt(page.prod()) / (85 + 100 * options.detail))
    frame = None if options.frame == "none" else frame_for(options.frame, page, grain)
    size = np.ptp(frame.window, axis=0) if frame else page
    shape, maps = (int(size[1]), int(size[0])), figure.maps
    origin = (np.array(shape[::-1]) - 1) / 2 + PAD

    level = _padded(styled(figure, shape, options.style), shape)
    subject, motifs = _padded(maps["subject"], shape), list[Motif]()
    if frame:
        window = resampled(np.vstack([frame.window, frame.window[0]]), STRIP) + origin
        inside = filled(level.shape, [window])
        sprigs, motifs = stays(inside & (subject > 0.5) & (level > 0), window, grain)
        level = np.maximum(level, blurred(sprigs | ~inside, 1.3) - 0.5)
        motifs += [[hole + origin for hole in motif] for motif in frame.motifs]
    else:
        level, inside = _hemmed(level, subject), np.ones(level.shape, bool)
    keep_clear = _padded(figure.keep_clear, shape) > 0.5
    features = _padded(maps["eyes"] + maps["lips"] + maps["brows"] + maps["nose"], shape) > 0.3
    paper, loops = cuttable(level, keep_clear, features, margin=0 if frame else PAD + 1)
    if not loops:
        raise InputError("nothing in the picture is large enough to cut at this width")

    within = np.pad((paper & inside)[PAD + 2 : -PAD - 2, PAD + 2 : -PAD - 2], 2)
    motifs += [[hole + PAD for hole in motif] for motif in ornaments(within, figure, grain, options.detail)]
    if frame:
        loops = [as_hole(frame.edge + origin)[::-1], *loops]
    loops = sorted(loops + admitted(loops, motifs), key=area)
    in_mm = [((simplified(loop) - origin + page / 2) * strip_mm / STRIP).clip(0, page_mm) for loop in loops]
    return Pattern(in_mm, (float(page_mm[0]), float(page_mm[1])), strip_mm)
