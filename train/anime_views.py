"""Sketches with their colours, and references that show the same subject in another pose."""

import hashlib
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from numpy.random import Generator
from pydantic import NonNegativeInt, PositiveInt
from tqdm import tqdm

from danqing import lineart
from danqing.errors import InputError, checked
from danqing.masks import blurred, grown
from danqing.modeling.configuration_anime import Role
from danqing.pictures import Picture
from danqing.resizing import resize
from danqing.train import lines
from danqing.train.cache import cached
from danqing.train.command import Materials
from danqing.train.labels import FIGURE
from danqing.train.labels.roles import ANY_ROLE, possible_roles
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page
from danqing.train.recipe import Settings

View = Mapping[str, np.ndarray]
# The number of a drawn character's nearest view. Painting works larger than training, so eyes get that big.
CLOSE_UP = 2


class ViewSettings(Settings):
    side: PositiveInt  # a multiple of 32
    sketches: PositiveInt  # of each part of a picture
    references: PositiveInt  # likewise
    pair_parts: PositiveInt  # parts taken from a picture with the artist's lines; others give one
    drawn: NonNegativeInt  # characters from the drawing program
    close_ups: NonNegativeInt = 0  # of those characters, how many also have a sketch of the face alone


class Views:
    """A view holds "colour" and "sketch" as RGB, and half-size "roles": a bit for each that is possible."""

    def __init__(self, materials: Materials, with_roles: bool) -> None:
        self.materials, self.pictures = materials, materials.pictures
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
        self.samples += [(-1, character, CLOSE_UP, 1) for character in range(settings.close_ups)]
        self.probe = (
            hashlib.sha256(FIGURE.file(".safetensors").read_bytes()).hexdigest() if with_roles else None
        )
        if with_roles:  # Ahead of the data loader's workers, which cannot use a GPU.
            with ThreadPoolExecutor(min(12, os.cpu_count() or 1)) as pool:
                jobs = pool.map(lambda row: self._labelled(row)[1].shape, range(len(self.pictures)))
                list(tqdm(jobs, "Labelling", len(self.pictures), leave=False, disable=None))

    def view(self, row: int, part: int, number: int) -> View:
        subject = [self.materials.seed, row + 1, part]

        def make() -> dict[str, np.ndarray]:
            shared, own = np.random.default_rng(subject), np.random.default_rng([*subject, number + 1])
            colour, sketch, roles = (
                self._drawn(shared, own, number == CLOSE_UP) if row < 0 else self._reposed(shared, own, row)
            )
            sketch = cv2.cvtColor(lineart.firmed(_roughened(own, sketch)), cv2.COLOR_GRAY2RGB)
            return {"colour": colour, "sketch": sketch, "roles": roles[::2, ::2].astype(np.int16)}

        key = (self.pictures.fingerprint, self.probe, self.settings.side, subject, number)
        return cached(self.materials.cache / "anime", key, make, compress=False)

    def _drawn(self, shared: Generator, own: Generator, close: bool) -> tuple[np.ndarray, ...]:
        page = draw_page(own, random_character(shared), self.settings.side, varied=True, close=close)
        inked = page.colour * (1 - (1 - page.lines[..., None] / 255) * own.uniform(0.5, 1))
        return inked.astype(np.uint8), page.lines, 1 << page.roles.astype(np.int16)

    def _reposed(self, shared: Generator, own: Generator, row: int) -> tuple[np.ndarray, ...]:
        """Mirrored, turned and bent, which stands in for another pose."""
        (colour, roles), drawn, side = (
            self._labelled(row),
            self.pictures.read(row, "line"),
            self.settings.side,
        )
        zoom = side / np.sqrt(np.sqrt(colour.size / 3) * min(colour.shape[:2])) * shared.uniform(0.95, 1.35)
        if shared.random() < 0.4:  # From head to foot.
            zoom = min(zoom, side / len(colour))
        shape = [max(2, round(length * zoom * own.uniform(0.93, 1.07))) for length in colour.shape[:2]]
        size = np.array(shape[::-1])
        spare = (size - side).clip(0)
        shift = ((_subject_in(shared, roles) - 0.5) * size).clip(-spare / 2, spare / 2)
        centre = size / 2 + shift + own.normal(0, 0.05 * side, 2)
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
        elif own.random() < 0.35:  # Edge tracing doubles an outline that is drawn already; XDoG does not.
            sketch = lines.xdog(colour, own.uniform(0.6, 1.1), own.uniform(0.012, 0.035))
        else:
            sketch = lines.any_manner(own, colour)
        roles = cv2.resize(roles, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        colour, sketch = (moved(resize(picture, shape)) for picture in (colour, sketch))
        roles = moved(roles, cv2.INTER_NEAREST)
        return colour, _restyled(own, sketch, colour, roles), roles

    def _labelled(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """A picture and its possible roles."""
        colour = self.pictures.read(row)
        assert colour is not None
        if self.probe is None:
            return colour, np.full((1, 1), ANY_ROLE, np.int16)
        key = (self.probe, row, hashlib.sha256(colour.tobytes()).hexdigest())
        labels = cached(self.materials.cache / "labels", key, lambda: {"roles": possible_roles(colour)})
        return colour, labels["roles"]


def _subject_in(rng: Generator, roles: np.ndarray) -> np.ndarray:
    """Some place on a figure, as shares of the width and height."""
    places = np.argwhere(roles[::4, ::4] & (1 << Role.SKIN | 1 << Role.HAIR))
    if len(places) < 2:
        return rng.random(2)
    return (4 * rng.choice(places) / roles.shape)[::-1]


def _restyled(rng: Generator, sketch: np.ndarray, colour: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """Users often draw no scenery, and fill dark hair with ink."""
    figures = roles != 1 << Role.GROUND
    if rng.random() < 0.3 and figures.mean() > 0.1:
        sketch = 255 - ((255 - sketch) * blurred(grown(figures, 4), 1.5)).astype(np.uint8)
    if rng.random() < 0.25:
        dark = blurred((roles == 1 << Role.HAIR) & (cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY) < 70), 0.7)
        sketch = (sketch * (1 - rng.uniform(0.6, 0.98) * dark)).astype(np.uint8)
    return sketch


def _roughened(rng: Generator, sketch: np.ndarray) -> np.ndarray:
    """Worn, and now and then gone over twice as with a pencil."""
    if rng.random() < 0.3:
        grid = np.dstack(np.meshgrid(*map(range, sketch.shape[::-1]))).astype(np.float32)
        grid += blurred(rng.normal(0, 25, grid.shape), 6)
        again = cv2.remap(sketch, grid, None, cv2.INTER_LINEAR, borderValue=255)
        sketch = np.minimum(sketch, 255 - (255 - again) // 2)
    return lines.worn(rng, sketch)
