"""Fits a labeller's probe to its points: python scripts/fit_labeller.py portrait FOLDER_OF_PICTURES"""

import csv
import sys
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn import functional as F
from tqdm import tqdm

from danqing.pictures import read_picture
from danqing.train.labels import PORTRAIT, SCENE


def fit(name: str, folder: str) -> None:
    labeller = {"portrait": PORTRAIT, "scene": SCENE}[name]
    points = list(csv.DictReader(labeller.file(".csv").read_text().splitlines()))
    samples = []
    for stem, group in groupby(tqdm(points), lambda point: point["picture"]):
        grid = labeller.features(read_picture(Path(folder, f"{stem}.webp")).rgb)
        samples += [
            grid[tuple(int(float(point[axis]) * len(grid)) for axis in "yx")].clone() for point in group
        ]
    features = torch.stack(samples)
    truth = torch.tensor([labeller.labels.index(point["label"]) for point in points])
    torch.manual_seed(0)
    probe = torch.nn.Linear(features.shape[1], len(labeller.labels))
    optimiser = torch.optim.AdamW(probe.parameters(), 3e-3, weight_decay=1.0)
    for _ in range(600):
        optimiser.zero_grad()
        F.cross_entropy(probe(F.dropout(features, 0.3)), truth).backward()
        optimiser.step()
    save_file(probe.state_dict(), labeller.file(".safetensors"))
    print(f"{(probe(features).argmax(1) == truth).float().mean():.1%} of the points are labelled as given")


if __name__ == "__main__":
    fit(*sys.argv[1:])
