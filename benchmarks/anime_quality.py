"""The anime paper's PSNR, SSIM, FSIM and FID, for the painter and for its bare network.

python benchmarks/anime_quality.py MODEL [MODEL ...] --data FOLDER [FOLDER ...]

Each test picture's lines are coloured from a mirrored and bent copy of it. They are the artist's own where
the folder has a `line` column, and extracted where it has none.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from metrics import fid, fsim, held_out, inception_features, print_table, psnr, seen, ssim

import danqing
from danqing.lineart import resize
from danqing.loading import load_model
from danqing.tensors import to_tensor, to_uint8
from danqing.train.lines import xdog

SIDE, BEND = 512, 0.03


def reposed(rgb: np.ndarray, seed: int) -> np.ndarray:
    """So that no colour can be copied from the same place."""
    shift = np.random.default_rng(seed).normal(0, BEND * min(rgb.shape[:2]), (4, 4, 2))
    grid = np.dstack(np.meshgrid(range(rgb.shape[1])[::-1], range(rgb.shape[0])))
    grid = grid + cv2.resize(shift, rgb.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return cv2.remap(rgb, grid.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


@torch.inference_mode()
def rows(folder: str, models: list[str]) -> Iterator[dict[str, str]]:
    finished = held_out(folder, SIDE)
    lines = held_out(folder, SIDE, "line") or [np.dstack([xdog(rgb)] * 3) for rgb in finished]
    cases = [
        (resize(sketch, rgb.shape), reposed(rgb, seed))
        for seed, (sketch, rgb) in enumerate(zip(lines, finished, strict=True))
    ]
    real = inception_features(finished)
    for name in models:
        painter, model = danqing.load(name), load_model(name)
        outputs = {
            "painter": [seen(painter(sketch, reference=reference)) for sketch, reference in cases],
            "network": [to_uint8(model(*(to_tensor(rgb)[None] for rgb in case)).image[0]) for case in cases],
        }
        for output, made in outputs.items():
            yield {
                "Data": f"{Path(folder).name} ({len(made)})",
                "Model": name,
                "Output": output,
                "PSNR": f"{np.mean([*map(psnr, made, finished)]):.2f}",
                "SSIM": f"{np.mean([*map(ssim, made, finished)]):.3f}",
                "FSIM": f"{np.mean([*map(fsim, made, finished)]):.3f}",
                "FID": f"{fid(inception_features(made), real):.1f}",
            }


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--data", nargs="+", required=True)
    given = parser.parse_args()
    print_table(row for folder in given.data for row in rows(folder, given.models))
