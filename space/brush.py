"""Placing, undoing, saving and loading hints."""

from typing import Any

import gradio as gr
from PIL import Image, ImageDraw

from danqing.errors import InputError
from danqing.hint_files import SUFFIX, load_hints, resized_hints, save_hints
from danqing.options import MAX_HINTS, Hint, HintWords
from danqing.space.downloads import Downloader
from danqing.space.easel import Easel, upload
from danqing.space.language import Language
from danqing.space.serving import GLUE, offered, warning

COLOUR = "colour"


def marked(preview: Image.Image, source: str, hints: list[Hint]) -> Image.Image:
    preview, radius = preview.copy(), max(2, max(preview.size) / 160)
    for x, y, _ in resized_hints(hints, upload(source).size, preview.size):
        for colour, reach in (("white", 1.35), ("#333333", 1)):
            ImageDraw.Draw(preview).circle((x, y), radius * reach, None, colour, round(radius * 0.4))
    return preview


def add_brush(
    easel: Easel, words: HintWords, language: Language, source: gr.State, hints: gr.State, result: gr.Image
) -> None:
    tool = easel.tool
    with gr.Group(), gr.Row(equal_height=True):
        brushes = [(language(word), word) for word in (COLOUR, *words.words)]
        brush = gr.Radio(
            brushes,
            value=COLOUR,
            label=language("Click the result to set a region to"),
            scale=6,
            elem_classes="brushes",
        )
        colour = gr.ColorPicker("#e8b430", label=language("Colour"), scale=1, min_width=90)
    with gr.Row(elem_classes="tools"):
        undo, clear, save = (
            gr.Button(language(label), size="sm") for label in ("Undo hint", "Clear hints", "Save hints")
        )
        load = gr.UploadButton(language("Load hints"), size="sm")

    def add(path: str | None, placed: list[Hint], word: str, rgb: str, click: gr.SelectData) -> list[Hint]:
        if not path:
            return placed
        with warning(tool, language):
            if len(placed) >= MAX_HINTS:
                raise InputError(f"over the limit of {MAX_HINTS} hints")
            picture = upload(path)
            x, y = (
                min(max(at, 0), side - 1) for at, side in zip(click.index, picture.small_size, strict=True)
            )
            return placed + resized_hints(
                [(x, y, rgb if word == COLOUR else word)], picture.small_size, picture.size
            )
        return placed

    def write(path: str | None, placed: list[Hint]) -> str | None:
        with warning(tool, language):
            if not (path and placed):
                raise InputError("there are no hints to save yet")
            name = easel.file_name(path, f"-hints{SUFFIX}")
            return offered(downloader.file, name, lambda file: save_hints(file, placed, upload(path).size))
        return None

    def read(path: str | None, placed: list[Hint], file: str) -> list[Hint]:
        with warning(tool, language):
            if path is None:
                raise InputError(f"{file}: open the picture first, then load its hints")
            return load_hints(file, upload(path).size, words)
        return placed

    downloader = Downloader()
    downloader.after(save.click(write, [source, hints], downloader.file, **GLUE))
    # In one line and none dropped, so that quick clicks all count, in their order.
    edit: dict[str, Any] = GLUE | {"trigger_mode": "multiple", "concurrency_id": "hints"}
    load.upload(read, [source, hints, load], hints, **edit)
    result.select(add, [source, hints, brush, colour], hints, **edit)
    undo.click(lambda placed: placed[:-1], hints, hints, **edit)
    clear.click(lambda: [], None, hints, **edit)
