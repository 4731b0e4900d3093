"""Named colour schemes in traditional pigments. Each ramp runs from the palest wash to the deepest."""

from dataclasses import dataclass, field

GRASS = ["#BCC88E", "#8FAD79", "#628E6B", "#3F6B5C", "#28484C"]  # gamboge and indigo
MALACHITE = ["#C3D6A8", "#8DBA96", "#589B7E", "#37745F", "#21504B"]
OLIVE = ["#C2BC7E", "#969F67", "#6A7F55", "#475E47", "#2E4038"]
INK_GREEN = ["#C6CCB0", "#9CAD98", "#6E8A80", "#47625F", "#2B3D44"]


@dataclass(frozen=True)
class Preset:
    title: str
    ground: str  # "paper" or "silk"
    ramps: dict[str, list[str]] = field(default_factory=dict)  # by part; the rest keep the default pigments


def _preset(title: str, ground: str, tint: str, flower: str, leaf: list[str], **others: list[str]) -> Preset:
    return Preset(title, ground, {"ground": [tint], "flower": flower.split(), "leaf": leaf, **others})


INK = ["#E4E0D6", "#B4B2AC", "#7E7F7E", "#4A4C50"]
PRESETS = {
    "rouge": _preset("胭脂 Rouge", "silk", "#EFE3C6", "#FCF3EE #F5CDCD #E5929F #C9536C #9D2942", GRASS),
    "cinnabar": _preset(
        "朱砂 Cinnabar", "silk", "#E9D6A8", "#F5AE84 #E9794F #D24B33 #AC2C2A #7A1A26", INK_GREEN
    ),
    "gamboge": _preset("藤黄 Gamboge", "paper", "#F2ECDE", "#FDF5CF #F7DE85 #EDBE42 #D9922B #AE632A", GRASS),
    "azurite": _preset("石青 Azurite", "silk", "#E6D9B8", "#EEF2F2 #B9D0E2 #79A3CB #3F74A8 #254677", OLIVE),
    "violet": _preset(
        "魏紫 Violet", "paper", "#F0EADF", "#F5EAF0 #DDBBD8 #B984B8 #8C508F #5C2C62", MALACHITE
    ),
    "vermilion": _preset(
        "朱膘 Vermilion", "paper", "#F3EBD8", "#FDEEDC #F8C9A0 #EF9C66 #E2703A #B9452C", MALACHITE
    ),
    "shell-white": _preset(
        "蛤粉 White on aged silk", "silk", "#B8935F", "#FDFBF3 #F7F3E3 #E8E6C6 #CBD09C #A3B076", OLIVE
    ),
    "song": _preset(
        "宋韵 Song album leaf", "silk", "#96744A", "#F6EADB #EBCDBF #D9A09A #BB6C70 #8F3E4B", OLIVE
    ),
    "indigo": _preset(
        "磁青 White on indigo", "paper", "#34496A", "#FFFDF6 #F8F1E4 #EFDCC8 #E2BBA6 #C98F86", MALACHITE
    ),
    "ink": _preset(
        "墨彩 Pale ink",
        "paper",
        "#F1EBDC",
        "#FCFAF4 #E9E5DD #C9C5C0 #9B9999 #66666B",
        INK,
        branch=INK,
        bird=INK,
        rock=INK,
    ),
}
