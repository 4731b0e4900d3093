"""Square training views: people placed at chosen sizes, on their own ground or in another photo."""

from collections.abc import Callable, Mapping

import cv2
import numpy as np
from numpy.random import Generator
from pydantic import NonNegativeInt, PositiveInt

from danqing.errors import InputError, checked
from danqing.masks import blurred
from danqing.modeling.configuration_papercut import MAP_STRIDE, MAPS
from danqing.papercut.faces import Face
from danqing.resizing import resize
from danqing.train.cache import cached
from danqing.train.command import Materials
from danqing.train.papercut_sitters import LAYERS, Sitters
from danqing.train.recipe import Settings
from danqing.train.snapshots import degraded

View = Mapping[str, np.ndarray]


class ViewSettings(Settings):
    side: PositiveInt  # of a view; a multiple of 16
    crop: PositiveInt  # of the part that PC-Unet trains on; likewise
    near_views: PositiveInt  # of each portrait or pair, at about the model's eye distance
    far_views: NonNegativeInt  # of each portrait, at any size; for the finder alone
    scene_views: NonNegativeInt  # of each photo without landmarks or design; likewise


class Views:
    """Each view holds "rgb", "paper", and "maps" at a quarter of the size, all uint8."""

    def __init__(
        self, materials: Materials, eye_distance: int, face_in: Callable[[np.ndarray], Face]
    ) -> None:
        self.materials, self.pictures = materials, materials.pictures
        self.settings = checked(ViewSettings, materials.settings, "data")
        if self.settings.side % 16 or self.settings.crop % 16 or self.settings.crop > self.settings.side:
            raise InputError("data: side and crop must be multiples of 16, and crop no more than side")
        self.eye_distance, self.face_in = eye_distance, face_in
        self.sitters = Sitters(self.pictures, materials.cache)

    def view(self, kind: str, row: int, number: int) -> View:
        seed = [self.materials.seed, row, number, len(kind)]
        make = {"near": self._near, "far": self._far, "scene": self._scene}[kind]

        def finished() -> dict[str, np.ndarray]:
            rng = np.random.default_rng(seed)
            rgb, layers = make(rng, row)
            maps = resize(layers[..., :-1], [self.settings.side // MAP_STRIDE] * 2)
            return {"rgb": degraded(rng, rgb), "maps": maps, "paper": layers[..., -1]}

        key = (self.pictures.fingerprint, self.settings.side, self.eye_distance, seed)
        return cached(self.materials.cache / "views", key, finished, compress=False)

    def _placed(self, rng: Generator, row: int, unit: float, spot: np.ndarray, cut_out: bool) -> np.ndarray:
        """RGB and layers in one array, with the face at about `spot`, given as shares of the side."""
        source, mirror, side = self.sitters, rng.random() < 0.5, self.settings.side
        sitter = (
            source.pair(row, mirror, self.face_in) if row in source.pairs else source.portrait(row, mirror)
        )
        scale = unit / sitter.face.unit
        shape = [max(2, round(length * scale)) for length in sitter.rgb.shape[:2]]
        stack = np.dstack(
            [resize(sitter.rgb, shape), *(resize(part, shape) for part in cv2.split(sitter.layers))]
        )
        centre = sitter.face.centre * scale
        # A bust ends at the picture's foot, which is kept out of the view where it can be.
        target = spot * side
        target[1] = min(max(target[1], side - (shape[0] - centre[1]) + 6), max(target[1], 0.7 * side))
        matrix = cv2.getRotationMatrix2D(tuple(centre), rng.normal(0, 7 if rng.random() < 0.85 else 20), 1)
        matrix[:, 2] += target - centre
        border = cv2.BORDER_CONSTANT if cut_out else cv2.BORDER_REPLICATE
        return np.dstack(
            [cv2.warpAffine(part, matrix, (side, side), borderMode=border) for part in cv2.split(stack)]
        )

    def _gathering(self, rng: Generator, row: int, unit: float, spot: np.ndarray) -> tuple[np.ndarray, ...]:
        in_scene = (
            row in self.sitters.portraits and bool(self.sitters.scenes) and (unit < 40 or rng.random() < 0.35)
        )
        if in_scene:
            rgb = self._window(rng, self.sitters.read(int(rng.choice(self.sitters.scenes))))
            rgb = cv2.GaussianBlur(rgb, (0, 0), rng.choice([0.1, 0.1, 1.5]))
            view = np.dstack([rgb, np.zeros((*rgb.shape[:2], len(LAYERS)), np.uint8)])
        else:
            view = self._placed(rng, row, unit, spot, cut_out=False)
        people = [(row, unit, spot)] if in_scene else []
        if row in self.sitters.portraits and rng.random() < 0.25:
            beside = np.array([np.sign(0.5 - spot[0]) * rng.uniform(2.5, 3.6), rng.normal(0, 0.5)])
            other = (
                int(rng.choice(self.sitters.portraits)),
                unit * rng.uniform(0.8, 1.15),
                spot + beside * unit / len(view),
            )
            people.insert(rng.integers(2), other)
        for person in people:
            placed = self._placed(rng, *person, cut_out=True)
            cover = blurred(placed[..., 3 + MAPS.index("person")] / 255, 0.7)[..., None]
            view = np.rint(view * (1 - cover) + placed * cover).astype(np.uint8)
        return view[..., :3], np.ascontiguousarray(view[..., 3:])

    def _near(self, rng: Generator, row: int) -> tuple[np.ndarray, ...]:
        unit = self.eye_distance * np.exp(rng.uniform(-0.42, 0.25))
        return self._gathering(rng, row, unit, rng.uniform((0.25, 0.3), (0.75, 0.6)))

    def _far(self, rng: Generator, row: int) -> tuple[np.ndarray, ...]:
        unit = self.settings.side * np.exp(rng.uniform(np.log(1 / 50), np.log(1 / 2.2)))
        return self._gathering(rng, row, unit, rng.uniform(0.15, 0.85, 2))

    def _window(self, rng: Generator, picture: np.ndarray) -> np.ndarray:
        size = max(1, int(min(picture.shape[:2]) * rng.uniform(0.7, 1)))
        top, left = (rng.integers(length - size + 1) for length in picture.shape[:2])
        window = picture[top : top + size, left : left + size][:, :: rng.choice([1, -1])]
        return resize(np.ascontiguousarray(window), [self.settings.side] * 2)

    def _scene(self, rng: Generator, row: int) -> tuple[np.ndarray, ...]:
        window = self._window(rng, self.sitters.thing(row))
        return window[..., :3], np.pad(window[..., 3:], ((0, 0), (0, 0), (0, len(LAYERS) - 1)))
