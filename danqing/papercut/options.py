"""Papercut's options."""

from typing import Annotated

from pydantic import Field

from danqing.options import Choices, Colour, Options, Rare

CUTTERS = {"knife": 1.0, "laser": 0.6, "cricut": 1.5, "vinyl": 2.0}  # the narrowest strip or slit, in mm
CUTTER_TITLES = {name: f"{name.title()} ({strip:g} mm)" for name, strip in CUTTERS.items()}
FRAMES = {"none": "None", "round": "团花 Round", "oval": "Scalloped oval", "lattice": "窗花 Lattice"}
STYLES = {"yang": "阳刻 Lines are kept", "yin": "阴刻 Lines are cut"}


class PapercutOptions(Options):
    width_mm: Annotated[
        float, Field(gt=0, le=2000, title="Width (mm)", description="Of the finished piece, with its frame.")
    ] = 150
    cutter: Annotated[
        str, Choices(CUTTER_TITLES), Field(title="Cutter", description="Sets the narrowest strip and slit.")
    ] = "knife"
    frame: Annotated[str, Choices(FRAMES), Field(title="Frame", description="What surrounds the figure.")] = (
        "round"
    )
    style: Annotated[str, Choices(STYLES), Field(title="Style", description="How the face is drawn.")] = (
        "yang"
    )
    detail: Annotated[
        float,
        Field(ge=0, le=1, title="Detail", description="From 0, plain hair and clothes, to 1, the most cuts."),
    ] = 0.6
    colour: Annotated[str, Colour(), Field(title="Paper colour", description="As #rrggbb."), Rare] = "#c8161e"
    crop: Annotated[
        bool, Field(title="Crop", description="Close in on the heads and shoulders, or on the subject."), Rare
    ] = True
