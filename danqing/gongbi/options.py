"""Gongbi's options, declared once for Python, the command line and the app."""

from typing import Annotated

from pydantic import Field

from danqing.gongbi.presets import PRESETS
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
    Seed,
    Strength,
)

HINT_WORDS = HintWords("flower", "leaf", "ground", "branch", "bird", "rock")


class GongbiOptions(Options):
    extract_lines: ExtractLines = False
    preset: Annotated[
        str,
        Choices({name: preset.title for name, preset in PRESETS.items()}),
        Field(title="Preset", description="A scheme of traditional pigments."),
    ] = "rouge"
    reference: Reference = None
    hints: Annotated[
        list[Hint],
        HINT_WORDS,
        Field(
            max_length=MAX_HINTS,
            title="Hints",
            description="Recolour the region at a point, or correct its part.",
        ),
    ] = []  # noqa: RUF012  (pydantic copies defaults)
    gap: Gap = None
    ground: Annotated[
        str,
        Choices({"auto": "As the preset", "silk": "绢 Silk", "paper": "纸 Paper", "plain": "Plain"}),
        Field(title="Ground", description="The texture under the paint. With a reference, auto is silk."),
        Rare,
    ] = "auto"
    stamens: Annotated[
        bool, Field(title="Stamens", description="Dot the flowers' hearts in opaque colour."), Rare
    ] = True
    strength: Strength = 1.0
    seed: Seed = 0
