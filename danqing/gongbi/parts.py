"""Snaps the segmenter's soft guesses to the regions that the lines enclose."""

import cv2
import numpy as np

from danqing.modeling.gongbi_palette import Part
from danqing.regions import borders, flood

SURE_OF_PAINT, SURE_OF_CHANGE = 0.6, 0.85
# Smallest areas, as shares of the page, that may split off the ground and off a painted region.
SMALLEST_FIND, SMALLEST_CHANGE = 3e-5, 8e-4
# How much of a stray's border with its host's part has to be drawn.
DRAWN_FIND, DRAWN_CHANGE = 0.35, 0.5
GROUND_MAJORITY = 0.35  # under a half, since training favours the rarer, painted parts
OPEN_BORDER_PULL = 1 / 50  # votes, as a share of the side, for each pixel of undrawn border


def snap(regions: np.ndarray, ink: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The regions and each one's `Part`, from `(parts, h, w)` probabilities.

    Where an outline is wide open, one region holds two things; the stray one is split off.
    """
    guess = shares.argmax(0).astype(np.uint8)
    parts = _vote(regions, ink, cv2.resize(guess, ink.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT))
    seeds, stray_parts, hosts = _strays(regions, parts, ink, shares)
    if not len(hosts):
        return regions, parts
    # Clear a margin around each stray, so that flooding carries it right up to its lines.
    strays, reach = seeds >= len(parts), 2 * round(regions.size**0.5 / 200) + 1
    near = cv2.dilate(strays.view(np.uint8), np.ones((reach, reach))) > 0
    seeds[near & ~strays & (np.isin(np.arange(len(parts)), hosts).take(regions) | ink)] = 0
    regions, all_parts = flood(seeds, ink), np.r_[parts, stray_parts]
    outlined = _outlined(regions, all_parts, ink, parts[hosts])
    renumbered = np.arange(len(all_parts), dtype=np.int32)
    renumbered[len(parts) :][~outlined] = hosts[~outlined]
    return renumbered.take(regions), all_parts


def _vote(regions: np.ndarray, ink: np.ndarray, guess: np.ndarray) -> np.ndarray:
    ballots = (regions * len(Part) + guess)[~ink]
    votes = np.bincount(ballots, minlength=(regions.max() + 1) * len(Part)).reshape(-1, len(Part))
    # A heart is part of a flower, and a region that is half flower and half leaf is still not ground.
    is_heart = votes[:, Part.HEART] > votes[:, Part.FLOWER]
    votes[:, Part.FLOWER] += votes[:, Part.HEART]
    votes[:, Part.HEART] = 0
    is_ground, parts = votes[:, Part.GROUND] >= GROUND_MAJORITY * votes.sum(1), 1 + votes[:, 1:].argmax(1)
    # A scrap that only the gap setting parts from a larger painted region takes that region's side.
    here, there, drawn = borders(regions, ink)
    pulled = ~drawn & ~is_ground[there] & (votes.sum(1)[here] < votes.sum(1)[there])
    np.add.at(votes, (here[pulled], parts[there[pulled]]), round(OPEN_BORDER_PULL * regions.size**0.5))
    parts = 1 + votes[:, 1:].argmax(1)
    parts[(parts == Part.FLOWER) & is_heart] = Part.HEART
    parts[is_ground] = Part.GROUND
    return parts.astype(np.uint8)


def _strays(
    regions: np.ndarray, parts: np.ndarray, ink: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers anew each blob that surely differs from its region. Returns the map, their parts and hosts."""
    voted, seeds = parts.take(regions), regions.copy()
    bare, found, hosts = voted == Part.GROUND, np.zeros(0, np.uint8), np.zeros(0, np.int32)
    for part in np.flatnonzero(shares.max((1, 2)) > SURE_OF_PAINT):
        if part == Part.HEART:
            continue
        share = cv2.resize(shares[part], regions.shape[::-1])
        differs = ((share > SURE_OF_CHANGE) | ((share > SURE_OF_PAINT) & bare)) & (voted != part) & ~ink
        count, blobs = cv2.connectedComponents(differs.view(np.uint8), connectivity=4)
        where = np.flatnonzero(differs)
        blob = blobs.ravel()[where].astype(int)
        worth = np.where(bare.ravel()[where], 1 / SMALLEST_FIND, 1 / SMALLEST_CHANGE)
        kept, host = np.bincount(blob, worth, count) > regions.size, np.zeros(count, np.int32)
        where, blob = where[kept[blob]], blob[kept[blob]]
        host[blob] = regions.ravel()[where]
        seeds.ravel()[where] = len(parts) + len(found) + kept.cumsum()[blob] - 1
        found, hosts = np.r_[found, np.full(kept.sum(), part, np.uint8)], np.r_[hosts, host[kept]]
    return seeds, found, hosts


def _outlined(regions: np.ndarray, parts: np.ndarray, ink: np.ndarray, host_parts: np.ndarray) -> np.ndarray:
    """Which strays have lines between them and their host's part.

    A leaf with a broken outline has. The segmenter's blur outside a whole outline has none.
    """
    here, there, drawn = borders(regions, ink)
    stray = here - (len(parts) - len(host_parts))
    facing_host = (stray >= 0) & (parts[there] == host_parts[stray.clip(0)])
    length = np.bincount(stray[facing_host], minlength=len(host_parts))
    inked = np.bincount(stray[facing_host], drawn[facing_host], len(host_parts))
    return inked >= np.where(host_parts == Part.GROUND, DRAWN_FIND, DRAWN_CHANGE) * length
