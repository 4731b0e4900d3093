"""The tools that work. Loading, the command line and the app are all made from this table."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from danqing.anime.options import AnimeOptions
from danqing.artwork import CUT_SUFFIXES, SUFFIXES, VIDEO_SUFFIXES
from danqing.errors import InputError
from danqing.gongbi.options import GongbiOptions
from danqing.inkwash.options import InkwashOptions
from danqing.options import Options
from danqing.papercut.options import PapercutOptions
from danqing.style.options import StyleOptions

if TYPE_CHECKING:
    from danqing.painter import Painter


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    summary: str
    subject: str  # what its input is called
    options: type[Options]
    painter: str  # named, not imported, so that `danqing --help` needs no torch
    pictured: str = "preset"  # the option whose choices the app shows as pictures
    cuts: bool = False  # Its results can also be saved as outlines.
    films: bool = False  # Its results can also be saved as a film of their making.

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / "weights" / self.name

    @property
    def suffixes(self) -> tuple[str, ...]:
        return SUFFIXES + CUT_SUFFIXES * self.cuts + VIDEO_SUFFIXES * self.films

    @property
    def model_type(self) -> str:
        return f"danqing-{self.name}"

    def painter_class(self) -> "type[Painter[Any]]":
        return pkgutil.resolve_name(self.painter)


TOOLS = {
    tool.name: tool
    for tool in [
        Tool(
            "gongbi",
            "工笔 Gongbi",
            "Colour a line drawing of flowers with graded washes, from a preset or after any painting.",
            "Line drawing",
            GongbiOptions,
            "danqing.gongbi.painter:GongbiPainter",
            films=True,
        ),
        Tool(
            "anime",
            "动漫 Anime",
            "Colour a character sketch in layers, after a picture of the same character or from a preset.",
            "Sketch",
            AnimeOptions,
            "danqing.anime.painter:AnimePainter",
        ),
        Tool(
            "inkwash",
            "水墨 Ink wash",
            "Paint a photo in ink, with brushwork and bare paper, and a tint or a seal if you like.",
            "Photo",
            InkwashOptions,
            "danqing.inkwash.painter:InkwashPainter",
            films=True,
        ),
        Tool(
            "style",
            "风格 Style",
            "Give a photo the strokes and colours of a preset, or of any painting.",
            "Photo",
            StyleOptions,
            "danqing.style.painter:StylePainter",
        ),
        Tool(
            "papercut",
            "剪纸 Papercut",
            "Turn a portrait into one piece of paper that a knife, a laser or a Cricut can cut.",
            "Photo",
            PapercutOptions,
            "danqing.papercut.painter:PapercutPainter",
            pictured="frame",
            cuts=True,
        ),
    ]
}


def weights(tool: str) -> Path:
    """The folder of a tool's released model, for `from_pretrained`."""
    if tool not in TOOLS:
        raise InputError(f"{tool} is not a tool; choose from {', '.join(TOOLS)}")
    return TOOLS[tool].folder
