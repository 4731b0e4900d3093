"""A red seal, placed in the void."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from danqing.inkwash.seal_stone import carved
from danqing.resizing import resize

BARE = 0.08  # the most ink that still counts as void
PASTE = (190, 44, 34)
SHARE = 0.055  # of the sheet's shorter side
SEARCH_SIDE = 200


def stamped(text: str, manner: str, ink: np.ndarray, shape: tuple[int, ...], seed: int) -> np.ndarray:
    """RGBA of the sheet's size. `ink` is the painting's density, at any size."""
    sheet = np.zeros((*shape, 4), np.uint8)
    paste = carved(text, manner, min(*shape, max(16, round(SHARE * min(shape)))), seed)
    coarse = resize(ink, [max(1, round(SEARCH_SIDE * side / max(ink.shape))) for side in ink.shape])
    zoom = np.divide(shape, coarse.shape)
    rows, columns = np.ceil(paste.shape / zoom).astype(int)
    corner = (zoom * placed(coarse, (rows, columns))).astype(int)
    top, left = corner.clip(0, np.subtract(shape, paste.shape))
    place = sheet[top : top + paste.shape[0], left : left + paste.shape[1]]
    place[..., :3], place[..., 3] = PASTE, 240 * paste
    return sheet


def placed(ink: np.ndarray, shape: tuple[int, int]) -> tuple[int, int]:
    """The top-left (row, column) for a seal of `shape` on an `(h, w)` map of ink density in [0, 1]."""
    size = np.clip(shape, 1, ink.shape)
    spare = ink.shape - size
    margin = np.minimum(round(0.04 * min(ink.shape)), spare // 2)
    rows, columns = np.ogrid[margin[0] : spare[0] - margin[0] + 1, margin[1] : spare[1] - margin[1] + 1]
    from_end, from_side = (
        (np.minimum(at, room - at) - edge) / min(ink.shape)
        for at, room, edge in zip((rows, columns), spare, margin, strict=True)
    )
    at_margin = np.minimum(from_end, from_side) <= 0.08

    def about(reach: int, pooled: np.ufunc) -> np.ndarray:
        """The ink under each place and within `reach` of it."""
        values = np.pad(ink.astype(float), reach, "edge")
        for axis in (0, 1):
            values = pooled.reduce(sliding_window_view(values, size[axis] + 2 * reach, axis), -1)
        return values[rows, columns]

    clearance = int(size.max() + 1) // 2
    crowding = about(2 * clearance, np.add) / (size + 4 * clearance).prod()
    # Painters keep to the sides rather than the top or foot, and weight a lower corner first.
    cost = 3 * from_side + from_end + 2 * crowding + 0.05 * (rows < spare[0] / 2)
    for reach in (clearance, 0):
        allowed = at_margin & (about(reach, np.maximum) <= BARE)
        if allowed.any():
            break
    else:
        covered = about(0, np.add) / size.prod()
        allowed = at_margin & (covered <= covered[at_margin].min() + 0.01)
    row, column = np.unravel_index(np.where(allowed, cost, np.inf).argmin(), cost.shape) + margin
    return int(row), int(column)
