"""阳刻 and 阴刻: a figure becomes a level that is positive in paper."""

import cv2
import numpy as np

from danqing.masks import blurred, grown, holes_filled, opened, shrunk, smoothed, without_specks
from danqing.papercut.figure import Figure
from danqing.papercut.inking import ink
from danqing.papercut.outlines import STRIP
from danqing.papercut.sturdy import field_of, thickened
from danqing.resizing import resize


def _cut_lines(figure: Figure, drawn: np.ndarray) -> np.ndarray:
    """The figure is solid, and the lines that 阳刻 would keep on its skin are cut."""
    names = ("eyes", "brows", "nose", "lips", "glasses", "subject")
    eyes, brows, nose, lips, glasses, body = (resize(figure.maps[name], drawn.shape) > 0.45 for name in names)
    unit = figure.faces[-1].unit * drawn.shape[1] / figure.rgb.shape[1]
    solids = opened(drawn, max(0.08 * unit, STRIP)) & ~brows & ~nose
    lines = drawn & ~solids | solids & grown(~drawn & body, 1.2 * STRIP)
    lines &= shrunk(body, 0.06 * unit + 1.4 * STRIP) & ~grown(eyes | glasses & ~brows, 0.06 * unit)
    lines = without_specks(lines & ~grown(lips, 0.13 * unit) | nose & drawn, 5 * STRIP**2)
    cuts = thickened(field_of(blurred(lines, 2) - 0.45), 0.75 * STRIP) > 0
    teeth = ~drawn & holes_filled(smoothed(lips, 0.04 * unit), unit**2)
    return (blurred(body & ~cuts & ~teeth, 1.5) - 0.5) / 4


def styled(figure: Figure, shape: tuple[int, int], style: str) -> np.ndarray:
    level, yin = (
        cv2.resize((figure.maps["paper"] - 0.5) / 2, shape[::-1], interpolation=cv2.INTER_CUBIC),
        style == "yin",
    )
    if yin and figure.faces:
        level = _cut_lines(figure, level > 0)
    for features in figure.features:
        ink(level, features, np.array(shape[::-1]) / figure.rgb.shape[1::-1], STRIP, yin)
    return level
