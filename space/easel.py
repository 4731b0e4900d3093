"""What the app asks of a painter: a quick preview, and files at full size."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from danqing.artwork import Artwork
from danqing.errors import InputError
from danqing.hint_files import Size, resized_hints
from danqing.options import Choices, marker, takes_picture
from danqing.painter import Painter
from danqing.pictures import Picture, read_picture
from danqing.resizing import within
from danqing.tools import Tool

PREVIEW_PIXELS, PREVIEW_SIDE = 1600 * 1300, 4096


def reduced(pixels: np.ndarray) -> np.ndarray:
    shorter, longer = sorted(pixels.shape[:2])
    return within(pixels, min(PREVIEW_PIXELS, PREVIEW_SIDE**2 * shorter / longer))


@dataclass(frozen=True)
class Upload:
    small: Picture
    size: Size  # of the whole picture

    @property
    def small_size(self) -> Size:
        return self.small.rgb.shape[1::-1]


# Gradio keeps an upload under a hash of its content, so a path names the same picture for good.
_whole = lru_cache(1)(read_picture)


@lru_cache(24)
def upload(path: str) -> Upload:
    whole = _whole(path)
    alpha = None if whole.alpha is None else reduced(whole.alpha)
    return Upload(Picture(reduced(whole.rgb), alpha), whole.rgb.shape[1::-1])


@dataclass(frozen=True)
class Easel:
    tool: Tool
    painter: Painter[Any]

    def options(self, values: Mapping[str, Any], own_files: Mapping[str, str | None]) -> dict[str, Any]:
        """From the controls' values. A visitor's text is never taken for a path on the server."""
        options = {name: value for name, value in values.items() if value not in ("", None)}
        for name, value in options.items():
            choices = marker(self.tool.options.model_fields[name], Choices)
            if choices and choices.suffix and value not in list(choices.titles):
                raise InputError(f"options: {name}: {value!r} is not one of {', '.join(choices.titles)}")
        if not isinstance(options.get("hints", []), list):
            raise InputError("options: hints: Input should be a valid list")
        return options | {name: path for name, path in own_files.items() if path}

    def paint(self, source: str, options: dict[str, Any]) -> Artwork:
        return self.painter(_whole(source), **options)

    def preview(self, source: str, options: dict[str, Any]) -> Artwork:
        """Of a reduced copy, if the picture is large. A cut takes no longer for that, and must be exact."""
        if self.tool.cuts:
            return self.paint(source, options)
        picture, fields = upload(source), self.tool.options.model_fields
        options = {
            name: upload(value).small if takes_picture(fields[name]) else value
            for name, value in options.items()
        }
        if picture.small_size != picture.size and "hints" in fields:
            settings = self.tool.options.given(options).model_dump(include={"hints", "gap"})
            options["hints"] = resized_hints(settings["hints"], picture.size, picture.small_size)
            options["gap"] = settings["gap"] and settings["gap"] * picture.small_size[0] / picture.size[0]
        return self.painter(picture.small, **options)

    def file_name(self, source: str, suffix: str) -> str:
        return f"{Path(source).stem[:60]}-{self.tool.name}{suffix}"


def shown(art: Artwork) -> Image.Image:
    return Image.fromarray(reduced(np.asarray(art.image)))
