"""Makes a clean picture look like a real snapshot."""

import cv2
import numpy as np
from numpy.random import Generator

from danqing.resizing import resize


def degraded(rng: Generator, rgb: np.ndarray) -> np.ndarray:
    """Side light, a colour cast, poor exposure, softness, noise and JPEG, each by chance."""
    shape = rgb.shape[:2]
    light: np.ndarray = rgb.astype(np.float32) / 255
    if rng.random() < 0.4:
        shade = np.exp(rng.normal(-0.1, 0.4, (3, 3))).astype(np.float32)
        light *= cv2.resize(shade, shape[::-1], interpolation=cv2.INTER_CUBIC).clip(0.2)[..., None]
    grey = light.mean(2, keepdims=True)
    light = grey + (light - grey) * (0 if rng.random() < 0.08 else rng.uniform(0.6, 1.2))
    light = (light * np.exp(rng.normal(0, 0.06, 3) + rng.normal(0.05, 0.15))).clip(0, 1)
    haze = rng.uniform(0, 0.25) * (rng.random() < 0.3)
    light = haze + (1 - haze) * light ** np.exp(rng.normal(-0.1, 0.28))
    if rng.random() < 0.4:
        share = rng.uniform(0.3, 0.8)
        light = resize(light, tuple(round(side * share) for side in shape))
    light = light + rng.normal(0, rng.uniform(0, 0.035) * (rng.random() < 0.5), light.shape)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 98))]
    saved = cv2.imencode(".jpg", (light.clip(0, 1) * 255).astype(np.uint8), quality)[1]
    return resize(np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR)), shape)
