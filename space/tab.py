"""One tool's tab."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr
from gradio.components import Component
from pydantic.fields import FieldInfo

import danqing
from danqing.hint_files import SUFFIX, Size, load_hints, save_hints
from danqing.options import Hint, HintWords, Rare, marker, takes_picture
from danqing.pictures import read_picture
from danqing.space.controls import control, own_file, picture_input
from danqing.tools import Tool

EXAMPLES = Path(__file__).parent / "examples"
FORMATS = ["png", "psd", "tif", "webp", "jpg"]
CUT_FORMATS = ["svg", "dxf", "pdf", "png"]
COLOUR = "colour"
# One painting at a time across all tabs: each already uses every core.
QUEUED: dict[str, Any] = {"concurrency_id": "painting", "show_progress": "minimal"}
GLUE: dict[str, Any] = {"api_visibility": "private"}


@contextmanager
def _shown_errors(paths: list[Any]) -> Iterator[None]:
    """Shows an `InputError` with the names of the uploads, not their place on the server."""
    try:
        yield
    except danqing.InputError as error:
        message = str(error)
        for path in paths:
            message = message.replace(path, Path(path).name) if path else message
        raise gr.Error(html.escape(message), print_exception=False) from None


def _controls(fields: dict[str, FieldInfo], rare: bool) -> tuple[dict[str, Component], dict[str, gr.File]]:
    """Each option's control, and the uploads that win over some of them."""
    controls, files = {}, {}
    for name, field in fields.items():
        if (Rare in field.metadata) == rare:
            controls[name] = control(field)
            if file := own_file(field):
                files[name] = file
    return controls, files


def build_tab(tool: Tool) -> None:
    painter, fields = danqing.load(tool.name), tool.options.model_fields
    gr.Markdown(tool.summary)
    with gr.Row():
        with gr.Column(scale=2):
            picture = picture_input(tool.subject, 300, f"{tool.name}-input")
            examples = [[str(path)] for path in sorted((EXAMPLES / tool.name).iterdir())]
            gr.Examples(examples, picture, cache_examples=False, **GLUE)
            controls, files = _controls(fields, rare=False)
            with gr.Accordion("More options", open=False):
                more, more_files = _controls(fields, rare=True)
            controls, files = controls | more, files | more_files
        with gr.Column(scale=3):
            result = gr.Image(
                label="Result",
                format="png",
                interactive=False,
                height=620,
                buttons=["fullscreen"],
                elem_id=f"{tool.name}-result",
            )
            report = gr.Markdown(elem_id=f"{tool.name}-report")
            hint_row = gr.Group()
            with gr.Row(equal_height=True):
                formats = CUT_FORMATS if tool.cuts else FORMATS
                about = "all at true size" if tool.cuts else "PSD keeps the layers"
                file_format = gr.Radio(formats, value=formats[0], label=f"Format ({about})", scale=3)
                download = gr.DownloadButton(
                    "Download", variant="primary", interactive=False, elem_id=f"{tool.name}-download"
                )

    def paint(source: str | None, suffix: str, *values: Any) -> Iterator[tuple[Any, Any, str]]:
        # The last file no longer matches the controls, so it cannot be downloaded.
        yield gr.skip() if source else None, gr.DownloadButton("Download", None, interactive=False), ""
        if source is None:
            return
        options = {
            name: value
            for name, value in zip([*controls, *files], values, strict=True)
            if value not in ("", None)
        }
        uploads = [
            source,
            *values[len(controls) :],
            *(options.get(name) for name, field in fields.items() if takes_picture(field)),
        ]
        with _shown_errors(uploads), TemporaryDirectory() as folder:
            art = painter(source, **options)
            paths = {
                kind: Path(folder, f"{Path(source).stem}-{tool.name}.{kind}") for kind in ("png", suffix)
            }
            # Once in Gradio's cache, the files are deleted with the uploads.
            kept = {
                kind: download.move_resource_to_block_cache(art.save(path)) for kind, path in paths.items()
            }
        button = gr.DownloadButton(f"Download {suffix.upper()}", kept[suffix], interactive=True)
        yield kept["png"], button, art.report

    inputs: list[Component] = [picture, file_format, *controls.values(), *files.values()]

    def repaint(listen: Callable[..., Any]) -> None:
        listen(paint, inputs, [result, download, report], trigger_mode="always_last", **QUEUED, **GLUE)

    arrival: Callable[..., Any] = picture.change
    for name, field in fields.items():
        if words := marker(field, HintWords):
            with hint_row:
                for changed in _hint_tools(tool, words, controls[name], picture, result):
                    repaint(changed.then)
            arrival = picture.change(lambda: [], None, controls[name], **GLUE).then
        else:
            repaint(_settled(controls[name]))
    for file in files.values():
        repaint(file.change)
    repaint(arrival)
    repaint(file_format.input)


def _settled(component: Any) -> Callable[..., Any]:
    """The event that means that the user has finished changing it."""
    return component.release if isinstance(component, gr.Slider) else component.change


@lru_cache(16)
def _size(upload: str) -> Size:
    return read_picture(upload).rgb.shape[1::-1]


def _hint_tools(tool: Tool, words: HintWords, hints: Any, picture: gr.Image, result: gr.Image) -> list[Any]:
    """Builds the brush, and returns the events after which the hints have changed."""
    with gr.Row(equal_height=True):
        brush = gr.Radio(
            [COLOUR, *words.words], value=COLOUR, label="Click the result to set a region to", scale=5
        )
        colour = gr.ColorPicker("#e8b430", label="Colour", scale=1, min_width=90)
    with gr.Row():
        undo, clear = gr.Button("Undo hint", size="sm"), gr.Button("Clear hints", size="sm")
        save = gr.DownloadButton("Save hints", size="sm", interactive=False)
        load = gr.UploadButton("Load hints", size="sm")

    def add(placed: list[Hint] | None, word: str, rgb: str, click: gr.SelectData) -> list[Hint]:
        return [*(placed or []), (click.index[0], click.index[1], rgb if word == COLOUR else word)]

    def offer(source: str | None, placed: list[Hint]) -> gr.DownloadButton:
        if not (source and placed):
            return gr.DownloadButton(value=None, interactive=False)
        with _shown_errors([source]), TemporaryDirectory() as folder:
            path = save_hints(
                Path(folder, f"{Path(source).stem}-{tool.name}-hints{SUFFIX}"), placed, _size(source)
            )
            return gr.DownloadButton(value=save.move_resource_to_block_cache(path), interactive=True)

    def read(source: str | None, file: str) -> list[Hint]:
        with _shown_errors([source, file]):
            if source is None:
                raise danqing.InputError(f"{file}: open the picture first, then load its hints")
            return load_hints(file, _size(source), words)

    hints.change(offer, [picture, hints], save, trigger_mode="always_last", **GLUE)
    return [
        load.upload(read, [picture, load], hints, **GLUE),
        result.select(add, [hints, brush, colour], hints, **GLUE),
        undo.click(lambda placed: (placed or [])[:-1], hints, hints, **GLUE),
        clear.click(lambda: [], None, hints, **GLUE),
    ]
