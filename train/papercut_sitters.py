"""Each training picture with its design: the artist's, or the drawing program's."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from danqing.errors import InputError
from danqing.masks import blurred
from danqing.modeling.configuration_papercut import MAPS
from danqing.papercut.faces import Face
from danqing.resizing import resize
from danqing.train.cache import cached
from danqing.train.jianzhi.design import draw_design
from danqing.train.jianzhi.mesh import Mesh
from danqing.train.labels import PORTRAIT, SCENE, Labeller
from danqing.train.sources import Pictures

DRAWING_SIDE = 896
LAYERS = (*MAPS, "paper")


@dataclass(frozen=True)
class Sitter:
    rgb: np.ndarray
    layers: np.ndarray  # (H, W, LAYERS) uint8
    face: Face


class Sitters:
    """Sorts rows into pairs, which have a design; portraits, which have a mask and landmarks; and scenes."""

    def __init__(self, pictures: Pictures, cache: Path) -> None:
        self.pictures, self.cache = pictures, cache
        rows = set(range(len(pictures)))
        pairs = {row for row in rows if pictures.has(row, "design")}
        masked = {row for row in rows - pairs if pictures.has(row, "mask")}
        self.pairs, self.scenes = sorted(pairs), sorted(rows - pairs - masked)
        self.portraits = [row for row in sorted(masked) if pictures.landmarks(row) is not None]
        if not self.pairs and not self.portraits:
            raise InputError("no picture has a design, or a mask and landmarks")

    def read(self, row: int, column: str = "image") -> np.ndarray:
        picture = self.pictures.read(row, column)
        assert picture is not None
        return picture

    def _labels(self, row: int, labeller: Labeller) -> dict[str, np.ndarray]:
        key = (self.pictures.fingerprint, row)
        return dict(cached(self.cache / "labels", key, lambda: labeller(self.read(row))))

    def thing(self, row: int) -> np.ndarray:
        """A scene's RGB, and where its subject is."""
        photo, subject = self.read(row), self._labels(row, SCENE)["subject"]
        return np.dstack([photo, resize(blurred(subject, 0.7) * 255, photo.shape).astype(np.uint8)])

    def pair(self, row: int, mirror: bool, face_in: Callable[[np.ndarray], Face]) -> Sitter:
        rgb = _at_drawing_size(self.read(row), mirror)
        design = resize(_at_drawing_size(self.read(row, "design"), mirror), rgb.shape)
        layers = np.zeros((*rgb.shape[:2], len(LAYERS)), np.uint8)
        layers[..., -1] = 255 * (design.min(2) < 128)  # Paper is red or black, on white or nothing.
        return Sitter(rgb, layers, face_in(rgb))

    def portrait(self, row: int, mirror: bool = False) -> Sitter:
        photo, landmarks, way = self.read(row), self.pictures.landmarks(row), -1 if mirror else 1
        if landmarks is None or landmarks.shape != (478, 2):
            raise InputError(f"picture {row}: landmarks must be the face mesh's 478 points, as x and y")
        rgb = _at_drawing_size(photo, mirror)
        shape = rgb.shape[:2]
        points = landmarks * DRAWING_SIDE / max(photo.shape) * [way, 1] + [mirror * shape[1], 0]

        def draw() -> dict[str, np.ndarray]:
            mask = resize(self.read(row, "mask")[..., 0], shape)[:, ::way] > 127
            labels = {name: grid[:, ::way] for name, grid in self._labels(row, PORTRAIT).items()}
            drawn = draw_design(rgb, mask, points, labels)
            return {"bits": np.packbits(np.dstack([drawn[name] for name in LAYERS[1:]]))}

        bits = cached(self.cache / "designs", (self.pictures.fingerprint, row, mirror), draw)["bits"]
        layers = np.zeros((*shape, len(LAYERS)), np.uint8)
        layers[..., 1:] = 255 * np.unpackbits(bits, count=layers[..., 1:].size).reshape(*shape, -1)
        mesh = Mesh(points)
        return Sitter(rgb, layers, Face(mesh.centre, mesh.unit))


def _at_drawing_size(picture: np.ndarray, mirror: bool) -> np.ndarray:
    shape = [round(side * DRAWING_SIDE / max(picture.shape)) for side in picture.shape[:2]]
    return np.ascontiguousarray(resize(picture, shape)[:, :: -1 if mirror else 1])
