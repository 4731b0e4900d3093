"""Snaps the segmenter's soft guesses to the regions that the lines enclose."""

import cv2
import numpy as np

from danqing.modeling.gongbi_palette import Part
from danqing.regions import flood

SURE_OF_PAINT, SURE_OF_CHANGE = 0.62, 0.85
# Smallest areas, as shares of the page, that may split off the ground and off a painted region.
SMALLEST_FIND, SMALLEST_CHANGE = 3e-5, 1.2e-3


def snap(regions: np.ndarray, ink: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The regions and each one's `Part`, from `(parts, h, w)` probabilities.

    Where an outline is wide open, one region holds two things; what surely differs from it is split off.
    """
    guess = cv2.resize(
        shares.argmax(0).astype(np.uint8), regions.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT
    )
    parts = _vote(regions, ink, guess)
    hosts = parts[regions]
    on_ground, seeds, strays = hosts == Part.GROUND, regions.copy(), np.zeros(regions.shape, bool)
    for part in np.flatnonzero(shares.max((1, 2)) > SURE_OF_PAINT):
        if part == Part.HEART:
            continue
        share = cv2.resize(shares[part], regions.shape[::-1])
        sure = (share > SURE_OF_CHANGE) | ((share > SURE_OF_PAINT) & on_ground)
        count, blobs = cv2.connectedComponents((sure & (hosts != part) & ~ink).view(np.uint8), connectivity=4)
        where = np.flatnonzero(blobs > 0)
        blob = blobs.ravel()[where]
        worth = np.where(on_ground.ravel()[where], 1 / SMALLEST_FIND, 1 / SMALLEST_CHANGE)
        kept = np.bincount(blob, worth, count) > regions.size
        where, blob = where[kept[blob]], blob[kept[blob]]
        seeds.ravel()[where], strays.ravel()[where] = len(parts) + kept.cumsum()[blob] - 1, True
        parts = np.r_[parts, np.full(kept.sum(), part, np.uint8)]
    if not strays.any():
        return regions, parts
    # Clear a margin of each stray's old region, so that flooding carries it right up to its lines.
    reach = 2 * round(regions.size**0.5 / 200) + 1
    near = cv2.dilate(strays.view(np.uint8), np.ones((reach, reach))) > 0
    is_host = np.bincount(regions[strays], minlength=len(parts)) > 0
    seeds[near & ~strays & (is_host[regions] | ink)] = 0
    return flood(seeds, ink), parts


def _vote(regions: np.ndarray, ink: np.ndarray, guess: np.ndarray) -> np.ndarray:
    ballots = (regions * len(Part) + guess)[~ink]
    votes = np.bincount(ballots, minlength=(regions.max() + 1) * len(Part)).reshape(-1, len(Part))
    # A heart is part of a flower, and a region that is half flower and half leaf is still not ground.
    is_heart = votes[:, Part.HEART] > votes[:, Part.FLOWER]
    votes[:, Part.FLOWER] += votes[:, Part.HEART]
    parts = 1 + votes[:, 1:].argmax(1)
    parts[(parts == Part.FLOWER) & is_heart] = Part.HEART
    parts[2 * votes[:, Part.GROUND] >= votes.sum(1)] = Part.GROUND
    return parts.astype(np.uint8)
