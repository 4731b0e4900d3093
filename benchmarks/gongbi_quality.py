"""Scores a model on drawn 白描 that training never saw, whose parts and washes are known exactly.

python benchmarks/gongbi_quality.py [MODEL]
"""

import sys
from collections import defaultdict

import numpy as np
import torch

import danqing
from danqing.loading import load_model
from danqing.modeling.gongbi_palette import Part, mix_palette, swatch
from danqing.tensors import to_tensor
from danqing.train.baimiao.scene import compose, render
from danqing.train.baimiao.sheet import random_pen

DRAWINGS, SIDE, SEED = 100, 512, 1000


@torch.inference_mode()
def main(source: str = "gongbi") -> None:
    painter, model, palette = danqing.load(source), load_model(source), mix_palette()
    assert isinstance(model, danqing.GongbiModel)
    flat_colours = palette.amax(1).numpy() * 255
    confusion, wash_errors = np.zeros((len(Part), len(Part))), defaultdict(list)
    for index in range(DRAWINGS):
        rng = np.random.default_rng([SEED, index])
        scene = render(rng, compose(rng), SIDE, random_pen(rng), inscribed=index % 2 == 0)
        clear = scene.lines.min(2) > 230
        flats = painter(scene.lines).layers[1].pixels[clear]
        np.add.at(
            confusion, (scene.parts[clear], np.abs(flats[:, None, :3] - flat_colours).sum(2).argmin(1)), 1
        )

        lines, painted = to_tensor(scene.lines)[None], clear & (scene.parts != Part.GROUND)
        reading = model.read(lines)
        assert reading.draft is not None
        washes = {
            "an even wash": torch.full_like(reading.draft, float(np.median(scene.wash[painted]))),
            "the segmenter's draft": reading.draft.sigmoid(),
            "the generator": model.colour(lines, reading, swatch(palette[None])),
        }
        for name, wash in washes.items():
            wash_errors[name].append(np.abs(wash[0, 0].numpy() - scene.wash)[painted].mean())
    for part in Part:
        print(f"{part.name.lower()}: {confusion[part, part] / confusion[part].sum():.1%} painted as such")
    for name, errors in wash_errors.items():
        print(f"wash error of {name}: {np.mean(errors):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
