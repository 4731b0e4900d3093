"""Fits a labeller's probe to its points: python scripts/fit_labeller.py portrait FOLDER_OF_PICTURES"""

import csv
import sys
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from danqing.pictures import read_picture
from danqing.train.labels import FIGURE, PORTRAIT, SCENE


def probe_for(features: Tensor, truth: Tensor, labels: int) -> torch.nn.Linear:
    torch.manual_seed(0)
    probe = torch.nn.Linear(features.shape[1], labels)
    optimiser = torch.optim.AdamW(probe.parameters(), 3e-3, weight_decay=1.0)
    for _ in range(600):
        optimiser.zero_grad()
        F.cross_entropy(probe(F.dropout(features, 0.3)), truth).backward()
        optimiser.step()
    return probe


def fit(name: str, folder: str) -> None:
    labeller = {"figure": FIGURE, "portrait": PORTRAIT, "scene": SCENE}[name]
    points = list(csv.DictReader(labeller.file(".csv").read_text().splitlines()))
    samples, pictures = [], []
    for number, (stem, group) in enumerate(groupby(tqdm(points), lambda point: point["picture"])):
        grid = labeller.features(read_picture(Path(folder, f"{stem}.webp")).rgb)
        for point in group:
            row, column = int(float(point["y"]) * grid.shape[0]), int(float(point["x"]) * grid.shape[1])
            samples.append(grid[row, column].clone())
            pictures.append(number)
    features, held = torch.stack(samples), torch.tensor(pictures) % 5 == 0
    truth = torch.tensor([labeller.labels.index(point["label"]) for point in points])
    guesses = probe_for(features[~held], truth[~held], len(labeller.labels))(features[held]).argmax(1)
    print(f"{(guesses == truth[held]).float().mean():.1%} of the points on held-out pictures are as given")
    save_file(probe_for(features, truth, len(labeller.labels)).state_dict(), labeller.file(".safetensors"))


if __name__ == "__main__":
    fit(*sys.argv[1:])
