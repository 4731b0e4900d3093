"""丹青: Chinese painting tools that run in a second on a laptop.

>>> art = danqing.load("gongbi")("peony.png", preset="rouge")
>>> art.save("peony.psd")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from danqing.artwork import Artwork
from danqing.errors import InputError
from danqing.tools import weights

if TYPE_CHECKING:
    from danqing.modeling import (
        AnimeConfig,
        AnimeModel,
        GongbiConfig,
        GongbiModel,
        InkwashConfig,
        InkwashModel,
        PapercutConfig,
        PapercutModel,
        StyleConfig,
        StyleModel,
    )
    from danqing.moving.video import paint_video
    from danqing.painter import Painter

__all__ = [
    "AnimeConfig",
    "AnimeModel",
    "Artwork",
    "GongbiConfig",
    "GongbiModel",
    "InkwashConfig",
    "InkwashModel",
    "InputError",
    "PapercutConfig",
    "PapercutModel",
    "StyleConfig",
    "StyleModel",
    "load",
    "paint_video",
    "weights",
]


def load(source: str | os.PathLike[str], device: str = "cpu") -> "Painter[Any]":
    """The painter for a tool's name, a model folder or a Hub id."""
    from danqing.loading import load_painter

    return load_painter(source, device)


def __getattr__(name: str) -> Any:
    """These come on first use, since torch takes seconds to import."""
    if name in __all__:
        return getattr(
            import_module("danqing.moving.video" if name == "paint_video" else "danqing.modeling"), name
        )
    raise AttributeError(f"module 'danqing' has no attribute {name!r}")
