"""Sketches with their colours, and references that show the same subject in another pose."""

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.random import Generator
from pydantic import NonNegativeInt, PositiveInt

from danqing import lineart
from danqing.errors import InputError, checked
from danqing.masks import blurred
from danqing.modeling.configuration_anime import Role
from danqing.pictures import Picture
from danqing.train import lines
from danqing.train.cache import cached
from danqing.train.command import Materials
from danqing.train.labels import PORTRAIT
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page
from danqing.train.recipe import Settings

# The roles that each of the portrait probe's labels allows.
CLOTHES, FEATURES = (Role.TOP, Role.BOTTOM, Role.TRIM, Role.ACCENT), (Role.IRIS, Role.WHITE, Role.MOUTH)
ALLOWED = {"ground": (Role.GROUND,), "skin": (Role.SKIN, *FEATURES), "hair": (Role.HAIR,), "clothes": CLOTHES}
ANY_ROLE = 2 ** len(Role) - 1
View = Mapping[str, np.ndarray]


class ViewSettings(Settings):
    side: PositiveInt  # a multiple of 32
    sketches: PositiveInt  # of each part of a picture
    references: PositiveInt  # likewise
    pair_parts: PositiveInt  # parts taken from a picture with the artist's lines; others give one
    drawn: NonNegativeInt  # characters from the drawing program


class Views:
    """A view holds "colour" and "sketch" as RGB, and half-size "roles": a bit for each that is possible."""

    def __init__(self, materials: Materials, with_roles: bool) -> None:
        self.materials, self.pictures, self.with_roles = materials, materials.pictures, with_roles
        self.settings = settings = checked(ViewSettings, materials.settings, "data")
        if settings.side % 32:
            raise InputError("data: side must be a multiple of 32")
        # A row, a part of it, and the numbers of a sketch and a reference. Drawn characters have row -1.
        self.samples = [
            (row, part, sketch, settings.sketches + reference)
            for row in range(len(self.pictures))
            for part in range(settings.pair_parts if self.pictures.has(row, "line") else 1)
            for sketch in range(settings.sketches)
            for reference in range(settings.references)
        ]
        self.samples += [(-1, character, 0, 1) for character in range(settings.drawn)]

    def view(self, row: int, part: int, number: int) -> View:
        subject = [self.materials.seed, row + 1, part]

        def make() -> dict[str, np.ndarray]:
            shared, own = np.random.default_rng(subject), np.random.default_rng([*subject, number + 1])
            colour, sketch, roles = self._drawn(shared, own) if row < 0 else self._reposed(shared, own, row)
            sketch = cv2.cvtColor(lineart.firmed(_roughened(own, sketch)), cv2.COLOR_GRAY2RGB)
            return {"colour": colour, "sketch": sketch, "roles": roles[::2, ::2].astype(np.int16)}

        key = (self.pictures.fingerprint, self.settings.side, self.with_roles, subject, number)
        return cached(self.materials.cache / "anime", key, make, compress=False)

    def _drawn(self, shared: Generator, own: Generator) -> tuple[np.ndarray, ...]:
        page = draw_page(own, random_character(shared), self.settings.side)
        inked = page.colour * (1 - (1 - page.lines[..., None] / 255) * own.uniform(0.5, 1))
        return inked.astype(np.uint8), page.lines, 1 << page.roles.astype(np.int16)

    def _reposed(self, shared: Generator, own: Generator, row: int) -> tuple[np.ndarray, ...]:
        """Mirrored, turned and bent, which stands in for another pose."""
        colour, drawn, side = self.pictures.read(row), self.pictures.read(row, "line"), self.settings.side
        assert colour is not None
        roles = self._roles(row, colour)
        zoom = side / np.sqrt(np.sqrt(colour.size / 3) * min(colour.shape[:2])) * shared.uniform(0.95, 1.35)
        shape = [max(2, round(length * zoom * own.uniform(0.93, 1.07))) for length in colour.shape[:2]]
        spare = (np.array(shape[::-1]) - side).clip(0)
        centre = (
            np.array(shape[::-1]) / 2 + shared.uniform(-0.5, 0.5, 2) * spare + own.normal(0, 0.05 * side, 2)
        )
        centre[1] -= 0.7 * (centre[1] - side / 2) * (spare[1] > 0.3 * side)  # A tall figure keeps its head.
        grid = (np.dstack(np.meshgrid(range(side), range(side))) - side / 2) * (own.choice([-1, 1]), 1)
        grid = (
            grid @ cv2.getRotationMatrix2D((0, 0), own.normal(0, 7), own.uniform(0.88, 1.12))[:, :2] + centre
        )
        grid += cv2.resize(
            own.normal(0, 0.022 * side, (4, 4, 2)), (side, side), interpolation=cv2.INTER_CUBIC
        )

        def moved(picture: np.ndarray, how: int = cv2.INTER_LINEAR) -> np.ndarray:
            return cv2.remap(picture, grid.astype(np.float32), None, how, borderMode=cv2.BORDER_REFLECT)

        if drawn is not None and own.random() < 0.85:
            sketch = lineart.darkest_channel(lineart.on_white(Picture(drawn)))
        else:
            sketch = lines.any_manner(own, colour)
        roles = cv2.resize(roles, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        return (
            moved(lineart.resize(colour, shape)),
            moved(lineart.resize(sketch, shape)),
            moved(roles, cv2.INTER_NEAREST),
        )

    def _roles(self, row: int, colour: np.ndarray) -> np.ndarray:
        """Where the portrait probe is sure of a painted picture."""
        roles = np.full(colour.shape[:2], ANY_ROLE, np.int16)
        if self.with_roles:
            key = (self.pictures.fingerprint, row)
            chances = cached(self.materials.cache / "labels", key, lambda: PORTRAIT(colour))
            for label, allowed in ALLOWED.items():
                roles[lineart.resize(chances[label], colour.shape) > 0.65] = sum(
                    1 << role for role in allowed
                )
        return roles


def _roughened(rng: Generator, sketch: np.ndarray) -> np.ndarray:
    """Worn, and now and then gone over twice as with a pencil."""
    if rng.random() < 0.3:
        grid = np.dstack(np.meshgrid(*map(range, sketch.shape[::-1]))).astype(np.float32)
        grid += blurred(rng.normal(0, 25, grid.shape), 6)
        again = cv2.remap(sketch, grid, None, cv2.INTER_LINEAR, borderValue=255)
        sketch = np.minimum(sketch, 255 - (255 - again) // 2)
    return lines.worn(rng, sketch)
