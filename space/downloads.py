"""Downloads that are made when they are asked for. Gradio's own button needs its file beforehand."""

import gradio as gr
from gradio.events import Dependency

from danqing.artwork import CUT_SUFFIXES
from danqing.space.serving import GLUE
from danqing.tools import Tool

FETCH = """file => {
    if (file) Object.assign(document.createElement("a"), {href: file.url, download: file.orig_name}).click();
}"""


class Downloader:
    def __init__(self) -> None:
        self.file = gr.File(visible=False)

    def after(self, event: Dependency) -> None:
        """The browser saves what the event has left in `file`."""
        event.success(None, self.file, js=FETCH, **GLUE)


def formats(tool: Tool) -> list[str]:
    """The suffixes on offer, the most useful first."""
    return [*CUT_SUFFIXES * tool.cuts, ".png", ".psd", ".tif", ".webp", ".jpg", *[".mp4"] * tool.films]
