"""Chooses the strips that tie loose pieces to the rest."""

import cv2
import numpy as np
from scipy.spatial import cKDTree

from danqing.masks import sampled
from danqing.papercut.outlines import STRIP

SPECK, SMALL = 7 * STRIP**2, 150 * STRIP**2  # areas that take one bridge and two; larger pieces take three
LONGEST_EXTRA = 7 * STRIP  # A longer second bridge would show more than it holds.
FORBIDDEN = 1e6
Span = tuple[np.ndarray, np.ndarray]


def _cost(starts: np.ndarray, ends: np.ndarray, keep_clear: np.ndarray) -> np.ndarray:
    path = starts + np.multiply.outer(np.linspace(0.05, 0.95, 16), ends - starts)
    return np.linalg.norm(ends - starts, axis=-1) + FORBIDDEN * sampled(keep_clear, path).mean(0)


def _offers(shore: np.ndarray, mainland: cKDTree, keep_clear: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point of a piece's edge, the cost and the far end of its best bridge."""
    ends = mainland.data[mainland.query(shore)[1]]
    costs = _cost(shore, ends, keep_clear)
    if costs.min() < FORBIDDEN / 16 or len(shore) > 400:
        return costs, ends
    around = mainland.data[:: len(mainland.data) // 100 + 1]  # Every short way is barred, so look all round.
    detours = _cost(shore[:, None], around, keep_clear)
    return detours.min(1), around[detours.argmin(1)]


def bridges(
    labels: np.ndarray, areas: np.ndarray, keep_clear: np.ndarray, features: np.ndarray
) -> tuple[list[Span], list[int]]:
    """The bridges, and the pieces that are not worth one. The nearest piece is always joined next."""
    if len(areas) <= 2:
        return [], []
    edges, _ = cv2.findContours((labels > 0).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    points = np.vstack([edge[::3, 0] for edge in edges])
    owners, main = sampled(labels, points), int(areas.argmax())
    shores = {piece: points[owners == piece].astype(float) for piece in np.unique(owners).tolist()}
    newest = shores.pop(main)
    offers = {piece: (np.full(len(shore), np.inf), shore) for piece, shore in shores.items()}
    spans: list[Span] = []
    dropped = sorted(set(range(1, len(areas))) - {main, *shores})
    while shores:
        if len(newest):
            mainland = cKDTree(newest)
            for piece, shore in shores.items():
                (costs, ends), (old_costs, old_ends) = _offers(shore, mainland, keep_clear), offers[piece]
                offers[piece] = (
                    np.minimum(costs, old_costs),
                    np.where((costs < old_costs)[:, None], ends, old_ends),
                )
        piece = min(shores, key=lambda piece: offers[piece][0].min())
        newest, (costs, ends), area = shores.pop(piece), offers[piece], areas[piece]
        needed = sampled(features, newest).mean() > 0.3
        # A bridge should not be more to look at than the piece that it holds.
        worth = FORBIDDEN / 16 if needed else area / STRIP / 2 if area > SPECK / 2 else 0
        if costs.min() >= worth and area < SMALL * 4:
            dropped.append(piece)
            newest = newest[:0]
            continue
        apart, longest = 0.4 * np.ptp(newest, axis=0).max(), max(1.5 * costs.min(), 2.5 * STRIP)
        for _ in range(1 + (area > SPECK) + (area > SMALL)):
            best = costs.argmin()
            if costs[best] > longest:
                break
            spans.append((newest[best], ends[best]))
            longest = min(longest, LONGEST_EXTRA)
            costs = np.where(np.hypot(*(newest - newest[best]).T) > apart, costs, np.inf)
    return spans, dropped
