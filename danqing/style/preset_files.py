"""A tuned preset as a file: its code, the painting, and a mark of the networks that the code is for."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from danqing.errors import InputError
from danqing.files import saved
from danqing.modeling import StyleModel

KIND, FORMAT_VERSION = "danqing-style-preset", 1


@dataclass(frozen=True)
class TunedPreset:
    code: np.ndarray
    painting: np.ndarray  # (H, W, 3) uint8 at working size, from which other networks can make their code
    networks: str


def networks_mark(model: StyleModel) -> str:
    """Taken in float16, so that a run's model and its released copy agree."""
    weights = (weight.detach().half().cpu().contiguous().numpy().data for weight in model.subnet.parameters())
    return hashlib.sha256(b"".join(weights)).hexdigest()[:16]


def save_preset(path: Path, preset: TunedPreset) -> None:
    about = {"kind": KIND, "format_version": str(FORMAT_VERSION), "networks": preset.networks}
    with saved(path) as partial:
        partial.write_bytes(save({"code": preset.code, "painting": preset.painting}, about))


def load_preset(path: str) -> TunedPreset:
    try:
        with safe_open(path, "np") as stored:
            about = stored.metadata() or {}
            if about.get("kind") != KIND:
                raise ValueError("it holds something else")
            if int(about["format_version"]) > FORMAT_VERSION:
                raise ValueError("a later danqing made it; upgrade")
            preset = TunedPreset(stored.get_tensor("code"), stored.get_tensor("painting"), about["networks"])
        if not np.isfinite(preset.code).all():
            raise ValueError("its code is damaged")
    except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a preset from `danqing tune` ({error})") from None
    return preset
