"""Times papercut, from a photo to its saved SVG, beside a U-Net's forward pass in one run.

python benchmarks/papercut.py FOLDER_OF_PORTRAITS
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from peers import Unet
from PIL import Image
from timing import median_seconds

import danqing

REPEATS = 15


def main(folder: str, output: Path) -> None:
    painter = danqing.load("papercut")
    photos = [Image.open(path).convert("RGB") for path in sorted(Path(folder).glob("*.webp"))[-1 - REPEATS :]]
    medium, large = (
        [photo.resize((1024, 1024)) for photo in photos],
        [p.resize((4900, 4900)) for p in photos[:4]],
    )
    with torch.inference_mode():
        peer_seconds = median_seconds(Unet().eval(), [torch.rand(1, 1, 1024, 1024)] * 4)
    print(f"1024 x 1024, the U-Net's forward pass: {peer_seconds:.2f} s")
    cases: dict[str, tuple[Callable[[Any], danqing.Artwork], list[Any]]] = {
        "a new photo": (painter, medium),
        "a new photo, no frame": (lambda photo: painter(photo, frame="none"), medium),
        "a new photo, 290 mm for the laser": (
            lambda photo: painter(photo, width_mm=290, cutter="laser"),
            medium,
        ),
        "a new width": (lambda width: painter(medium[0], width_mm=width), [*range(143, 144 + REPEATS)]),
        "a new photo of 24 megapixels": (painter, large),
    }
    for name, (cut, inputs) in cases.items():
        seconds = median_seconds(lambda item, cut=cut: cut(item).save(output), inputs)  # type: ignore[misc]
        print(f"{name}: {seconds:.2f} s, {peer_seconds / seconds:.0f} times as fast")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch, "cut.svg"))
