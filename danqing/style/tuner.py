"""`danqing tune`: a preset from the user's own painting, in a few minutes."""

import time
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch
from ruamel.yaml import YAML
from tqdm import tqdm

from danqing.crops import crop
from danqing.errors import InputError
from danqing.loading import load_model, place, pretrained_vgg
from danqing.modeling import StyleModel
from danqing.pictures import read_picture
from danqing.style.losses import Marker
from danqing.style.painter import at_working_size
from danqing.style.preset_files import TunedPreset, networks_mark, save_preset
from danqing.style.presets import SUFFIX
from danqing.style.tuning import Tuning
from danqing.tensors import quick, to_array, to_tensor

SIDE, RIM = 224, 16


def tune(
    painting: Path,
    output: Path,
    photos: Sequence[Path],
    minutes: float,
    source: str = "style",
    device: str = "cpu",
) -> None:
    """It practises on `photos`, or without any on the few that come with the app."""
    if output.suffix.lower() != SUFFIX:
        raise InputError(f"{output}: the name must end in {SUFFIX}")
    if output.exists():
        raise InputError(f"{output}: this file exists already; choose another name")
    if not 0 < minutes < 24 * 60:
        raise InputError("minutes: it must be above 0, and under a day")
    model = load_model(source)
    if not isinstance(model, StyleModel):
        raise InputError(f"{source} is not a style model")
    place(model.requires_grad_(False), device)
    config, examples = model.config, Path(str(files("danqing") / "space/examples/style"))
    look, *practice = (
        at_working_size(read_picture(path).rgb, config.working_size)
        for path in (painting, *(photos or sorted(examples.iterdir())))
    )
    marker = Marker(model, pretrained_vgg(config.vgg, config.content_layer, model.device, config.vgg_depth))
    tuning = Tuning(marker, [to_tensor(look)[None].to(model.device)], RIM)
    _practise(tuning, practice, 60 * minutes)
    save_preset(output, TunedPreset(to_array(tuning.codes.detach()[0]), look, networks_mark(model)))


def _practise(tuning: Tuning, photos: list[np.ndarray], seconds: float) -> None:
    optimiser, rng, device = torch.optim.Adam([tuning.codes]), np.random.default_rng(0), tuning.codes.device
    # As the shipped presets were tuned.
    recipe = YAML(typ="safe").load((files("danqing.configs") / "style/lite.yaml").read_bytes())["stages"][
        "presets"
    ]
    torch.manual_seed(0)
    started, done = time.monotonic(), 0.0
    with tqdm(
        desc="tuning", total=1.0, bar_format="{desc} {percentage:3.0f}%|{bar}| {remaining} left"
    ) as bar:
        while done < 1:
            view = crop(rng, photos[rng.integers(len(photos))], SIDE, rng.uniform(0.55, 1.1))
            # Shuffled channels make a few photos go further.
            photo = to_tensor(view[..., rng.permutation(3) if rng.random() < 0.4 else [0, 1, 2]])
            with quick(device):
                _, losses = tuning(photo[None].to(device), torch.zeros(1, dtype=torch.long, device=device))
            optimiser.param_groups[0]["lr"] = recipe["learning_rate"] * (1 - done)
            optimiser.zero_grad()
            torch.stack([recipe["losses"][name] * loss for name, loss in losses.items()]).sum().backward()
            optimiser.step()
            done = min(1, (time.monotonic() - started) / seconds)
            bar.update(done - bar.n)
