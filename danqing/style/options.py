"""Style transfer's options."""

import os
from typing import Annotated

from pydantic import BeforeValidator, Field

from danqing.options import Choices, OptionalPicture, Options, Rare, Reference, Seed, Strength
from danqing.style.presets import PRESETS, SUFFIX


class Styles(Choices):
    """Any name passes here, since a user's model has presets of its own. The painter checks it."""

    suffix = SUFFIX

    def check(self, name: str) -> str:
        return name


Preset = Annotated[
    str | None,
    BeforeValidator(lambda name: os.fspath(name) if isinstance(name, os.PathLike) else name),
    Styles(PRESETS),
]


class StyleOptions(Options):
    preset: Annotated[
        Preset, Field(title="Preset", description="A painting that the model is tuned for.")
    ] = None
    reference: Reference = None
    strength: Strength = 1.0
    stroke_size: Annotated[
        float, Field(ge=0.5, le=2, title="Stroke size", description="Beside the picture. Small takes longer.")
    ] = 1.0
    detail: Annotated[
        float, Field(ge=0, le=1, title="Detail", description="From bold strokes to more of the photo.")
    ] = 0.5
    keep_colours: Annotated[
        bool, Field(title="Keep the colours", description="The painting gives only light and strokes.")
    ] = False
    keep_brightness: Annotated[
        bool, Field(title="Keep the brightness", description="Each area stays as light as it was.")
    ] = False
    blend: Annotated[
        float, Field(ge=0, le=1, title="Blend", description="The share of the second style, if given."), Rare
    ] = 0.5
    second_preset: Annotated[
        Preset, Field(title="Second preset", description="A style to blend in."), Rare
    ] = None
    second_reference: Annotated[
        OptionalPicture,
        Field(
            title="Second reference", description="A painting to blend in. It wins over the second preset."
        ),
        Rare,
    ] = None
    mask: Annotated[
        OptionalPicture,
        Field(title="Mask", description="White keeps the photo, and black is painted."),
        Rare,
    ] = None
    seed: Seed = 0
