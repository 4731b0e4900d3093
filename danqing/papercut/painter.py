"""A photo becomes a papercut: find the faces, draw the design, make it cuttable."""

from functools import lru_cache, partial

import numpy as np

from danqing.modeling.modeling_papercut import PapercutModel
from danqing.painter import Painter
from danqing.papercut.cut import MM_PER_INCH, Papercut
from danqing.papercut.figure import Figure, read_figure, survey
from danqing.papercut.frames import BAND
from danqing.papercut.options import CUTTERS, PapercutOptions
from danqing.papercut.pattern import make_pattern
from danqing.pictures import Picture

PRINT_DPI, LONGEST_SIDE = 300, 6000
CLEAR_FACE = 14  # strips between the eyes, below which the eyes and lips lose their shape


class PapercutPainter(Painter[PapercutOptions]):
    options = PapercutOptions

    def __init__(self, model: PapercutModel) -> None:
        self.model = model
        self._survey = lru_cache(1)(partial(survey, model))
        self._figure = lru_cache(4)(partial(read_figure, model))

    def paint(self, picture: Picture, options: PapercutOptions) -> Papercut:
        seen = self._survey(picture)
        figure = self._figure(seen, options.crop, options.frame)
        pattern = make_pattern(figure, options)
        if options.frame == "none" and not options.crop:
            height, width = picture.rgb.shape[:2]
        else:
            scale = min(PRINT_DPI / MM_PER_INCH, LONGEST_SIDE / max(pattern.size))
            width, height = (round(side * scale) for side in pattern.size)
        inputs = (picture.path,) if picture.path else ()
        return Papercut(
            pattern, options.colour, (width, height), inputs, seen.notes + _lost_detail(figure, options)
        )


def _lost_detail(figure: Figure, options: PapercutOptions) -> tuple[str, ...]:
    if not figure.faces:
        return ()
    window = 1 if options.frame == "none" else 1 - 2 * BAND
    share = window * figure.faces[-1].unit / figure.rgb.shape[1]
    enough = np.ceil(CLEAR_FACE * CUTTERS[options.cutter] / share / 5) * 5
    if options.width_mm >= enough:
        return ()
    return (
        f"A face loses detail at this size. For the {options.cutter}, a width of {enough:.0f} mm keeps it.",
    )
