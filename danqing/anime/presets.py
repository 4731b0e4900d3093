"""Colour schemes for a character. Each gives one colour for each role, in the order of `Role`."""

from dataclasses import dataclass

import numpy as np
from PIL import ImageColor


@dataclass(frozen=True)
class Preset:
    title: str
    skin: str
    hair: str
    iris: str
    top: str
    bottom: str
    trim: str
    accent: str

    def palette(self) -> np.ndarray:
        """`(roles, 3)` in [0, 1]."""
        face = ("#ffffff", self.skin, self.hair, self.iris, "#fdfcff", "#d9807f")
        colours = (*face, self.top, self.bottom, self.trim, self.accent)
        return np.array([ImageColor.getrgb(colour) for colour in colours], np.float32) / 255


PRESETS = {
    "chestnut": Preset(
        "Chestnut", "#fde0c8", "#a9683f", "#3f9c8c", "#7fb0c9", "#4a5a86", "#fbf3e4", "#d9564a"
    ),
    "sakura": Preset("Sakura", "#ffe8dc", "#f4b0c4", "#b5508c", "#bfdcb0", "#a8688a", "#fff8ee", "#d9466b"),
    "school": Preset("School", "#fce2cf", "#565070", "#8a5a3c", "#7487bd", "#46568a", "#f2f4fa", "#cf4148"),
    "sunflower": Preset(
        "Sunflower", "#fddcbc", "#f5d07a", "#4a8fd4", "#e8845a", "#5f7f9e", "#fff6e0", "#4f9a6a"
    ),
    "frost": Preset("Frost", "#fdeae2", "#d5dcf0", "#5aa6e0", "#6f86c2", "#454d78", "#f4f7ff", "#e6b85c"),
    "ember": Preset("Ember", "#e9b88f", "#cf5038", "#e0a030", "#5d5866", "#8a6a50", "#efe0c4", "#e0a030"),
    "cocoa": Preset("Cocoa", "#ad7650", "#4d3a3c", "#c08a3a", "#f0bd4c", "#3f8a8c", "#fff4de", "#d4503f"),
    "forest": Preset("Forest", "#d9a074", "#6b4a36", "#5c9a48", "#86a866", "#8c6a48", "#f2e8cc", "#c0603c"),
}
