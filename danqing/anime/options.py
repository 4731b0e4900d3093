"""Anime's options."""

from typing import Annotated

from pydantic import Field

from danqing.anime.presets import PRESETS
from danqing.options import (
    MAX_HINTS,
    Choices,
    ExtractLines,
    Gap,
    Hint,
    HintWords,
    Options,
    Rare,
    Reference,
    Strength,
)

FINISHES = {"soft": "Soft", "cel": "Cel-shaded", "flat": "Flat"}


class AnimeOptions(Options):
    extract_lines: ExtractLines = False
    preset: Annotated[
        str,
        Choices({name: preset.title for name, preset in PRESETS.items()}),
        Field(title="Preset", description="Colours for skin, hair, eyes and clothes."),
    ] = "chestnut"
    reference: Reference = None
    reference_use: Annotated[
        str,
        Choices({"auto": "Automatic", "match": "Match part to part", "palette": "Palette only"}),
        Field(
            title="Use of the reference",
            description="Match a picture of the same character, or borrow any picture's colours.",
        ),
    ] = "auto"
    finish: Annotated[
        str, Choices(FINISHES), Field(title="Finish", description="How the flats are shaded.")
    ] = "soft"
    hints: Annotated[
        list[Hint],
        HintWords(),
        Field(max_length=MAX_HINTS, title="Hints", description="Recolour the region at a point."),
    ] = []  # noqa: RUF012  (pydantic copies defaults)
    gap: Gap = None
    tint_lines: Annotated[
        bool, Field(title="Tint lines", description="Colour the lines after the flats beside them."), Rare
    ] = False
    split_flats: Annotated[
        bool, Field(title="A layer for each colour", description="Splits the flats in the PSD."), Rare
    ] = False
    strength: Strength = 1.0
    seed: Annotated[
        int,
        Field(ge=0, title="Seed", description="Above 0, varies the preset's hair, eyes and clothes."),
        Rare,
    ] = 0
