"""Training pictures, from folders and Hub data sets."""

import glob
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

import datasets
import numpy as np
from PIL import Image

from danqing.errors import InputError
from danqing.lineart import resize
from danqing.pictures import read_picture

SPLITS = ("train", "validation", "test")


class Pictures:
    """The rows of several data sets as one list. Each has an `image`, and perhaps a paired picture."""

    def __init__(self, sources: list[str], split: str = "train") -> None:
        self.tables = [_load(source, split) for source in sources]
        self.rows = [(table, row) for table in self.tables for row in range(len(table))]
        self.fingerprint = [table._fingerprint for table in self.tables]

    def __len__(self) -> int:
        return len(self.rows)

    def read(self, index: int, column: str = "image") -> np.ndarray | None:
        """`(H, W, 3)` uint8, or None if this row has no such picture."""
        table, row = self.rows[index]
        stored = table[row].get(column)
        if stored is None:
            return None
        return read_picture(Image.open(BytesIO(stored["bytes"])) if stored["bytes"] else stored["path"]).rgb

    def has(self, index: int, column: str) -> bool:
        table, row = self.rows[index]
        return table[row].get(column) is not None

    def title(self, index: int) -> str:
        """From a `title` column, or else the file's name."""
        table, row = self.rows[index]
        return table[row].get("title") or Path(table[row]["image"]["path"] or str(index)).stem

    def landmarks(self, index: int) -> np.ndarray | None:
        """`(points, 2)` x and y, from a `landmarks` column or the `landmarks.npz` beside the picture."""
        table, row = self.rows[index]
        stored = table[row]
        if stored.get("landmarks") is not None:
            return np.array(stored["landmarks"], float)
        path = Path(stored["image"]["path"] or "")
        points = _landmark_file(path.parent).get(path.stem)
        return None if points is None else points.astype(float)


@lru_cache(2048)
def decoded(pictures: Pictures, row: int, side: int) -> np.ndarray:
    """At about `side` squared pixels, and in whole sixteens."""
    rgb = pictures.read(row)
    assert rgb is not None
    zoom = side / np.sqrt(rgb.size / 3)
    return resize(rgb, [max(2, round(length * zoom / 16)) * 16 for length in rgb.shape[:2]])


@cache
def _landmark_file(folder: Path) -> dict[str, np.ndarray]:
    file = folder / "landmarks.npz"
    return dict(np.load(file)) if file.exists() else {}


def _load(source: str, split: str) -> datasets.Dataset:
    folder = Path(source)
    if any((folder / name).is_dir() for name in (split, *SPLITS)):
        folder /= split
        if not folder.is_dir():
            raise InputError(f"{source} has no {split} split")
    try:
        if folder.exists():
            # Named outright, since `datasets` would guess splits from words in the file names.
            everything = {"train": glob.escape(str(folder.resolve())) + "/**" * folder.is_dir()}
            table = datasets.load_dataset("imagefolder", data_files=everything, split="train")
        else:
            table = datasets.load_dataset(source, split=split)
    except (OSError, ValueError) as error:
        raise InputError(f"{source} is not a folder of pictures or a Hub data set: {error}") from None
    if "image" not in table.features:
        raise InputError(f"{source} has no image column, only {', '.join(table.features)}")
    for name, feature in table.features.items():
        if isinstance(feature, datasets.Image):
            table = table.cast_column(name, datasets.Image(decode=False))
    return table
