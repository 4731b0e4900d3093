"""Gatys's style loss against the painting, and likeness (SSIM) to the photo, on the test splits.

python benchmarks/style_quality.py MODEL [MODEL ...] --photos FOLDER --paintings FOLDER
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping

import numpy as np
import torch
from metrics import Paint, held_out, print_table, seen, ssim
from torch import Tensor

import danqing
from danqing.loading import pretrained_vgg
from danqing.tensors import to_tensor

SIDE = 512
# The layers and the normalisation of Johnson et al. (2016).
VGG, LAYERS = "timm/vgg16.tv_in1k", ("relu1_2", "relu2_2", "relu3_3", "relu4_3")


def rows(
    painters: Mapping[str, Paint], photos: list[np.ndarray], paintings: list[np.ndarray]
) -> Iterator[dict[str, str]]:
    """The first is for the photos as they are. Every photo and every painting is in at least one pair."""
    vgg = pretrained_vgg(VGG, LAYERS[-1], torch.device("cpu"))

    def grams(rgb: np.ndarray) -> list[Tensor]:
        layers = [features[0].flatten(1) for features in vgg(to_tensor(rgb)[None], *LAYERS)]
        return [features @ features.T / features.numel() for features in layers]

    count = max(len(photos), len(paintings))
    photos, paintings = ([side[i % len(side)] for i in range(count)] for side in (photos, paintings))
    targets = [grams(painting) for painting in paintings]

    def row(name: str, made: list[np.ndarray]) -> dict[str, str]:
        losses = [
            sum(float((gram - aim).square().sum()) for gram, aim in zip(grams(rgb), target, strict=True))
            for rgb, target in zip(made, targets, strict=True)
        ]
        likeness = np.mean([*map(ssim, made, photos)])
        return {"Model": name, "Style loss": f"{np.mean(losses):.3f}", "Likeness": f"{likeness:.3f}"}

    yield row("the photos, unpainted", photos)
    for name, painter in painters.items():
        pairs = zip(photos, paintings, strict=True)
        yield row(name, [seen(painter(photo, reference=painting)) for photo, painting in pairs])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--photos", required=True)
    parser.add_argument("--paintings", required=True)
    given = parser.parse_args()
    loaded = {name: danqing.load(name) for name in given.models}
    print_table(rows(loaded, held_out(given.photos, SIDE), held_out(given.paintings, SIDE)))
