"""What passes between the server and a visitor: files, messages and turns in the queue."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import gradio as gr
from gradio.components import Component
from gradio.utils import get_upload_folder
from PIL import Image

from danqing.errors import InputError
from danqing.space.language import Language
from danqing.tools import Tool

GLUE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
# One painting at a time across all tabs, since each uses every core. Batches wait in a line of their own.
PAINTING: dict[str, Any] = GLUE | {"concurrency_id": "painting", "show_progress": "minimal"}


def unchecked[Control: Component](control: Control) -> Control:
    """Its value goes as it is to the tool's own checks, whose messages name the option."""
    control.preprocess = lambda payload: payload  # type: ignore[method-assign]
    return control


def offered(holder: Component, name: str, write: Callable[[Path], object]) -> str:
    """A new file in Gradio's cache, from which it is served and, like the uploads, deleted in time."""
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return str(holder.move_resource_to_block_cache(path))


def displayed(holder: Component, image: Image.Image) -> str:
    """For the screen alone, so speed counts for more than the last bit."""
    return offered(holder, "preview.webp", lambda path: image.save(path, quality=92, method=0))


def said(text: str, tool: Tool | None, language: Language) -> str:
    """Plain text for a visitor: files by their names alone, and options by their titles."""
    for folder in (Path(get_upload_folder()).resolve(), gettempdir()):
        text = re.sub(re.escape(str(folder)) + r"[/\\]\w+[/\\]", "", text)
    if tool and text.startswith("options: "):
        titles = {name: language(field.title or name) for name, field in tool.options.model_fields.items()}
        text = re.sub(
            r"(?:^options: |(?<=; ))(\w+): ", lambda name: f"{titles.get(name[1], name[1])}: ", text
        )
    return language.message(text)


def fault(text: str, tool: Tool, language: Language) -> str:
    """As HTML, for a place on the page."""
    return f'<p class="fault">{html.escape(said(text, tool, language))}</p>'


@contextmanager
def warning(tool: Tool, language: Language) -> Iterator[None]:
    """An `InputError` ends the block, and is shown in a corner."""
    try:
        yield
    except InputError as error:
        gr.Warning(html.escape(said(str(error), tool, language)), 15, title=language("That did not work"))
