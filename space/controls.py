"""Gradio controls, made from a tool's declared options."""

from typing import Any

import gradio as gr
from annotated_types import Ge, Le
from gradio.components import Component
from pydantic.fields import FieldInfo

from danqing.options import Choices, Colour, HintWords, Rare, marker, takes_picture


def picture_input(label: str | None, height: int, elem_id: str | None = None) -> gr.Image:
    """Hands over the upload untouched, since Gradio's own conversion ruins alpha and 16-bit files."""
    return gr.Image(
        label=label,
        type="filepath",
        image_mode=None,
        format="png",
        sources=["upload", "clipboard"],
        height=height,
        elem_id=elem_id,
    )


def own_file(field: FieldInfo) -> gr.File | None:
    """An upload that stands in for the option's named choices, if it takes one."""
    choices = marker(field, Choices)
    if not (choices and choices.suffix):
        return None
    return gr.File(
        label=f"{field.title}: your own, from danqing tune", file_types=[choices.suffix], height=140
    )


def control(field: FieldInfo) -> Component:
    common: dict[str, Any] = {"label": field.title, "info": field.description, "value": field.default}
    low, high = marker(field, Ge), marker(field, Le)
    if takes_picture(field):
        return picture_input(f"{field.title} (optional). {field.description}", 220)
    if marker(field, HintWords):
        return gr.State([])
    if choices := marker(field, Choices):
        titles = [(title, name) for name, title in choices.titles.items()]
        if choices.suffix:
            common["value"] = ""
            return gr.Dropdown([("None" if Rare in field.metadata else "Default", ""), *titles], **common)
        return gr.Radio(titles, **common)
    if marker(field, Colour):
        return gr.ColorPicker(**common)
    if field.annotation is bool:
        return gr.Checkbox(**common)
    if low and high and field.default is not None:
        return gr.Slider(low.ge, high.le, step=0.05, **common)  # type: ignore[arg-type]
    if field.default is None:  # Gradio's number box would show an unset value as 0.
        return gr.Textbox(placeholder="automatic" if low else "none", max_lines=1, **common)
    return gr.Number(precision=0 if field.annotation is int else None, **common)
