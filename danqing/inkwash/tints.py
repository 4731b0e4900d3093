"""浅绛 and 青绿: thin colour over the finished ink."""

import numpy as np

from danqing.masks import blurred
from danqing.resizing import resize

OCHRE, INDIGO, AZURITE, MALACHITE = (
    np.array([(232, 194, 152), (178, 200, 200), (122, 172, 210), (150, 202, 168)], np.float32) / 255
)


def _mixed(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    return first + (second - first) * share.clip(0, 1)[..., None]


def tint(name: str, photo: np.ndarray, ink: np.ndarray, painted: np.ndarray) -> np.ndarray:
    """`(h, w, 3)` in [0, 1] to multiply by, at the photo's working size. It is white where not `painted`."""
    ink, side = resize(ink, photo.shape), photo[..., 0].size ** 0.5
    red, green, blue = blurred(photo, side / 100).transpose(2, 0, 1) + 20
    body = blurred(ink, side / 130)
    cover = (4 * (body - 0.02)).clip(0, 1) * painted
    if name == "qianjiang":
        # Rock and earth take the ochre; leaves, and hills blue with distance, take indigo.
        pigment = _mixed(OCHRE, INDIGO, 0.1 + 5 * (np.maximum(green, blue) - red) / (red + green + blue) * 2)
        return _mixed(np.ones(3, np.float32), pigment, 0.8 * cover)
    # Ochre at the foot of each form, malachite over its body, and azurite on its crest.
    broad = blurred(cover * (0.5 + body), side / 22)
    crest = np.gradient(broad, axis=0) * side / 5 + 1.5 * (body - blurred(body, side / 20))
    pigment = _mixed(_mixed(OCHRE, MALACHITE, 1.2 + 1.3 * crest), AZURITE, 1.2 * crest)
    return _mixed(np.ones(3, np.float32), pigment, cover)
