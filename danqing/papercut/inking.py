"""Redraws eyes, the parting of the lips and spectacles, with every line and slit sized for the cutter.

They are a few strips across, so widening the network's own lines would clog them.
"""

from dataclasses import replace

import cv2
import numpy as np

from danqing.curves import curve, ellipse, ribbon
from danqing.masks import SUBPIXEL_BITS, blurred
from danqing.papercut.features import Almond, Eye, Features
from danqing.papercut.rims import HINGE, NOSE_END, rim_outlines
from danqing.resizing import resize

FINER = 3  # Shapes are drawn this many times as large, for smooth edges.
KEPT, CUT = 1, 2
SPAN = np.linspace(-1, 1, 25)
SLANT = np.array([(0.6, -0.8), (0.8, 0.6)])  # of the glints on dark lenses
Mark = tuple[int, np.ndarray]


def _lens(shape: Almond, long: float, above: float, below: float, fullness: float = 1.0) -> np.ndarray:
    swell = (1 - SPAN**2) ** fullness
    return np.vstack([shape.at(SPAN * long, -above * swell), shape.at(SPAN * long, below * swell)[::-1]])


def _line(points: list[np.ndarray], half_width: float) -> np.ndarray:
    return ribbon(curve(points, 16), half_width)


def _eye(eye: Eye, unit: float, strip: float, yin: bool) -> list[Mark]:
    shape = eye.shape
    upper, lower = max(0.062 * unit, 1.2 * strip), max(0.03 * unit, 1.18 * strip)
    if eye.gaze is None:
        lid, spine = max(0.032 * unit, 0.75 * strip), replace(shape, sag=-0.06 * unit)
        clear = (
            KEPT if yin else CUT,
            _lens(shape, 0.95 * shape.long, shape.high + strip, shape.high + strip, 0.4),
        )
        return [clear, (CUT if yin else KEPT, _lens(spine, shape.long + strip, lid, lid, 0.5))]
    opening = max(shape.high - 0.055 * unit, 0.065 * unit, 1.1 * strip)
    iris = min(max(0.1 * unit, 0.9 * strip), 0.42 * shape.long)
    long = max(shape.long - 0.045 * unit, iris + 2.3 * strip)
    gaze = np.clip(eye.gaze, *np.array([-1, 1]) * max(long - iris - 2.3 * strip, 0))
    reach, gap = long + 2.1 * strip, 1.6 * strip
    marks = [(CUT, _lens(shape, reach, opening + upper + gap, 0, 0.55))]
    if yin:
        marks.insert(
            0,
            (
                KEPT,
                _lens(shape, reach + strip, opening + upper + gap + 1.3 * strip, opening + 2 * lower, 0.4),
            ),
        )
    marks.append((KEPT, _lens(shape, reach, opening + upper, opening + lower, 0.72)))
    if eye.anchor is not None and not yin:
        corner = shape.at(np.array(-long - 0.6 * strip), 0)
        bend = (corner + eye.anchor) / 2 - shape.axes[0] * 0.2 * abs((eye.anchor - corner) @ shape.axes[1])
        marks.append((KEPT, _line([corner, bend, eye.anchor], max(0.02 * unit, 0.58 * strip))))
    centre, tilt = shape.at(np.array(gaze), -0.25 * opening), np.arctan2(*shape.axes[0, ::-1])
    marks.append((CUT, _lens(shape, long, opening, opening, 0.9)))
    pupil = ellipse(centre, iris, max(iris, 1.5 * opening), tilt)
    within = (pupil - shape.centre) @ shape.axes.T
    within[:, 1] = within[:, 1].clip(-opening - upper / 2, opening + lower / 2)
    marks.append((KEPT, shape.centre + within @ shape.axes))
    glint = max(0.025 * unit, 0.68 * strip)
    if (slack := iris - glint - 1.2 * strip) > 0:
        marks.append((CUT, ellipse(centre + np.array([min(slack, 0.25 * iris), 0]), glint, glint)))
    return marks


def _spectacles(rims: list[np.ndarray], unit: float, strip: float) -> list[np.ndarray]:
    half = max(0.026 * unit, 0.6 * strip)
    outlines = [outline for rim in rims for outline in rim_outlines(rim, half)]
    if len(rims) == 2:
        left, right = (rim[NOSE_END] for rim in rims)
        outlines.append(_line([left, (left + right) / 2 - (0, 0.03 * unit), right], half))
    arms = [[rim[HINGE], rim[HINGE] + 0.5 * (rim[0] - rim.mean(0))] for rim in rims]
    return outlines + [_line(arm, half) for arm in arms]


def _marks(features: Features, strip: float, yin: bool) -> list[Mark]:
    unit, marks = features.unit, list[Mark]()
    if unit > 8 * strip:
        marks += [mark for eye in features.eyes for mark in _eye(eye, unit, strip, yin)]
    if mouth := features.mouth:
        slit, long = max(0.02 * unit, 0.75 * strip), 0.86 * mouth.long
        slit = max(slit, features.gape / 2)
        # The slit is wider than life, so the lips make way for it.
        lip = max(mouth.high - features.gape / 2 - 0.03 * unit, 0)
        upper, lower = (slit + max(share * lip, 1.3 * strip) for share in (0.65, 1.05))
        marks.append((KEPT, _lens(mouth, long + 1.7 * strip, upper, lower, 0.7)))
        marks.append((CUT, _lens(mouth, long, slit, slit, 0.6)))
        if yin:  # The lower lip is a crescent under the parting.
            chin = replace(
                mouth,
                centre=mouth.at(np.array(0), max(mouth.high, slit + 2.6 * strip)),
                sag=mouth.sag - 0.6 * mouth.high,
            )
            marks.append((CUT, _lens(chin, 0.55 * mouth.long, 0.8 * strip, 0.8 * strip)))
    style, other = (CUT, KEPT) if yin else (KEPT, CUT)
    marks += [(style, outline) for outline in _spectacles(features.rims, unit, strip * (1 + 0.2 * yin))]
    for rim in features.rims if features.shaded else []:
        marks.append((style, rim))
        for shift, long in ((-0.09, 0.17), (0.09, 0.12)) if not yin else ():
            glint = Almond(rim.mean(0) + np.array([shift * unit, 0]), SLANT, long * unit, 0, 0)
            marks.append((other, _lens(glint, glint.long, *[max(0.026 * unit, 0.68 * strip)] * 2)))
    return marks


def ink(level: np.ndarray, features: Features, scale: np.ndarray, strip: float, yin: bool) -> None:
    """Draws on `level`, which is positive in paper and `scale` times as large as the measured picture."""
    marks = _marks(features, strip / scale.mean(), yin)
    if not marks:
        return
    marks = [(kind, (outline + 0.5) * scale) for kind, outline in marks]
    points = np.vstack([outline for _, outline in marks])
    low, high = (points.min(0) - 4).clip(0).astype(int), (points.max(0) + 4).clip(0).astype(int)
    part = level[low[1] : high[1], low[0] : high[0]]
    if not part.size:
        return
    canvas = np.zeros(np.multiply(part.shape, FINER), np.uint8)
    for kind, outline in marks:
        corners = np.rint(((outline - low) * FINER - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(canvas, [corners], kind, shift=SUBPIXEL_BITS)
    kept, cut = (resize((canvas == kind).astype(np.float32), part.shape) for kind in (KEPT, CUT))
    drawn = (0.5 + part * 4).clip(0, 1) * (1 - kept - cut) + kept
    np.copyto(part, (blurred(drawn, 0.7) - 0.5) / 4, where=blurred(kept + cut, 1) > 0.02)
