"""Gradio controls, made from a tool's declared options."""

from typing import Any

import gradio as gr
from annotated_types import Ge, Le
from gradio.components import Component
from pydantic.fields import FieldInfo

from danqing.options import Choices, Colour, HintWords, Rare, marker, takes_picture
from danqing.space.easel import Easel
from danqing.space.language import Language
from danqing.space.serving import unchecked
from danqing.space.slot import Slot


def control(field: FieldInfo, language: Language, **settings: Any) -> Component:
    """For an option that takes a name, a number, a text or a switch."""
    settings |= {
        "label": language(field.title or ""),
        "info": language(field.description or ""),
        "value": field.default,
    }
    low, high = marker(field, Ge), marker(field, Le)
    if choices := marker(field, Choices):
        titles = [(language(title), name) for name, title in choices.titles.items()]
        if field.default is None and Rare in field.metadata:
            settings["value"] = ""
            return gr.Dropdown([(language("None"), ""), *titles], **settings)
        settings["value"] = field.default or titles[0][1]
        return gr.Radio(titles, **settings)
    if marker(field, Colour):
        return gr.ColorPicker(**settings)
    if field.annotation is bool:
        return gr.Checkbox(**settings)
    if low and high and field.default is not None:
        return gr.Slider(low.ge, high.le, step=0.05, **settings)  # type: ignore[arg-type]
    if field.default is None:  # Gradio's number box would show an unset value as 0.
        return gr.Textbox(placeholder=language("automatic" if low else "none"), max_lines=1, **settings)
    return gr.Number(**settings)


class Form:
    """A tab's controls, and the options that their values stand for."""

    def __init__(self, easel: Easel, language: Language) -> None:
        self.easel, self.language = easel, language
        self.controls: dict[str, Any] = {}
        self.own_files: dict[str, gr.File] = {}  # uploads that win over an option's named choices

    def add(self, rare: bool) -> None:
        tool, language = self.easel.tool, self.language
        for name, field in tool.options.model_fields.items():
            choices, title = marker(field, Choices), language(field.title or name)
            if rare and choices and choices.suffix:
                label = f"{title}: {language('your own, from danqing tune')}"
                self.own_files[name] = gr.File(
                    label=label, file_types=[choices.suffix], height=120, elem_id=f"{tool.name}-own-{name}"
                )
            if (Rare in field.metadata) != rare:
                continue
            if marker(field, HintWords):
                self.controls[name] = gr.State([])
            elif takes_picture(field):
                self.controls[name] = Slot(
                    tool, language, name, title, language(field.description or ""), 170
                ).path
            else:
                classes = ["swatches"] * (name == tool.pictured)
                self.controls[name] = unchecked(
                    control(field, language, elem_id=f"{tool.name}-{name}", elem_classes=classes)
                )

    @property
    def inputs(self) -> list[Any]:
        return [*self.controls.values(), *self.own_files.values()]

    def options(self, values: tuple[Any, ...]) -> dict[str, Any]:
        given = iter(values)
        return self.easel.options(
            *({name: next(given) for name in names} for names in (self.controls, self.own_files))
        )
