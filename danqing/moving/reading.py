"""A video or an animated GIF, as a stream of upright frames and sound."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc
from PIL import Image

from danqing.errors import InputError
from danqing.pictures import Picture, read_picture

MAX_FRAMES = 18_000
MAX_FRAME_PIXELS = 4096 * 2304
# FFmpeg would also follow a playlist that is named like a video, to other files or to the network.
CONTAINERS = "mov,matroska,avi,gif"
HDR = ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67


@dataclass(frozen=True)
class Frame:
    picture: Picture
    start: Fraction  # in seconds
    length: Fraction


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        cause = error.strerror if isinstance(error, OSError) else "not a video, or damaged or cut short"
        raise InputError(f"{path}: {cause}") from None


class Clip:
    """Iterating gives its frames, and between them the packets of its sound, in the file's order."""

    def __init__(self, path: Path, container: InputContainer, most_frames: int) -> None:
        self.path, self.container, self.most_frames = path, container, most_frames
        if not container.streams.video or container.streams.video[0].cctx is None:
            raise InputError(f"{path}: it holds no video that can be read")
        self.video = container.streams.video[0]
        self.sounds = [sound for sound in container.streams.audio if sound.cctx is not None]
        self.rate = Fraction(str(self.video.average_rate or self.video.guessed_rate or 25))
        self.count = self.video.frames or round((container.duration or 0) / av.time_base * self.rate)
        self._check(self.count, self.video.cctx.width * self.video.cctx.height)

    def _check(self, frames: int, pixels: int) -> None:
        if frames > self.most_frames:
            raise InputError(f"{self.path}: over the limit of {self.most_frames} frames")
        if pixels > MAX_FRAME_PIXELS:
            raise InputError(
                f"{self.path}: over the limit of {MAX_FRAME_PIXELS / 1e6:.1f} megapixels a frame"
            )

    def __iter__(self) -> Iterator[Frame | av.Packet[Any]]:
        last, stored, size = None, 0, {"width": self.video.cctx.width, "height": self.video.cctx.height}
        with _decoding(self.path):
            for packet in self.container.demux(self.video, *self.sounds):
                if packet.stream is not self.video:
                    yield packet
                    continue
                stored += packet.size > 0
                for frame in self.video.decode(packet):
                    self._check(stored, frame.width * frame.height)  # A header may understate both.
                    tick = Fraction(str(self.video.time_base))
                    start = (frame.pts or 0) * tick
                    if last and start <= last.start:  # AVI keeps no times for frames stored out of order.
                        start = last.start + last.length
                    yield (
                        last := Frame(
                            self._picture(frame, size), start, frame.duration * tick or 1 / self.rate
                        )
                    )
        if last is None:
            raise InputError(f"{self.path}: it holds no video that can be read")
        # An AVI also counts the frames that it skips.
        if stored < self.video.frames and last.start * self.rate < self.video.frames - 3:
            raise InputError(f"{self.path}: cut short, after {stored} of its {self.video.frames} frames")

    def _picture(self, frame: av.VideoFrame, size: dict[str, Any]) -> Picture:
        if frame.color_trc in HDR:
            size = size | {"dst_color_trc": ColorTrc.BT709, "dst_color_primaries": ColorPrimaries.BT709}
        pixels: np.ndarray = frame.reformat(format="rgba", **size).to_ndarray()
        if not math.isclose(stretch := float(self.video.sample_aspect_ratio or 1), 1, rel_tol=0.005):
            pixels = cv2.resize(pixels, None, fx=np.clip(stretch, 0.5, 2), fy=1)
        pixels = np.rot90(pixels, round(frame.rotation / 90))
        return read_picture(Image.fromarray(pixels if pixels[..., 3].min() < 255 else pixels[..., :3]))


@contextmanager
def open_clip(path: Path, most_frames: int = MAX_FRAMES) -> Iterator[Clip]:
    with _decoding(path):
        # An absolute path, or a colon in the name would be taken for a protocol.
        container = av.open(path.absolute(), container_options={"format_whitelist": CONTAINERS})
    with container:
        yield Clip(path, container, most_frames)
