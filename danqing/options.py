"""The options that several tools share. A tool's `Options` class makes its call, its flags and its tab."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    InstanceOf,
)
from pydantic.fields import FieldInfo

from danqing.errors import checked
from danqing.pictures import Picture, read_picture

MAX_HINTS = 1000
TRANSPARENT = "transparent"
HEX_COLOUR = re.compile("#[0-9a-f]{6}")
Hint = tuple[float, float, str]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def given(cls, values: Mapping[str, Any]) -> Self:
        """Checked. An option set to None keeps its default."""
        return checked(cls, {name: value for name, value in values.items() if value is not None}, "options")


class Rare:
    """Marks an option that the app folds away."""


class _Checked(ABC):
    @abstractmethod
    def check(self, value: Any) -> Any: ...

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return AfterValidator(self.check).__get_pydantic_core_schema__(source, handler)


class Choices(_Checked):
    """Marks an option that takes one of these names, which the app shows by their titles."""

    suffix: str | None = None  # of a user's own file, if the option takes one too

    def __init__(self, titles: dict[str, str]) -> None:
        self.titles = titles

    def check(self, name: str) -> str:
        if name not in self.titles:
            raise ValueError(f"{name!r} is not one of {', '.join(self.titles)}")
        return name


class Colour(_Checked):
    """Marks an option that takes `#rrggbb`."""

    def check(self, colour: str) -> str:
        if not HEX_COLOUR.fullmatch(colour := colour.strip().lower()):
            raise ValueError(f"{colour!r} is not #rrggbb")
        return colour


class HintWords(_Checked):
    """Marks a list of hints, and names the values that it takes beside `#rrggbb`."""

    def __init__(self, *words: str) -> None:
        self.words = (*words, TRANSPARENT)

    def check(self, hints: list[Hint]) -> list[Hint]:
        hints = [(x, y, value.strip().lower()) for x, y, value in hints]
        for _, _, value in hints:
            if value not in self.words and not HEX_COLOUR.fullmatch(value):
                raise ValueError(f"{value!r} is not #rrggbb or one of {', '.join(self.words)}")
        return hints


OptionalPicture = Annotated[InstanceOf[Picture] | None, BeforeValidator(read_picture)]
Reference = Annotated[
    OptionalPicture,
    Field(title="Reference", description="A picture to take the look from. It wins over the preset."),
]
Strength = Annotated[
    float, Field(ge=0, le=1, title="Strength", description="From 0, the input, to 1, the full effect."), Rare
]
Seed = Annotated[int, Field(ge=0, title="Seed", description="Picks the random strokes and fibres."), Rare]
Gap = Annotated[
    float | None,
    Field(
        ge=0,
        le=100,
        title="Close gaps (px)",
        description="Breaks in the lines up to this wide hold colour. Unset, it is 1/200 of the side.",
    ),
    Rare,
]
ExtractLines = Annotated[
    bool,
    Field(title="Extract lines", description="The picture is a photo or a painting: trace it first."),
]


def marker[Marker](field: FieldInfo, kind: type[Marker]) -> Marker | None:
    """The field's annotation of that kind, if it has one."""
    return next((item for item in field.metadata if isinstance(item, kind)), None)


def hint_words(options: type[Options]) -> HintWords | None:
    """None for a tool that takes no hints."""
    return marker(options.model_fields["hints"], HintWords) if "hints" in options.model_fields else None


def takes_picture(field: FieldInfo) -> bool:
    return getattr(marker(field, BeforeValidator), "func", None) is read_picture
