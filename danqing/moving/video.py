"""A video through a painting tool."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from danqing.artwork import VIDEO_SUFFIXES
from danqing.errors import InputError
from danqing.files import checked_output, saved
from danqing.moving.reading import MAX_FRAMES, Frame, open_clip
from danqing.moving.steady import Steadier
from danqing.moving.writing import open_reel
from danqing.painter import Colourist, Painter
from danqing.pictures import Picture


def painting_video(
    painter: Painter[Any],
    source: Path,
    destination: Path,
    options: dict[str, Any],
    most_frames: int = MAX_FRAMES,
) -> Iterator[float]:
    """Yields the share done after each frame. If it is stopped early, no file is left."""
    if not isinstance(painter, Colourist):
        raise InputError(f"{source}: a papercut is made from a still picture, not a video")
    # Flats split by colour look the same, but are other layers in every frame.
    options = {name: value for name, value in options.items() if name != "split_flats"}
    # Checked now, so that a reference is read once. A hint file waits for the frames' size.
    options = dict(painter.options.given(options | {"hints": None})) | {"hints": options.get("hints")}
    pictures = (value.path for value in options.values() if isinstance(value, Picture) and value.path)
    suffix, steady, done = checked_output(destination, VIDEO_SUFFIXES, [source, *pictures]), None, 0
    with (
        open_clip(source, most_frames) as clip,
        saved(destination) as unfinished,
        open_reel(unfinished, suffix, clip.rate, clip.sounds) as reel,
    ):
        for part in clip:
            if not isinstance(part, Frame):
                reel.add_sound(part)
                continue
            steady = steady or Steadier(
                partial(painter, **options | painter.settle([part.picture], **options))
            )
            reel.add_frame(steady(part.picture), part.start, part.length)
            done += 1
            yield done / max(done, clip.count)


def paint_video(
    painter: Painter[Any], source: str | os.PathLike[str], destination: str | os.PathLike[str], **options: Any
) -> Path:
    """Paints a video or an animated GIF into the format that `destination`'s suffix names."""
    for _ in painting_video(painter, Path(source), Path(destination), options):
        pass
    return Path(destination)
