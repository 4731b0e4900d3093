"""Pixel accuracy and IoU of PC-Unet on the test split, against the drawing program's designs.

python benchmarks/papercut_quality.py PORTRAITS MODEL [MODEL ...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from danqing.lineart import resize
from danqing.loading import load_model
from danqing.tensors import to_tensor
from danqing.train.papercut_sitters import LAYERS, Sitter, Sitters
from danqing.train.sources import Pictures


def scores(name: str, sitters: list[Sitter]) -> str:
    """Pixels are pooled over the pictures, each scaled to the model's eye distance."""
    model, tallies = load_model(name), np.zeros((2, 2, 2))
    for sitter in sitters:
        scale = model.config.eye_distance / sitter.face.unit
        shape = [16 * round(side * scale / 16) for side in sitter.rgb.shape[:2]]
        with torch.inference_mode():
            drawn = model(to_tensor(resize(sitter.rgb, shape))[None]).image[0, 0].numpy() > 0.5
        paper, face = (
            resize(sitter.layers[..., LAYERS.index(key)], shape) > 127 for key in ("paper", "face")
        )
        np.add.at(tallies, (face.astype(int), paper.astype(int), drawn.astype(int)), 1)
    whole, faces = tallies.sum(0), tallies[1]
    overlap = [counts[1, 1] / (counts.sum() - counts[0, 0]) for counts in (whole, faces)]
    return (
        f"pixel accuracy {whole.trace() / whole.sum():.1%}, IoU {overlap[0]:.1%}, in faces {overlap[1]:.1%}"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        source = Sitters(Pictures([sys.argv[1]], "test"), Path(cache))
        everyone = [source.portrait(row) for row in source.portraits]
    for model_name in sys.argv[2:]:
        print(f"{model_name}: {scores(model_name, everyone)}")
