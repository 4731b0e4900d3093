"""A box for one picture. It shows the picture as the library reads it, and keeps the file untouched."""

import gradio as gr
from PIL import Image

from danqing.space.easel import upload
from danqing.space.language import Language
from danqing.space.serving import GLUE, displayed, warning
from danqing.tools import Tool


class Slot:
    def __init__(
        self, tool: Tool, language: Language, name: str, title: str, about: str, height: int
    ) -> None:
        self.tool, self.language = tool, language
        self.image = gr.Image(
            label=title,
            type="filepath",
            image_mode=None,
            sources=["upload", "clipboard"],
            placeholder=f"{about}\n{language('Drop a picture here, or click')}",
            interactive=True,
            buttons=[],
            height=height,
            elem_id=f"{tool.name}-{name}",
        )
        # Gradio would open the file first, and give no cause for a bad one.
        self.image.preprocess = lambda payload: getattr(payload, "path", None)  # type: ignore[method-assign]
        self.path = gr.State(None)
        self.outputs = [self.image, self.path]
        self.image.upload(
            self.open, self.image, self.outputs, concurrency_limit=1, concurrency_id="reading", **GLUE
        )
        self.image.clear(lambda: None, None, self.path, **GLUE)

    def open(self, path: str | None) -> tuple[str | None, str | None]:
        """A copy is shown, since browsers cannot show TIFF, HEIC or PSD."""
        if path:
            with warning(self.tool, self.language):
                return displayed(self.image, Image.fromarray(upload(path).small.rgb)), path
        return None, None
