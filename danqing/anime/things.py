"""Tells one garment or prop from the next, where the roles say only "clothes" or "background"."""

from itertools import cycle

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.cluster.hierarchy import fcluster, linkage

from danqing.anime.scenery import props
from danqing.anime.schemes import GARMENTS, PROPS
from danqing.anime.tally import Tally
from danqing.masks import pieces
from danqing.modeling.configuration_anime import Role

UNLIKE = 0.44  # the cosine distance between the backbone's features of two different things
UNLIKE_IN_COMPANY = 0.36
MOST_PARTS = 80  # the largest regions, which are compared with one another; the rest follow them
SMALLEST_PART = 1 / 1500  # of the page
SMALLEST_THING = 1 / 120


def _grouped(tally: Tally, members: np.ndarray, features: np.ndarray, unlike: float) -> np.ndarray:
    """Each region's thing, counted from 1 for the largest; 0 for those that are no `members`."""
    parts = np.argsort(-tally.areas * members)[:MOST_PARTS]
    parts = parts[members[parts] & (tally.areas[parts] > SMALLEST_PART)]
    if len(parts) < 2:
        return members.astype(int)
    looks = tally.mean(features)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-9
    lengths, undrawn = (contact[parts][:, parts].toarray() for contact in tally.contacts)
    # Where no line parts two regions, a change of colour would show the stroke that closed the gap.
    apart = (1 - looks[parts] @ looks[parts].T).clip(0) * (1 - 2.5 * undrawn / (lengths + 0.01)).clip(0)
    groups = fcluster(linkage(apart[np.triu_indices(len(parts), 1)], "average"), unlike, "distance") - 1
    sums = np.eye(groups.max() + 1)[groups].T * tally.areas[parts]
    order = np.argsort(-sums.sum(1))[: max(1, (sums.sum(1) > SMALLEST_THING).sum())]
    centres = sums[order] @ looks[parts]
    nearest = (looks @ centres.T / np.linalg.norm(centres, axis=1)).argmax(1)
    for rank, group in enumerate(order):
        nearest[parts[groups == group]] = rank
    return members * (1 + tally.polled(np.eye(len(order))[nearest], ~members).argmax(1))


def _on_a_head(hair: np.ndarray, thing: np.ndarray) -> bool:
    """Whether it sits higher than most of the hair about it."""
    x, y, width, height = cv2.boundingRect(thing.view(np.uint8))
    top = max(0, y - height)
    rows = np.nonzero(hair[top : y + 5 * height // 2, x : x + width])[0] + top
    return len(rows) > 0.03 * thing.sum() > 0 and bool(np.nonzero(thing)[0].mean() < np.percentile(rows, 42))


def _heads(roles: np.ndarray) -> int:
    labels, areas = pieces((roles >= Role.SKIN) & (roles <= Role.MOUTH))
    hair, skin = (np.bincount(labels[roles == role], minlength=len(areas)) for role in (Role.HAIR, Role.SKIN))
    sizes = np.sqrt(hair * skin)
    return int((sizes > 0.3 * sizes.max()).sum())


def _placeless(features: np.ndarray) -> np.ndarray:
    """Without what says how far across the page they are, which parts a left sleeve from a right one."""
    columns = features.mean(0)
    curves = legvander(np.linspace(-1, 1, len(columns)), 3)[:, 1:]
    trends = np.linalg.qr((columns - columns.mean(0)).T @ curves)[0].astype(np.float32)
    return features - features @ trends @ trends.T


def dressed(tally: Tally, role_of: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Each region's place in `schemes.extended`. The largest garment keeps the colour of its role."""
    swatch_of, cloth, roles = role_of.copy(), role_of == Role.TOP, role_of[tally.small]
    # In company, the place on the page is what tells one person's shirt from the next one's.
    looks = (features, UNLIKE_IN_COMPANY) if _heads(roles) > 1 else (_placeless(features), UNLIKE)
    things = _grouped(tally, cloth | props(tally, role_of == Role.GROUND), *looks)
    garment_colours, prop_colours, small = cycle(GARMENTS), cycle(PROPS), things[tally.small]
    for number in range(1, things.max() + 1):
        thing = things == number
        if tally.areas[thing & cloth].sum() < 0.3 * tally.areas[thing].sum():
            swatch_of[thing] = next(prop_colours)
        elif _on_a_head(roles == Role.HAIR, small == number):
            swatch_of[thing] = Role.BOTTOM
        else:
            swatch_of[thing] = next(garment_colours)
    return swatch_of
