"""An endpoint for each tool, for `gradio_client`."""

from inspect import Parameter, Signature
from typing import Any

import gradio as gr
from gradio.components import Component

from danqing.errors import InputError
from danqing.options import Choices, HintWords, marker, takes_picture
from danqing.space.controls import control
from danqing.space.easel import Easel
from danqing.space.language import English
from danqing.space.serving import PAINTING, offered, said, unchecked

OWN = "_file"  # ends the name of an upload that stands in for an option's named choices


def add_endpoint(easel: Easel) -> None:
    tool, english = easel.tool, English()
    formats = [suffix[1:] for suffix in tool.suffixes]
    inputs: dict[str, Component] = {
        "picture": gr.File(label=tool.subject, visible=False),
        "file_format": unchecked(gr.Radio(formats, value="png", label="Format", visible=False)),
    }
    for name, field in tool.options.model_fields.items():
        if takes_picture(field):
            inputs[name] = gr.File(label=field.title, visible=False)
        elif marker(field, HintWords):
            inputs[name] = gr.JSON(label="Hints, as [[x, y, value], ...]", visible=False)
        else:
            inputs[name] = unchecked(control(field, english, visible=False))
        if (choices := marker(field, Choices)) and choices.suffix:
            inputs[name + OWN] = gr.File(label=f"{field.title}, from danqing tune", visible=False)
    file, report = gr.File(label="Result", visible=False), gr.Textbox(label="Report", visible=False)

    def paint(picture: str | None, file_format: str, *values: Any) -> tuple[str, str]:
        given = dict(zip(list(inputs)[2:], values, strict=True))
        own = {name.removesuffix(OWN): given.pop(name) for name in list(given) if name.endswith(OWN)}
        try:
            if not picture:
                raise InputError("picture: none was given")
            if file_format not in formats:
                raise InputError(f"file_format: {file_format!r} is not one of {', '.join(formats)}")
            art = easel.paint(picture, easel.options(given, own))
            return offered(file, easel.file_name(picture, f".{file_format}"), art.save), art.report
        except InputError as error:
            raise gr.Error(said(str(error), None, english), print_exception=False) from None

    # Gradio takes the parameters' names and defaults from here.
    defaults = {name: getattr(component, "value", None) for name, component in inputs.items()} | {
        "picture": Parameter.empty
    }
    paint.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=default)
            for name, default in defaults.items()
        ]
    )
    about = " ".join(f"{name}: {field.description}" for name, field in tool.options.model_fields.items())
    gr.Button(visible=False).click(
        paint,
        [*inputs.values()],
        [file, report],
        api_name=tool.name,
        api_description=f"{tool.summary} Returns the file at full size, and a report. {about}",
        concurrency_id=PAINTING["concurrency_id"],
    )
