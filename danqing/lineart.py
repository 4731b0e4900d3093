"""Lifts a drawing's ink off its paper, however the page was lit or scanned."""

import cv2
import numpy as np

from danqing.masks import blurred, grown
from danqing.pictures import Picture
from danqing.resizing import resize

SURVEY_SIDE = 192
DARKEST_SHADOW = 0.3  # of the brightest paper; anything darker is a solid black
FLARE = 0.2  # the palest that a solid black comes out in a photo
SOLID = 45  # the palest grey that counts as black
LEVELS = np.arange(256)


def on_white(picture: Picture) -> np.ndarray:
    """The drawing as RGB on pure white. One that is on pure white already comes back as it is."""
    rgb = picture.rgb
    if picture.alpha is not None and rgb.min() == 255:  # white lines on a transparent ground
        return cv2.cvtColor(255 - picture.alpha, cv2.COLOR_GRAY2RGB)
    survey = cv2.resize(rgb, (SURVEY_SIDE, SURVEY_SIDE), interpolation=cv2.INTER_NEAREST)
    if (survey.min(2) == 255).mean() > 0.4:
        return rgb
    usual, brightest = np.percentile(survey.max(2), [70, 99.5])
    if usual < 70 and brightest > usual + 90:  # light lines on a dark page
        return on_white(Picture(255 - rgb))
    paper = _paper(survey)
    # The paper's grain lies on both sides of its mean and ink only below, so the bright side measures it.
    ratio = survey.mean(2) / paper.mean(2).clip(1)
    middle, bright = np.percentile(ratio[ratio > 0.85 * np.percentile(ratio, 90) - 1e-6], [55, 92])
    white = max(middle - 2.2 * (bright - middle) - 0.02, 0.6 * middle, 0.01)
    even = cv2.divide(rgb, resize(paper.clip(1), rgb.shape), scale=255 / white)
    # A camera lifts solid blacks to a grey, through which the colours under them would show.
    black = np.percentile(ratio, 2) / white
    if 0 < black < FLARE:
        return cv2.LUT(even, ((LEVELS - 255 * black) / (1 - black)).round().clip(0, 255).astype(np.uint8))
    return even


def _paper(survey: np.ndarray) -> np.ndarray:
    """The page with nothing drawn on it."""
    smooth = cv2.medianBlur(survey, 3)
    blank = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((17, 17)))
    brightest = np.percentile(blank, 90, (0, 1))
    if brightest.min() > 235 and (smooth > brightest - 6).all(2).mean() > 0.4:
        return np.full_like(blank, brightest)  # A scan has no shadows, so its greys are drawn tones.
    solid = (blank < DARKEST_SHADOW * brightest).any(2)
    if solid.any():  # The paper under a solid black, or beyond the page's edge, is as the paper beside it.
        known = (~grown(solid, 2))[..., None] + np.float32(1e-6)
        beside = (
            blurred(np.maximum(blank, DARKEST_SHADOW * brightest) * known, 16) / blurred(known, 16)[..., None]
        )
        blank = np.where(known > 0.5, blank, beside).astype(np.uint8)
    return cv2.GaussianBlur(blank, (0, 0), 2)


def without_seals(lines: np.ndarray) -> np.ndarray:
    """Red paste is no outline, unless the drawing itself is in red."""
    red, green, blue = cv2.split(lines)
    paste = cv2.subtract(red, cv2.max(green, blue)) > 30
    if not paste.any():
        return lines
    seals = cv2.dilate(paste.view(np.uint8), np.ones((5, 5), np.uint8))
    inked = green < 200
    if np.count_nonzero(inked & (seals == 0)) < 0.3 * np.count_nonzero(inked):
        return lines
    return cv2.max(lines, cv2.merge([seals * np.uint8(255)] * 3))


def darkest_channel(lines: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(lines)
    return cv2.min(cv2.min(red, green), blue)


def firmed(lines: np.ndarray, toned: bool = False) -> np.ndarray:
    """Darkened until the firmest strokes are nearly black, so that pencil and hairlines read like ink.

    In a `toned` drawing the greys between the lines stay as they are.
    """
    darkest = lines if lines.ndim == 2 else darkest_channel(lines)
    counts = cv2.calcHist([darkest], [0], None, [256], [0, 256]).ravel()[:240]
    firmest = np.searchsorted(counts.cumsum(), 0.1 * counts.sum())
    gain = np.clip(205 / (255 - firmest), 1, 6)
    if gain == 1:
        return lines
    table = (255 - (255 - LEVELS) * gain).clip(0, 255).astype(np.uint8)
    if toned:
        greys = tones(darkest)
        strokes = cv2.LUT(cv2.divide(darkest, greys, scale=255), table)
        firm = cv2.min(cv2.multiply(strokes, greys, scale=1 / 255), darkest)
    else:
        firm = cv2.LUT(darkest, table)
    # Every channel loses as much, so that coloured pencil deepens and does not turn neon.
    return firm if lines.ndim == 2 else cv2.subtract(lines, cv2.merge([darkest - firm] * 3))


def tones(grey: np.ndarray) -> np.ndarray:
    """The greys that lie between the lines: washes, and screentone seen from afar. A solid black is none."""
    reach = 2 * round(grey.size**0.5 / 160) + 3
    closed = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return cv2.LUT(closed, np.where(LEVELS > SOLID, LEVELS, 255).astype(np.uint8))


def without_tones(grey: np.ndarray) -> np.ndarray:
    """The lines alone, and a hairline about each tone."""
    return cv2.divide(grey, cv2.dilate(tones(grey), np.ones((3, 3), np.uint8)), scale=255)


def ink_layer(lines: np.ndarray) -> np.ndarray:
    """RGBA that gives `lines` again over white, with no pale rim over any other colour."""
    palest = darkest_channel(lines)
    alpha = 255 - palest
    colours = [cv2.divide(cv2.subtract(channel, palest), alpha, scale=255) for channel in cv2.split(lines)]
    return cv2.merge([*colours, alpha])
