"""Decides what is paper, from the networks' probabilities or, without a face, from the photo."""

import cv2
import numpy as np

from danqing.masks import blurred, grown, holes_filled, opened, shrunk, tidied, touching
from danqing.papercut.faces import Maps

PEN = 3  # a line's width at working size


def portrait_paper(maps: Maps, unit: float, spectacled: bool) -> Maps:
    """Gives "paper", and "subject" with the same edge."""
    drawn, face = blurred(maps["drawn"], 1.0), blurred(grown(maps["face"] > 0.5, 0.15 * unit), 3)
    # A line that the network is unsure of is faint, but still stands out from the skin beside it.
    lines = drawn - 0.8 * blurred(drawn, 3.2) - (0.3 - 0.2 * face)
    if spectacled:  # Half-seen rims would come out as crumbs; inking draws them whole.
        lines -= 0.9 * maps["glasses"] * (1 - maps["brows"] - maps["nose"]).clip(0)
    # Hands and other stray skin come out as blots, so only the face and neck are left open.
    skin = holes_filled(
        touching(np.maximum(maps["skin"], maps["face"]) > 0.5, maps["face"] > 0.5), unit**2 / 2
    )
    solids = np.maximum(blurred(drawn, 2.6), 0.75 * blurred(maps["subject"] - skin, 2)) - 0.5
    bare = blurred(grown(skin, 4), 2.5)
    hair = (
        blurred(np.minimum(2 * maps["hair"], 1.5 * drawn), 2)
        - 0.5
        - maps["lips"]
        - maps["eyes"]
        - maps["brows"]
    )
    level = np.maximum(bare * lines + (1 - bare) * solids / 2, hair / 2)

    # The line round a turned face belongs outside its far cheek, which it would otherwise make gaunt.
    cheeks = blurred(maps["cheeks"] * (1 - maps["glasses"] - maps["nose"]).clip(0), 2.5)
    level -= 0.5 * cheeks * (maps["hair"] < 0.6)

    body = holes_filled((level > 0) | (maps["subject"] > 0.7) | grown(maps["face"] > 0.5, PEN), unit**2 / 4)
    body = blurred(body, 2) * face + blurred(opened(body, 0.05 * unit), 3.5) * (1 - face)
    outline = np.minimum(body - 0.5, 0.5 - blurred(shrunk(body > 0.5, PEN), 1))
    level = np.minimum(np.maximum(level, outline / 2), (body - 0.45) / 2)
    return {"paper": (0.5 + 2 * level).clip(0, 1), "subject": body}


def thing_paper(rgb: np.ndarray, subject: np.ndarray) -> np.ndarray:
    """A solid shape, with its brightest markings cut out."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    markings = blurred(grey, 2.6) - blurred(grey, 9)
    inland = shrunk(subject > 0.5, 7)
    level = max(np.percentile(markings[inland], 86), 6) if inland.any() else 255
    cuts = tidied(opened((markings > level) & inland, 2), 130)
    return np.minimum(subject, 1 - blurred(cuts, 2))
