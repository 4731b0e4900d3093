"""Draws the app's example 白描, and makes the docs' pictures from the examples with the shipped weights."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

import danqing
from danqing.gongbi.presets import PRESETS
from danqing.train.baimiao.company import bird
from danqing.train.baimiao.plants import SPECIES, plant
from danqing.train.baimiao.scene import render
from danqing.train.baimiao.sheet import Pen

ROOT = Path(__file__).parent.parent
EXAMPLES, PICTURES = ROOT / "space/examples/gongbi", ROOT / "docs/pictures"
SEEDS = {"peony": 1, "lotus": 3, "chrysanthemum": 1, "magnolia": 0}


def example(subject: str, seed: int) -> Image.Image:
    rng = np.random.default_rng(seed)
    shapes = plant(rng, SPECIES[subject]) + (bird(rng) if subject == "magnolia" else [])
    return Image.fromarray(render(rng, shapes, 1200, Pen(0.0015), inscribed=False).lines).convert("L")


def grid(cells: list[Image.Image], columns: int, side: int, captions: list[str]) -> Image.Image:
    sheet = Image.new("RGB", (columns * side, len(cells) // columns * side))
    for index, cell in enumerate(cells):
        row, column = divmod(index, columns)
        sheet.paste(cell.resize((side, side), Image.Resampling.LANCZOS), (column * side, row * side))
    for index, caption in enumerate(captions):
        corner = index % columns * side + 8, index // columns * side + 6
        ImageDraw.Draw(sheet).text(
            corner, caption, "black", font_size=17, stroke_width=2, stroke_fill="white"
        )
    return sheet


def on_white(picture: Image.Image) -> Image.Image:
    square = ImageOps.pad(picture.convert("RGBA"), (1400, 1400), color=(0, 0, 0, 0))
    return Image.alpha_composite(Image.new("RGBA", (1440, 1440), "white"), ImageOps.expand(square, 20))


def papercut() -> None:
    painter, photos = danqing.load("papercut"), ROOT / "space/examples/papercut"
    pair = [Image.open(photos / "admiral.jpg"), painter(photos / "admiral.jpg", width_mm=220).image]
    grid([*map(on_white, pair)], 2, 700, []).save(PICTURES / "papercut.jpg", quality=88)
    cuts = [
        painter(photos / "astronaut.jpg", width_mm=200, frame="oval"),
        painter(photos / "admiral.jpg", width_mm=200, frame="lattice"),
        painter(photos / "astronaut.jpg", frame="none", style="yin"),
        painter(photos / "cat.jpg", frame="round"),
    ]
    grid([on_white(cut.image) for cut in cuts], 4, 440, []).save(PICTURES / "papercut-frames.jpg", quality=88)


def gongbi() -> None:
    drawings = {subject: example(subject, seed) for subject, seed in SEEDS.items()}
    for subject, drawing in drawings.items():
        drawing.save(EXAMPLES / f"{subject}.png", optimize=True)
    painter = danqing.load("gongbi")
    grid([drawings["peony"], painter(drawings["peony"]).image], 2, 700, []).save(
        PICTURES / "gongbi.jpg", quality=88
    )
    subjects = ["peony", "chrysanthemum", "chrysanthemum", "lotus", "peony"]
    subjects += ["lotus", "magnolia", "lotus", "magnolia", "peony"]
    paintings = [painter(drawings[s], preset=name).image for s, name in zip(subjects, PRESETS, strict=True)]
    grid(paintings, 5, 340, list(PRESETS)).save(PICTURES / "gongbi-presets.jpg", quality=88)


if __name__ == "__main__":
    gongbi()
    papercut()
