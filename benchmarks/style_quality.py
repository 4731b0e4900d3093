"""Style loss against the painting, and likeness to the photo, on the test splits.

python benchmarks/style_quality.py MODEL [MODEL ...] --photos FOLDER --paintings FOLDER
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping

import cv2
import numpy as np
import torch
from metrics import Paint, held_out, print_table, seen, ssim
from torch import Tensor

import danqing
from danqing.lineart import resize
from danqing.loading import pretrained_vgg
from danqing.style.losses import FINE_LAYERS, STYLE_LAYERS, gram, style_distance
from danqing.tensors import quick, to_tensor

SIDE = 512


def glance(rgb: np.ndarray) -> np.ndarray:
    return resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (128, 128))[..., None]


def rows(
    painters: Mapping[str, Paint], photos: list[np.ndarray], paintings: list[np.ndarray]
) -> Iterator[dict[str, str]]:
    """The first is for the photos as they are. The nth photo is painted after the nth painting."""
    vgg = pretrained_vgg("timm/vgg16.tv_in1k", STYLE_LAYERS[-1], cpu := torch.device("cpu"))

    def grams(rgb: np.ndarray, layers: tuple[str, ...]) -> list[Tensor]:
        with quick(cpu):
            return [gram(features) for features in vgg(to_tensor(rgb)[None], *layers)]

    targets = [grams(painting, STYLE_LAYERS) for painting in paintings]
    doubled = [cv2.resize(photo, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) for photo in photos]

    def loss(made: list[np.ndarray], layers: tuple[str, ...]) -> str:
        errors = [
            style_distance(grams(rgb, layers), aim) ** 2 for rgb, aim in zip(made, targets, strict=False)
        ]
        return f"{torch.cat(errors).log().mean().exp():.3f}"

    def row(name: str, made: list[np.ndarray], large: list[np.ndarray]) -> dict[str, str]:
        likeness = [ssim(glance(rgb), glance(photo)) for rgb, photo in zip(made, photos, strict=False)]
        return {
            "Model": name,
            "Style loss": loss(made, STYLE_LAYERS),
            "Likeness": f"{np.mean(likeness):.3f}",
            "Fine style loss, doubled": loss(large, FINE_LAYERS),
        }

    yield row("the photos, unpainted", photos, doubled)
    for name, paint in painters.items():
        small, large = (
            [seen(paint(photo, reference=painting)) for photo, painting in zip(some, paintings, strict=False)]
            for some in (photos, doubled)
        )
        yield row(name, small, large)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--photos", required=True)
    parser.add_argument("--paintings", required=True)
    given = parser.parse_args()
    loaded = {name: danqing.load(name) for name in given.models}
    print_table(rows(loaded, held_out(given.photos, SIDE), held_out(given.paintings, SIDE)))
