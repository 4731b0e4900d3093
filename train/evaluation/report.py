"""An evaluation's table and contact sheet."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageOps

CELL, SHOWN = 256, 12


def print_table(rows: Iterable[Mapping[str, object]], digits: int = 2) -> None:
    """As Markdown, each row as soon as it is known."""
    for index, row in enumerate(rows):
        if index == 0:
            print("|", " | ".join(row), "|\n|" + "---|" * len(row))
        cells = (f"{value:.{digits}g}" if isinstance(value, float) else str(value) for value in row.values())
        print("|", " | ".join(cells), "|", flush=True)


def contact_sheet(rows: Mapping[str, Sequence[np.ndarray]]) -> Image.Image:
    """A row for each name, with a dozen of its pictures from all through the set."""
    count = min(map(len, rows.values()))
    picks = np.linspace(0, count - 1, min(SHOWN, count)).round().astype(int)
    sheet = Image.new("RGB", (len(picks) * CELL, len(rows) * CELL), "white")
    for row, (name, pictures) in enumerate(rows.items()):
        for column, pick in enumerate(picks):
            sheet.paste(
                ImageOps.contain(Image.fromarray(pictures[pick]), (CELL - 4, CELL - 4)),
                (column * CELL, row * CELL),
            )
        ImageDraw.Draw(sheet).text(
            (6, row * CELL + 4), name, "black", font_size=15, stroke_width=2, stroke_fill="white"
        )
    return sheet
