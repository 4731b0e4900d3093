"""One tool's tab."""

import html
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from PIL import Image, ImageOps

from danqing.artwork import Artwork, laid_on_white
from danqing.errors import InputError
from danqing.options import hint_words
from danqing.space.batches import add_batches
from danqing.space.brush import add_brush, marked
from danqing.space.controls import Form
from danqing.space.downloads import Downloader, formats
from danqing.space.easel import Easel, shown, upload
from danqing.space.language import Language
from danqing.space.serving import GLUE, PAINTING, displayed, fault, offered, warning
from danqing.space.slot import Slot
from danqing.tools import TOOLS

EXAMPLES = Path(__file__).parent / "examples"


class Tab:
    def __init__(self, easel: Easel, language: Language) -> None:
        self.easel, self.tool, self.language, self.form = easel, easel.tool, language, Form(easel, language)
        gr.Markdown(language(self.tool.summary))
        # The style sheet lays these three side by side, or on a phone one under the other.
        with gr.Column(elem_classes="bench"):
            with gr.Column(elem_classes="source", min_width=0):
                self._add_source()
            with gr.Column(elem_classes="stage", min_width=0):
                self._add_result()
                self._add_buttons()
                brush_place = gr.Column(min_width=0, visible=bool(hint_words(self.tool.options)))
            with gr.Column(elem_classes="settings", min_width=0):
                self.form.add(rare=False)
                with gr.Accordion(language("More options"), open=False):
                    self.form.add(rare=True)
                add_batches(self.form)
        self.inputs, arrival = [self.slot.path, *self.form.inputs], self.slot.path.change
        if words := hint_words(self.tool.options):
            hints = self.form.controls["hints"]
            with brush_place:
                add_brush(easel, words, language, self.slot.path, hints, self.result)
            arrival = self.slot.path.change(lambda: [], None, hints, **GLUE).then
        self._wire(arrival)

    def _add_source(self) -> None:
        self.slot = Slot(self.tool, self.language, "input", self.language(self.tool.subject), "", 220)
        paths = [str(path) for path in sorted((EXAMPLES / self.tool.name).iterdir())]
        examples = gr.Dataset(
            components=[self.slot.image],
            samples=[[path] for path in paths],
            type="index",
            label=self.language("Or try an example"),
            elem_id=f"{self.tool.name}-examples",
        )
        examples.click(lambda index: self.slot.open(paths[index]), examples, self.slot.outputs, **GLUE)

    def _add_result(self) -> None:
        view: dict[str, Any] = {
            "show_label": False,
            "interactive": False,
            "height": "var(--stage-height)",
            "buttons": ["fullscreen"],
        }
        with gr.Tabs():
            with gr.Tab(self.language("Result")):
                self.result = gr.Image(elem_id=f"{self.tool.name}-result", elem_classes="result", **view)
            with gr.Tab(self.language("Before and after")):
                self.slider = gr.ImageSlider(
                    elem_id=f"{self.tool.name}-slider", elem_classes="slider", **view
                )
        self.report = gr.HTML(elem_id=f"{self.tool.name}-report", elem_classes="report")
        self.views = [self.result, self.slider, self.report]

    def _add_buttons(self) -> None:
        def row(title: str, labels: dict[str, str], first: Any) -> dict[str, gr.Button]:
            with gr.Row(elem_classes="tools"):
                gr.HTML(self.language(title), elem_classes="caption")
                return {
                    key: gr.Button(label, size="sm", variant="secondary" if number else first)
                    for number, (key, label) in enumerate(labels.items())
                }

        names = {suffix: suffix[1:].upper() for suffix in formats(self.tool)}
        names |= {".mp4": self.language("Film of the painting")} if self.tool.films else {}
        self.downloads = row("Download", names, "primary")
        others = {name: self.language(tool.title) for name, tool in TOOLS.items() if tool is not self.tool}
        self.senders = row("Send to", others, "secondary")

    def _wire(self, arrival: Any) -> None:
        # Every change goes through one event, which paints the latest settings and drops those between.
        changes = gr.Number(0, visible=False)
        touch: dict[str, Any] = {
            "fn": None,
            "inputs": changes,
            "outputs": changes,
            "js": "count => count + 1",
        } | GLUE
        arrival(**touch)
        gr.on([control.change for control in self.form.inputs], **touch)
        painting: dict[str, Any] = PAINTING | {"show_progress_on": self.result}
        changes.change(self._preview, self.inputs, self.views, trigger_mode="always_last", **painting)
        downloader = Downloader()
        for suffix, button in self.downloads.items():
            saving = partial(self._save, suffix)
            downloader.after(button.click(saving, self.inputs, [downloader.file, *self.views], **painting))

    def _views(self, source: str, art: Artwork, options: dict[str, Any]) -> tuple[Any, ...]:
        after, before = shown(art), Image.fromarray(upload(source).small.rgb)
        pair = [
            ImageOps.pad(before, after.size, color="white") if self.tool.cuts else before,
            laid_on_white(after),
        ]
        compared = tuple(displayed(self.slider, image) for image in pair)
        after = marked(after, source, options["hints"]) if options.get("hints") else after
        is_same = after is pair[1]
        report = html.escape(self.language.message(art.report))
        return compared[1] if is_same else displayed(self.result, after), compared, report

    def _preview(self, source: str | None, *values: Any) -> tuple[Any, ...]:
        if not source:
            return None, None, ""
        try:
            options = self.form.options(values)
            return self._views(source, self.easel.preview(source, options), options)
        except InputError as error:
            return None, None, fault(str(error), self.tool, self.language)

    def _save(self, suffix: str, source: str | None, *values: Any) -> tuple[Any, ...]:
        """The file, and the views of it: a large picture's preview was painted from a smaller copy."""
        with warning(self.tool, self.language):
            if not source:
                raise InputError("open a picture first")
            art = self.easel.paint(source, options := self.form.options(values))
            file = offered(self.result, self.easel.file_name(source, suffix), art.save)
            return file, *self._views(source, art, options)
        return None, *[gr.skip()] * len(self.views)

    def link(self, other: "Tab", tabs: gr.Tabs) -> None:
        """Makes its button send the result, at full size, to be that tab's picture."""
        extract = other.form.controls.get("extract_lines") or gr.State()

        def send(present: str | None, extracting: bool, *values: Any) -> tuple[Any, ...]:
            # A skipped output would be built again by Gradio, and the slot would lose its way of reading.
            file = self._save(".png", *values)[0]
            chosen = gr.Tabs(selected=(other if file else self).tool.name)
            return chosen, *other.slot.open(file or present), bool(file) or extracting

        self.senders[other.tool.name].click(
            send,
            [other.slot.path, extract, *self.inputs],
            [tabs, *other.slot.outputs, extract],
            show_progress_on=self.result,
            **PAINTING,
        )
