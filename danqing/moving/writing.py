"""Frames and sound into a video or an animated GIF, one at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from PIL import Image

from danqing.errors import InputError

H264 = "libx264", {"crf": "17", "preset": "veryfast"}
VP9 = "libvpx-vp9", {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "6"}
# For each suffix: FFmpeg's container, the picture's codec, and the codecs of sound that players expect in it.
FORMATS: dict[str, tuple[str, tuple[str, dict[str, str]], tuple[str, ...]]] = {
    ".mp4": ("mp4", H264, ("aac", "mp3", "ac3", "eac3")),
    ".mov": ("mov", H264, ("aac", "mp3", "alac", "pcm_s16le", "pcm_s24le")),
    ".mkv": ("matroska", H264, ("aac", "mp3", "opus", "vorbis", "flac", "ac3", "eac3")),
    ".webm": ("webm", VP9, ("opus", "vorbis")),
    ".gif": ("gif", ("gif", {}), ()),
}
TICK = Fraction(1, 90_000)


class Reel:
    def __init__(
        self, container: OutputContainer, suffix: str, rate: Fraction, sounds: Sequence[AudioStream]
    ) -> None:
        _, (codec, settings), sound_codecs = FORMATS[suffix]
        self.container, self.is_gif = container, suffix == ".gif"
        self.video: Any = container.add_stream(codec, rate.limit_denominator(1001), settings, time_base=TICK)
        context: Any = self.video.cctx
        context.pix_fmt = "pal8" if self.is_gif else "yuv420p"
        context.colorspace, context.color_range = Colorspace.ITU709, ColorRange.MPEG
        context.color_primaries, context.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self.copied: dict[int, Any] = {}
        self.recoded: dict[int, Any] = {}
        for sound in sounds if sound_codecs else ():
            if sound.cctx.codec.canonical_name in sound_codecs:
                self.copied[sound.index] = container.add_stream_from_template(sound)
            else:
                self.recoded[sound.index] = container.add_stream(sound_codecs[0], 48_000)
        self.lengths: dict[int, int] = {}  # of the frames that are still in the encoder, by their start
        self.early_sound: list[av.Packet[Any]] = []  # Nothing can be written until a frame gives the size.

    def add_frame(self, image: Image.Image, start: Fraction, length: Fraction) -> None:
        """`image` is RGB, and times are in seconds."""
        frame = self._indexed(image) if self.is_gif else self._subsampled(image)
        if not self.video.cctx.is_open:
            self.video.cctx.width, self.video.cctx.height = frame.width, frame.height
        frame.pts, frame.time_base = round(start / TICK), TICK
        self.lengths[frame.pts] = round(length / TICK)
        self._encode(frame)
        while self.early_sound:
            self.add_sound(self.early_sound.pop(0))

    def add_sound(self, packet: av.Packet[Any]) -> None:
        index = packet.stream_index
        if not self.video.cctx.is_open:
            self.early_sound.append(packet)
        elif index in self.recoded:
            for samples in packet.decode():
                self.container.mux(self.recoded[index].encode(samples))
        elif index in self.copied and packet.size:
            packet.stream = self.copied[index]
            self.container.mux(packet)

    def finish(self) -> None:
        self._encode(None)
        for stream in self.recoded.values():
            self.container.mux(stream.encode(None))

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self.video.encode(frame):
            packet.duration = self.lengths.pop(packet.pts)
            self.container.mux(packet)

    @staticmethod
    def _subsampled(image: Image.Image) -> av.VideoFrame:
        """Players need even sides, so an odd one has its last row or column repeated."""
        even = np.pad(np.asarray(image), ((0, image.height % 2), (0, image.width % 2), (0, 0)), "edge")
        return av.VideoFrame.from_ndarray(even, "rgb24").reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )

    @staticmethod
    def _indexed(image: Image.Image) -> av.VideoFrame:
        indexed, palette = image.quantize(255, Image.Quantize.MAXCOVERAGE), np.full((256, 4), 255, np.uint8)
        colours = np.reshape(indexed.getpalette() or [], (-1, 3))
        palette[: len(colours), 1:] = colours
        return av.VideoFrame.from_ndarray((np.asarray(indexed), palette), "pal8")


@contextmanager
def open_reel(path: Path, suffix: str, rate: Fraction, sounds: Sequence[AudioStream] = ()) -> Iterator[Reel]:
    """Carries over none of the source's metadata, where a phone keeps its location."""
    settings = {"movflags": "+faststart"} if suffix in (".mp4", ".mov") else {}
    try:
        with av.open(path.absolute(), "w", FORMATS[suffix][0], container_options=settings) as container:
            reel = Reel(container, suffix, rate, sounds)
            yield reel
            reel.finish()
    except av.FFmpegError as error:
        raise InputError(f"the video cannot be written as {suffix} ({error.strerror})") from None
