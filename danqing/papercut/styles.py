"""阳刻 and 阴刻: the network's probabilities become a level that is positive in paper."""

import cv2
import numpy as np

from danqing.lineart import resize
from danqing.masks import blurred, grown, shrunk, smoothed, tidied
from danqing.papercut.figure import Figure
from danqing.papercut.inking import ink
from danqing.papercut.outlines import STRIP
from danqing.papercut.sturdy import field_of, thickened

PEN = 3  # a line's width at working size


def _kept_lines(figure: Figure) -> np.ndarray:
    """At working size. A line that the network is unsure of is faint, but still stands out from skin."""
    maps = figure.maps
    if not figure.faces:
        return maps["paper"] - 0.5
    paper = blurred(maps["paper"], 0.9)
    lines = paper - 0.1 - 0.8 * blurred(paper, 3.2)
    # Half-seen spectacles would come out as crumbs; inking draws them whole.
    if any(features.rims for features in figure.features):
        lines -= 0.6 * maps["glasses"] * (1 - maps["brows"] - maps["nose"]).clip(0)
    clothed = blurred(maps["subject"], 2) - blurred(maps["skin"] + maps["face"], 2)
    solids = np.maximum(blurred(paper, 2.2), clothed * 0.75) - 0.5
    bare = blurred(grown((maps["skin"] > 0.5) | (maps["face"] > 0.5), 4), 2.5)
    hairy = blurred(maps["hair"], 1.5) - 0.5 - maps["lips"] - maps["eyes"] - maps["brows"]
    level = np.maximum(bare * lines + (1 - bare) * solids * 0.5, hairy * 0.5)

    body = blurred(tidied((level > 0) | (maps["subject"] > 0.7), figure.faces[0].unit ** 2 / 4), 2.2)
    outline = np.minimum(body - 0.5, 0.5 - blurred(shrunk(body > 0.5, PEN), 1))
    return np.minimum(np.maximum(level, outline * 0.5), (body - 0.35) * 0.5)


def _cut_lines(figure: Figure, drawn: np.ndarray) -> np.ndarray:
    """The figure is solid, and what 阳刻 would keep on its skin is cut."""
    maps = {
        name: resize(figure.maps[name], drawn.shape) for name in ("skin", "eyes", "brows", "lips", "subject")
    }
    body = smoothed(tidied(drawn | (maps["subject"] > 0.7), drawn.size / 50), 2)
    bare = ~drawn & body & (maps["skin"] > 0.2)
    lines = drawn & (grown(bare, 1.1 * STRIP) | (maps["brows"] > 0.4))
    lines &= shrunk(body, 2.4 * STRIP) & ~grown(maps["eyes"] > 0.4, 1.5 * STRIP)
    lips = grown(maps["lips"] > 0.3, 0.8 * STRIP)
    cuts = thickened(field_of(blurred(tidied(lines & ~lips, 3 * STRIP**2), 1.5) - 0.5), 0.75 * STRIP) > 0
    teeth = ~drawn & shrunk(~tidied(~smoothed(maps["lips"] > 0.3, 3), drawn.size / 50), 1.5 * STRIP)
    return (blurred(body & ~cuts & ~teeth, 1.5) - 0.5) / 4


def styled(figure: Figure, shape: tuple[int, int], style: str) -> np.ndarray:
    level, yin = cv2.resize(_kept_lines(figure), shape[::-1], interpolation=cv2.INTER_CUBIC), style == "yin"
    if yin and figure.faces:
        level = _cut_lines(figure, level > 0)
    for features in figure.features:
        ink(level, features, np.array(shape[::-1]) / figure.rgb.shape[1::-1], STRIP, yin)
    return level
