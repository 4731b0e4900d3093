"""Ink wash's options."""

from typing import Annotated

from pydantic import AfterValidator, Field

from danqing.options import Choices, Options, Rare, Reference, Seed, Strength

WETNESS = {"dry": 0.0, "landscape": 0.5, "wet": 1.0}
MANNERS = {"dry": "干笔 Fine dry brush", "landscape": "山水 Line and wash", "wet": "泼墨 Free wet wash"}


def _carvable(text: str) -> str:
    from danqing.inkwash.seal_script import checked_text  # The font is opened only for a seal.

    return checked_text(text)


class InkwashOptions(Options):
    preset: Annotated[
        str, Choices(MANNERS), Field(title="Manner", description="How the brush is handled.")
    ] = "landscape"
    reference: Reference = None
    void: Annotated[
        float, Field(ge=0, le=1, title="留白 Bare paper", description="How much is left unpainted.")
    ] = 0.5
    tint: Annotated[
        str,
        Choices({"none": "Ink alone", "qianjiang": "浅绛 Light ochre", "qinglu": "青绿 Blue and green"}),
        Field(title="Tint", description="Colour laid over the ink, never on the void."),
    ] = "none"
    seal: Annotated[
        Annotated[str, AfterValidator(_carvable)] | None,
        Field(title="Seal", description="The text of a red seal: up to nine characters, or a Latin name."),
    ] = None
    carving: Annotated[
        str,
        Choices({"zhuwen": "朱文 Red characters", "baiwen": "白文 White on red"}),
        Field(title="Carving", description="How the seal is cut."),
        Rare,
    ] = "baiwen"
    ground: Annotated[
        str,
        Choices({"paper": "纸 Paper", "silk": "绢 Silk", "plain": "Plain white"}),
        Field(title="Ground", description="What it is painted on."),
        Rare,
    ] = "paper"
    strength: Strength = 1.0
    seed: Seed = 0
