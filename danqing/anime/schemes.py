"""Palettes by role: from a preset, a seed, or a reference that shows someone else."""

import cv2
import numpy as np

from danqing.anime.presets import PRESETS
from danqing.anime.swatches import Swatches
from danqing.modeling.configuration_anime import Role

OUTFIT = [Role.TOP, Role.BOTTOM, Role.TRIM, Role.ACCENT]
# Further colours are mixed from the scheme's own, so that they suit it: two roles, and the second's share.
GARMENT_MIXES = [
    (Role.ACCENT, Role.TRIM, 0.25),
    (Role.TRIM, Role.HAIR, 0.15),
    (Role.IRIS, Role.TRIM, 0.3),
    (Role.BOTTOM, Role.ACCENT, 0.4),
]
PROP_MIXES = [
    (Role.TRIM, Role.HAIR, 0.3),
    (Role.TRIM, Role.IRIS, 0.35),
    (Role.GROUND, Role.TOP, 0.4),
    (Role.TRIM, Role.ACCENT, 0.3),
    (Role.GROUND, Role.BOTTOM, 0.3),
]
GARMENTS = [Role.TOP, *range(len(Role), len(Role) + len(GARMENT_MIXES))]
PROPS = [GARMENTS[-1] + 1 + number for number in range(len(PROP_MIXES))]


def extended(palette: np.ndarray) -> np.ndarray:
    """The roles' colours, followed by those that `GARMENTS` and `PROPS` number."""
    mixes = [palette[a] + share * (palette[b] - palette[a]) for a, b, share in GARMENT_MIXES + PROP_MIXES]
    return np.r_[palette, mixes]


def _converted(colours: np.ndarray, code: int) -> np.ndarray:
    return cv2.cvtColor(np.ascontiguousarray(colours[None], np.float32), code)[0]


def preset_palette(name: str, seed: int) -> np.ndarray:
    """A seed takes hair and eyes from other presets, and turns the outfit's hues together."""
    palette = PRESETS[name].palette()
    if seed:
        rng, others = np.random.default_rng(seed), [preset.palette() for preset in PRESETS.values()]
        for role in (Role.HAIR, Role.IRIS):
            palette[role] = others[rng.integers(len(others))][role]
        outfit = _converted(others[rng.integers(len(others))][OUTFIT], cv2.COLOR_RGB2HSV)
        outfit[:, 0] = (outfit[:, 0] + rng.uniform(-60, 60)) % 360
        palette[OUTFIT] = _converted(outfit, cv2.COLOR_HSV2RGB)
    return palette


def _freshened(colours: np.ndarray, darkest: float, lightest: float) -> np.ndarray:
    """A painting's colours have its shadows and haze in them, which the flats must not repeat."""
    hsv = _converted(colours, cv2.COLOR_RGB2HSV)
    hsv[:, 1] = 0.72 * np.tanh(2.1 * hsv[:, 1])
    hsv[:, 2] = darkest + (lightest - darkest) * hsv[:, 2] ** 0.8
    return _converted(hsv, cv2.COLOR_HSV2RGB)


def _skin(swatches: Swatches) -> np.ndarray | None:
    """The reference's, if it shows a face and the colour is one that skin can be."""
    tone = swatches.of_role(Role.SKIN)
    if tone is None or swatches.of_role(Role.HAIR) is None:
        return None
    hue, saturation, value = _converted(swatches.tones, cv2.COLOR_RGB2HSV)[tone]
    if not (8 < hue < 42 and 0.04 < saturation < 0.65 and value > 0.3):
        return None
    if swatches.is_flat:
        return swatches.tones[tone]
    if swatches.of_role(Role.IRIS) is None:
        return None
    # A painted face is tinted by its light, so only its depth is taken.
    skins = np.array([preset.palette()[Role.SKIN] for preset in PRESETS.values()])
    brightest = (
        swatches.tones[swatches.shares[Role.SKIN] > 0.3 * swatches.shares[Role.SKIN].max()].sum(1).max()
    )
    return skins[np.abs(skins.sum(1) - 1.15 * brightest).argmin()]


def borrowed_palette(swatches: Swatches, preset: np.ndarray) -> np.ndarray:
    """A character sheet's colours are kept. Other roles take vivid ones that stand out from those before."""
    palette, taken, skin = preset.copy(), [Role.GROUND, Role.SKIN], _skin(swatches)
    palette[Role.SKIN] = preset[Role.SKIN] if skin is None else skin
    common = np.sqrt(swatches.shares[[Role.GROUND, Role.HAIR, *OUTFIT]].sum(0)) + 0.02
    ranges = {Role.HAIR: (0.2, 1.0), Role.TOP: (0.45, 1.0), Role.BOTTOM: (0.3, 0.7), Role.ACCENT: (0.6, 1.0)}
    for role, lightness in (ranges | {Role.IRIS: (0.5, 0.9), Role.TRIM: (0.95, 1.0)}).items():
        own, tones = swatches.of_role(role), _freshened(swatches.tones, *lightness)
        if role == Role.TRIM:
            tones = 0.75 + 0.25 * tones
        if own is not None and swatches.is_flat:
            palette[role] = swatches.tones[own]
        elif own is not None and role == Role.HAIR and skin is not None:
            palette[role] = tones[own]
        else:
            lab, others = (_converted(colours, cv2.COLOR_RGB2LAB) for colours in (tones, palette[taken]))
            novelty = (np.linalg.norm(lab[:, None] - others, axis=2).min(1) / 45).clip(0, 1) ** 3
            vividness = 0.06 + np.ptp(swatches.tones, axis=1)
            palette[role] = tones[((common + np.sqrt(swatches.shares[role])) * vividness * novelty).argmax()]
        taken.append(role)
    return palette
