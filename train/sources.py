"""Training pictures, from folders and Hub data sets."""

import hashlib
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import datasets
import numpy as np

from danqing.errors import InputError
from danqing.pictures import read_picture
from danqing.resizing import resize
from danqing.train.cache import cached
from danqing.train.folders import Row, folder_rows

PICTURE_COLUMNS = "image", "line", "mask", "design"
COLUMNS = *PICTURE_COLUMNS, "landmarks", "title"


class Pictures:
    """The rows of several data sets as one list. Each has an `image`, and perhaps a paired picture.

    `columns` gives a data set's own names for ours. Rows with an unreadable picture are left out, and
    `skipped` says why. That check is kept in `cache`, if there is one.
    """

    def __init__(
        self,
        sources: list[str],
        split: str = "train",
        columns: Mapping[str, str] = {},
        cache: Path | None = None,
    ) -> None:
        if unknown := set(columns) - set(COLUMNS):
            raise InputError(f"columns: {', '.join(unknown)} is not one of {', '.join(COLUMNS)}")
        self.names = {name: columns.get(name, name) for name in COLUMNS}
        loaded = [_load(source, split, {"image": "image", **columns}) for source in sources]
        self.rows = [(table, row) for table, _ in loaded for row in range(len(table))]
        self.fingerprint = [*(mark for _, mark in loaded), *sorted(columns.items())]
        faults = (cached(cache / "faults", self.fingerprint, self._faults) if cache else self._faults())[
            "faults"
        ]
        self.rows = [row for row, fault in zip(self.rows, faults, strict=True) if not fault]
        self.skipped: list[str] = [str(fault) for fault in faults if fault]
        self.from_first_source = sum(table is loaded[0][0] for table, _ in self.rows)
        if not self.rows:
            cause = "; ".join(self.skipped[:3]) or "it holds none"
            raise InputError(f"{', '.join(sources)}: no picture can be read ({cause})")

    def _faults(self) -> dict[str, np.ndarray]:
        def fault(index: int) -> str:
            try:
                shapes = [getattr(self.read(index, column), "shape", None) for column in PICTURE_COLUMNS]
            except InputError as error:
                return str(error).replace("the picture", f"row {self.rows[index][1]}", 1)
            return "" if shapes[0] else f"row {self.rows[index][1]}: it names no picture"

        with ThreadPoolExecutor(8) as pool:
            return {"faults": np.array([*pool.map(fault, range(len(self.rows)))], str)}

    def report(self) -> None:
        for fault in self.skipped:
            print(f"Skipped {fault}", file=sys.stderr)

    def __len__(self) -> int:
        return len(self.rows)

    def _cell(self, index: int, column: str) -> Any:
        table, row = self.rows[index]
        return table[row].get(self.names[column])

    def read(self, index: int, column: str = "image") -> np.ndarray | None:
        """`(H, W, 3)` uint8, or None if this row has no such picture."""
        if (stored := self._cell(index, column)) is None:
            return None
        return read_picture(BytesIO(stored["bytes"]) if stored["bytes"] else stored["path"]).rgb

    def has(self, index: int, column: str) -> bool:
        return self._cell(index, column) is not None

    def _path(self, index: int) -> Path:
        return Path(self._cell(index, "image")["path"] or str(index))

    def title(self, index: int) -> str:
        """From a `title` column, or else the file's name."""
        return self._cell(index, "title") or self._path(index).stem

    def landmarks(self, index: int) -> np.ndarray | None:
        """`(points, 2)` x and y, from a `landmarks` column or the `landmarks.npz` beside the picture."""
        points, path = self._cell(index, "landmarks"), self._path(index)
        points = _landmark_file(path.parent).get(path.stem) if points is None else points
        return None if points is None else np.array(points, float)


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


def _load(source: str, split: str, needed: Mapping[str, str]) -> tuple[list[Row] | datasets.Dataset, str]:
    """The rows, and a mark that changes when they do."""
    if Path(source).exists():
        rows = folder_rows(Path(source), split)
        files = [Path(cell["path"]) for row in rows for cell in row.values() if isinstance(cell, dict)]
        states = [
            (stat.st_size, stat.st_mtime_ns) for stat in (file.stat() for file in files if file.is_file())
        ]
        table: Any = rows
        mark = hashlib.sha256(repr((rows, states)).encode()).hexdigest()
        present = {name for row in rows for name in row}
        pictures = {name for row in rows for name, cell in row.items() if isinstance(cell, dict)}
    else:
        try:
            table = datasets.load_dataset(*source.split(":", 1), split=split)
        except (OSError, ValueError) as error:
            raise InputError(f"{source} is not a folder of pictures or a Hub data set: {error}") from None
        present, mark = set(table.features), table._fingerprint
        pictures = {name for name, feature in table.features.items() if isinstance(feature, datasets.Image)}
        for name in pictures:
            table = table.cast_column(name, datasets.Image(decode=False))
    for ours, name in needed.items():
        if len(table) and name not in (pictures if ours in PICTURE_COLUMNS else present):
            raise InputError(
                f"{source} has no {name} column, only {', '.join(sorted(present))}; "
                f"name yours with --columns {ours}=NAME"
            )
    return table, mark
