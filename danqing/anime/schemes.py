"""Palettes by role: from a preset, a seed, or a reference that shows someone else."""

import cv2
import numpy as np

from danqing.anime.presets import PRESETS
from danqing.modeling.configuration_anime import Role

OUTFIT = [Role.TOP, Role.BOTTOM, Role.TRIM, Role.ACCENT]
# The least share of a reference in which a role counts as seen.
SEEN = {Role.SKIN: 2e-3, Role.HAIR: 2e-3, Role.IRIS: 4e-5} | dict.fromkeys(OUTFIT, 3e-3)


def _hsv(colours: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(np.ascontiguousarray(colours[None], np.float32), cv2.COLOR_RGB2HSV)[0]


def preset_palette(name: str, seed: int) -> np.ndarray:
    """A seed takes hair and eyes from other presets, and turns the outfit's hues together."""
    palette = PRESETS[name].palette()
    if seed:
        rng, others = np.random.default_rng(seed), [preset.palette() for preset in PRESETS.values()]
        for role in (Role.HAIR, Role.IRIS):
            palette[role] = others[rng.integers(len(others))][role]
        outfit = _hsv(others[rng.integers(len(others))][OUTFIT])
        outfit[:, 0] = (outfit[:, 0] + rng.uniform(-60, 60)) % 360
        palette[OUTFIT] = cv2.cvtColor(outfit[None], cv2.COLOR_HSV2RGB)[0]
    return palette


def main_colours(rgb: np.ndarray, count: int) -> np.ndarray:
    """In [0, 1]; the commonest and most vivid first, and no two alike."""
    pixels = cv2.resize(rgb, (64, 64), interpolation=cv2.INTER_NEAREST).reshape(-1, 3) / np.float32(255)
    _, bins, counts = np.unique(
        (pixels * 5.99).astype(int) @ (36, 6, 1), return_inverse=True, return_counts=True
    )
    means = np.stack([np.bincount(bins, channel) for channel in pixels.T], 1) / counts[:, None]
    appeal, chosen = np.sqrt(counts) * (0.05 + np.ptp(means, axis=1)) * means.max(1), []
    for _ in range(count):
        chosen.append(means[appeal.argmax()])
        appeal = appeal * (np.linalg.norm(means - chosen[-1], axis=1) / 0.4).clip(0, 1) ** 2
    return np.array(chosen, np.float32)


def borrowed_palette(rgb: np.ndarray, read: np.ndarray, seen: np.ndarray, preset: np.ndarray) -> np.ndarray:
    """A role that the reference lacks takes one of its main colours. Skin stays a colour that skin can be."""
    palette, spare = preset.copy(), iter(main_colours(rgb, len(SEEN)))
    # A role's mean takes in its shadows and its neighbours, so the nearest of the main colours is used.
    clean = main_colours(rgb, 16)
    nearest = clean[np.linalg.norm(read[:, None] - clean, axis=2).argmin(1)]
    for role in (Role.TOP, Role.HAIR, Role.BOTTOM, Role.IRIS, Role.ACCENT, Role.TRIM):
        palette[role] = nearest[role] if seen[role] > SEEN[role] else next(spare)
    hue, saturation, value = _hsv(read)[Role.SKIN]
    if seen[Role.SKIN] > SEEN[Role.SKIN] and 8 < hue < 42 and 0.06 < saturation < 0.65 and value > 0.3:
        palette[Role.SKIN] = read[Role.SKIN]
    return palette
