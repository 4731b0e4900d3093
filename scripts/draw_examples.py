"""Draws the app's example sketches, and makes the docs' pictures with the shipped weights."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

import danqing
from danqing.artwork import laid_on_white
from danqing.gongbi.presets import PRESETS
from danqing.inkwash.options import MANNERS
from danqing.options import Choices, marker
from danqing.style.presets import PRESETS as STYLES
from danqing.tools import TOOLS
from danqing.train.baimiao.company import bird
from danqing.train.baimiao.plants import SPECIES, plant
from danqing.train.baimiao.scene import render
from danqing.train.baimiao.sheet import Pen
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page

ROOT = Path(__file__).parent.parent
EXAMPLES, PICTURES = ROOT / "space/examples/gongbi", ROOT / "docs/pictures"
CHARACTERS = {"bow": 22, "bob": 10, "tails": 11}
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


def anime() -> None:
    painter, folder = danqing.load("anime"), ROOT / "space/examples/anime"
    folder.mkdir(exist_ok=True)
    pages = {}
    for name, seed in CHARACTERS.items():
        rng = np.random.default_rng(seed)
        who = random_character(rng)
        pages[name] = [draw_page(rng, who, 1000) for _ in range(2)]
        Image.fromarray(pages[name][1].lines).save(folder / f"{name}.png", optimize=True)
    other, sketch = pages["bow"]
    reference = Image.fromarray((other.colour * (other.lines[..., None] / 255)).astype(np.uint8))
    cells = [Image.fromarray(sketch.lines), reference, painter(sketch.lines, reference=reference).image]
    cells.append(painter(sketch.lines, preset="frost", finish="cel").image)
    grid(cells, 4, 440, ["sketch", "reference", "result", "frost, cel"]).save(
        PICTURES / "anime.jpg", quality=88
    )


def inkwash() -> None:
    painter, whole = danqing.load("inkwash"), Image.open(ROOT / "space/examples/inkwash/pavilion.jpg")
    photo = whole.crop((40, 0, 467, 427)).resize((880, 880), Image.Resampling.BICUBIC)
    cells = [photo, *(painter(photo, preset=name, void=0.3).image for name in MANNERS)]
    cells += [painter(photo, tint="qianjiang", seal="丹青", void=0.3).image]
    cells += [painter(photo, tint="qinglu", ground="silk", void=0.3).image]
    grid(cells, 3, 520, ["photo", *MANNERS]).save(PICTURES / "inkwash.jpg", quality=88)


def style() -> None:
    painter, whole = danqing.load("style"), Image.open(ROOT / "space/examples/style/pavilion.jpg")
    photo = whole.crop((100, 0, 527, 427))
    cells = [photo, *(painter(photo, preset=name).image for name in STYLES)]
    grid(cells, 4, 380, ["photo", *STYLES]).save(PICTURES / "style.jpg", quality=82)


def papercut() -> None:
    painter, photos = danqing.load("papercut"), ROOT / "space/examples/papercut"
    pair = [Image.open(photos / "astronaut.jpg"), painter(photos / "astronaut.jpg", width_mm=220).image]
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


def swatches() -> None:
    """The app's picture of each preset."""
    subjects = {
        "gongbi": ("peony.png", (0.42, 0.08, 1, 0.66)),
        "anime": ("bob.png", (0, 0, 1, 1)),
        "inkwash": ("pavilion.jpg", (0.08, 0.1, 0.6, 0.88)),
        "style": ("pavilion.jpg", (0.16, 0.05, 0.56, 0.65)),
        "papercut": ("astronaut.jpg", (0, 0, 1, 1)),
    }
    for name, (file, box) in subjects.items():
        tool, painter, folder = TOOLS[name], danqing.load(name), ROOT / "space/swatches" / name
        choices = marker(tool.options.model_fields[tool.pictured], Choices)
        assert choices is not None
        folder.mkdir(parents=True, exist_ok=True)
        for choice in choices.titles:
            made = laid_on_white(
                painter(ROOT / "space/examples" / name / file, **{tool.pictured: choice}).image
            )
            part = made.crop(tuple(np.multiply(box, made.size * 2)))
            ImageOps.pad(part, (144, 144), Image.Resampling.LANCZOS, "white").save(
                folder / f"{choice}.webp", quality=72
            )


if __name__ == "__main__":
    gongbi()
    anime()
    inkwash()
    style()
    papercut()
    swatches()
