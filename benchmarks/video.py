"""Frames a second at 512 x 512, and flicker: the mean change from one frame to the next, in 8-bit levels.

python benchmarks/video.py

The still scene has fresh noise in every frame. In the pan, the change is measured along the motion.
"""

import time
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import danqing
from danqing.moving.reading import Frame, open_clip
from danqing.moving.writing import open_reel
from danqing.train.evaluation.report import print_table

EXAMPLES = Path(__file__).parent.parent / "space" / "examples"
SCENES = {"gongbi": "lotus.png", "anime": "bow.png", "inkwash": "boats.jpg", "style": "pavilion.jpg"}
SIDE, FRAMES, PAN, NOISE = 512, 30, 2, 3


def write(path: Path, frames: Iterable[np.ndarray]) -> Path:
    with open_reel(path, ".mp4", Fraction(30)) as reel:
        for number, frame in enumerate(frames):
            reel.add_frame(Image.fromarray(frame), Fraction(number, 30), Fraction(1, 30))
    return path


def read(path: Path) -> list[np.ndarray]:
    with open_clip(path) as clip:
        return [part.picture.rgb for part in clip if isinstance(part, Frame)]


def change(frames: Iterable[np.ndarray], step: int) -> str:
    stack = np.stack(list(frames)).astype(np.float32)
    return f"{np.abs(stack[1:, :, : SIDE - step] - stack[:-1, :, step:]).mean():.2f}"


def rows(folder: Path) -> Iterator[dict[str, str]]:
    rng = np.random.default_rng(0)
    for tool, name in SCENES.items():
        painter = danqing.load(tool)
        wide = np.asarray(
            Image.open(EXAMPLES / tool / name).convert("RGB").resize((SIDE + PAN * FRAMES, SIDE))
        )
        for scene, step in (("still", 0), ("pan", PAN)):
            views = (wide[:, step * number :][:, :SIDE] for number in range(FRAMES))
            noisy = (
                (view + rng.normal(0, NOISE, view.shape)).clip(0, 255).astype(np.uint8) for view in views
            )
            frames = read(source := write(folder / "in.mp4", noisy))
            alone = read(write(folder / "alone.mp4", (np.asarray(painter(frame).image) for frame in frames)))
            start = time.perf_counter()
            made = danqing.paint_video(painter, source, folder / "out.mp4")
            yield {
                "Tool": tool,
                "Scene": scene,
                "Frames a second": f"{FRAMES / (time.perf_counter() - start):.1f}",
                "Change in the input": change(frames, step),
                "Each frame painted alone": change(alone, step),
                "As a video": change(read(made), step),
            }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print_table(rows(Path(scratch)))
