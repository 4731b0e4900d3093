"""The faint weave of silk and the fibres of sized paper."""

from functools import lru_cache

import cv2
import numpy as np

TILE = 768


@lru_cache(maxsize=8)
def _tile(material: str, seed: int) -> np.ndarray:
    """Noise of about unit size whose edges meet, shaped in the frequency domain."""
    rng = np.random.default_rng(seed)
    down, across = np.fft.fftfreq(TILE)[:, None], np.fft.rfftfreq(TILE)[None]

    def noise(tall: float, wide: float) -> np.ndarray:
        spectrum = np.fft.rfft2(rng.standard_normal((TILE, TILE), np.float32))
        field = np.fft.irfft2(spectrum * np.exp(-20 * ((down * tall) ** 2 + (across * wide) ** 2)))
        return field / field.std()

    if material == "silk":
        return 0.6 * noise(0.4, 9) + 0.5 * noise(9, 0.4) + 0.25 * noise(0.7, 70) + 0.18 * noise(25, 25)
    fibres = np.zeros((TILE, TILE), np.uint8)
    for start, course in zip(rng.uniform(24, TILE - 24, (500, 2)), rng.normal(0, 2, (500, 2)), strict=True):
        path = start + np.cumsum(course + np.cumsum(rng.normal(0, 0.7, (7, 2)), 0), 0)
        cv2.polylines(fibres, [path.astype(np.int32)], False, int(rng.integers(60, 255)), 1, cv2.LINE_AA)
    return 0.45 * noise(0.6, 0.6) + 0.25 * noise(2, 3) + 0.15 * noise(18, 18) - fibres / 200


def _laid(tile: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Threads grow with the picture, but more slowly."""
    zoom = max(1, (shape[0] * shape[1] / 1024**2) ** 0.25)
    side = round(TILE * zoom)
    # Enlarged with its far edges as neighbours, or the tiles would show their joins.
    tile = cv2.warpAffine(
        tile, np.eye(2, 3) * side / TILE, (side, side), None, cv2.INTER_CUBIC, cv2.BORDER_WRAP
    )
    below, beside = (max(0, length - side) for length in shape[:2])
    return cv2.copyMakeBorder(tile[: shape[0], : shape[1]], 0, below, 0, beside, cv2.BORDER_WRAP)


def grain(material: str, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """`(H, W)` float32 of about unit size: the same fibres that `texture` shows."""
    return _laid(_tile(material, seed).astype(np.float32), shape)


def texture(material: str, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """`(H, W)` uint8 to multiply by, a little under white."""
    if material == "plain":
        return np.full(shape[:2], 255, np.uint8)
    return _laid((251 + 2.6 * _tile(material, seed)).round().clip(0, 255).astype(np.uint8), shape)
