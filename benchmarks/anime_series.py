"""How well one reference keeps a drawn character's colours from page to page.

python benchmarks/anime_series.py [MODEL]
"""

import sys
from collections import defaultdict
from itertools import combinations

import numpy as np

import danqing
from danqing.modeling.configuration_anime import Role
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page

CHARACTERS, PAGES, SIDE, SEED = 12, 6, 640, 1000
ROLES = Role.HAIR, Role.SKIN, Role.IRIS, Role.TOP, Role.BOTTOM, Role.ACCENT
LEAST_PIXELS = 20


def commonest(pixels: np.ndarray) -> bytes:
    colours, counts = np.unique(pixels, axis=0, return_counts=True)
    return colours[counts.argmax()].tobytes()


def main(source: str = "anime") -> None:
    painter, agreements = danqing.load(source), defaultdict[Role, list[bool]](list)
    for index in range(CHARACTERS):
        rng = np.random.default_rng(SEED + index)
        who = random_character(rng)
        sheet, *pages = (draw_page(rng, who, SIDE) for _ in range(1 + PAGES))
        options = {"reference": (sheet.colour * (sheet.lines[..., None] / 255)).astype(np.uint8)}
        options |= painter.settle([page.lines for page in pages], **options)
        flats = [painter(page.lines, **options).layers[1].pixels for page in pages]
        for role in ROLES:
            parts = (flat[page.roles == role] for flat, page in zip(flats, pages, strict=True))
            colours = [commonest(part) for part in parts if len(part) >= LEAST_PIXELS]
            agreements[role] += [one == other for one, other in combinations(colours, 2)]
    for role, agreed in agreements.items():
        print(f"{role.name.lower()}: the same colour on {np.mean(agreed):.0%} of {len(agreed)} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:])
