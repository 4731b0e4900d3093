"""The order in which a gongbi painter works."""

from collections.abc import Iterator
from dataclasses import replace

from danqing.artwork import Layer
from danqing.moving.film import FilmedArtwork


class GongbiPainting(FilmedArtwork):
    @staticmethod
    def stages(layers: dict[str, Layer]) -> Iterator[list[Layer]]:
        """勾线 outlines, 平涂 flats, and two coats of 分染. The stamens finish it."""
        ground, flats, washes, lines = (layers[name] for name in ("ground", "flats", "washes", "lines"))
        yield [ground]
        yield [ground, lines]
        yield [ground, flats, lines]
        yield [ground, flats, replace(washes, pixels=255 - (255 - washes.pixels) // 2), lines]
        yield [ground, flats, washes, lines]
