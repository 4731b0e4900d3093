"""Hints kept in a file. Users edit and keep these, so every format version has to stay readable."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from danqing.errors import InputError, checked
from danqing.files import saved
from danqing.options import MAX_HINTS, Hint, HintWords

FORMAT_VERSION = 1
SUFFIX = ".json"
MAX_BYTES = 2_000_000
STRETCH = 0.01  # how far the proportions of a resized copy may be off, beyond a pixel's rounding

Size = Sequence[int]  # width and height


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Point(_Stored):
    x: float
    y: float
    value: str


class _HintFile(_Stored):
    format_version: Annotated[int, Field(ge=1)]
    width: PositiveInt
    height: PositiveInt
    hints: Annotated[list[_Point], Field(max_length=MAX_HINTS)]


def _validated(path: Path, content: object) -> _HintFile:
    if not isinstance(content, dict):
        raise InputError(f"{path}: not a hint file, which has format_version, width, height and hints")
    # Asked first, since a later version's other fields would only bury this cause.
    if isinstance(version := content.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{path}: format version {version} needs a newer danqing")
    stored = checked(_HintFile, content, str(path))
    for point in stored.hints:
        if not (0 <= point.x < stored.width and 0 <= point.y < stored.height):
            raise InputError(f"{path}: ({point.x:g}, {point.y:g}) lies outside its width and height")
    return stored


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON would keep the last of two lists of hints, and drop the other in silence."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a name is given twice between one pair of braces")
    return fields


def _read(path: Path) -> _HintFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"over {MAX_BYTES // 10**6} MB")
        content = json.loads(path.read_bytes(), object_pairs_hook=_unique)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a hint file in JSON ({error})") from None
    return _validated(path, content)


def load_hints(path: str | os.PathLike[str], size: Size, words: HintWords | None = None) -> list[Hint]:
    """The hints as `(x, y, value)` on a picture of `size`, which may be a resized copy of their own.

    With a tool's `words`, values that it does not take are refused here, where the file can be named.
    """
    stored, (width, height) = _read(Path(path)), size
    across, down = width / stored.width, height / stored.height
    rounding = max(1 / width + 1 / height, 1 / stored.width + 1 / stored.height) / 2
    if abs(across / down - 1) > STRETCH + rounding:
        raise InputError(
            f"{path}: made for a {stored.width} x {stored.height} picture, not {width} x {height}; "
            "hints can follow a picture that is resized, but not one that is cropped or turned"
        )
    hints = resized_hints([(p.x, p.y, p.value) for p in stored.hints], (stored.width, stored.height), size)
    try:
        return words.check(hints) if words else hints
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class StoredHints:
    """A file's hints, and more to go on top. They are placed once a picture's size is known."""

    path: str | os.PathLike[str]
    more: Sequence[Hint] = ()


def placed(hints: Any, size: Size, words: HintWords | None) -> Any:
    """Hints that are given as a file become a list; others are left as they are."""
    if isinstance(hints, str | os.PathLike):
        hints = StoredHints(hints)
    return [*load_hints(hints.path, size, words), *hints.more] if isinstance(hints, StoredHints) else hints


def resized_hints(hints: Sequence[Hint], size: Size, new_size: Size) -> list[Hint]:
    (width, height), (across, down) = new_size, (new / old for new, old in zip(new_size, size, strict=True))
    return [(_moved(x, across, width), _moved(y, down, height), value) for x, y, value in hints]


def _moved(position: float, scale: float, side: int) -> float:
    """A hint stands for its pixel's middle; the corner would slip into the line beside a small region."""
    return position if scale == 1 else min(int((int(position) + 0.5) * scale), side - 1)


def save_hints(path: str | os.PathLike[str], hints: Sequence[Hint], size: Size) -> Path:
    """Writes hints that were placed on a picture of `size`, one to a line."""
    path = Path(path)
    if path.suffix.lower() != SUFFIX:  # which also keeps hints from being written over a picture
        raise InputError(f"{path}: the name of a hint file must end in {SUFFIX}")
    head = {"format_version": FORMAT_VERSION, "width": size[0], "height": size[1]}
    points = [dict(zip(_Point.model_fields, hint, strict=False)) for hint in hints]
    stored = _validated(path, head | {"hints": points})
    rows = [
        f'\n    {{"x": {point.x:.10g}, "y": {point.y:.10g}, "value": {json.dumps(point.value)}}}'
        for point in stored.hints
    ]
    fields = "".join(f'  "{name}": {getattr(stored, name)},\n' for name in head)
    with saved(path) as partial:
        partial.write_text(f'{{\n{fields}  "hints": [{",".join(rows)}\n  ]\n}}\n', "utf-8")
    return path
