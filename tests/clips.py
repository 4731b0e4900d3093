"""Small videos, as cameras and editors write them."""

from fractions import Fraction

import av
import numpy as np


def write_clip(path, frames, rate=12, codec="libx264", sound=None, rotation=0, pix_fmt="yuv420p", **tags):
    with av.open(str(path), "w") as container:
        container.metadata.update(tags)
        video = container.add_stream(codec, Fraction(rate), {"crf": "10"} if codec == "libx264" else {})
        (video.cctx.height, video.cctx.width), video.cctx.pix_fmt = frames[0].shape[:2], pix_fmt
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream(sound, 48_000, layout="mono") if sound else None
        for frame in frames:
            container.mux(video.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        container.mux(video.encode(None))
        if audio:
            tone = 0.4 * np.sin(np.arange(int(48_000 * len(frames) / rate)) * 2 * np.pi * 440 / 48_000)
            samples = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "flt", "mono")
            samples.rate, samples.pts = 48_000, 0
            container.mux(audio.encode(samples) + audio.encode(None))
    return path


def frames_of(path):
    with av.open(str(path)) as container:
        return np.stack([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


def pitch_and_length(path):
    with av.open(str(path)) as container:
        mono = av.AudioResampler("flt", "mono", 48_000)
        parts = [part.to_ndarray()[0] for frame in container.decode(audio=0) for part in mono.resample(frame)]
    samples = np.concatenate(parts)
    return np.abs(np.fft.rfft(samples)).argmax() * 48_000 / len(samples), len(samples) / 48_000


def noisy(rgb, count, spread=3):
    noise = np.random.default_rng(0).normal(0, spread, (count, *rgb.shape))
    return (rgb + noise).clip(0, 255).astype(np.uint8)


def change(frames):
    """The mean step from frame to frame, in levels."""
    return np.abs(np.diff(np.asarray(frames, np.float32), axis=0)).mean()
