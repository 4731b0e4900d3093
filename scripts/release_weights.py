"""Makes a run's model the shipped one: python scripts/release_weights.py gongbi runs/lite"""

import sys

import torch
from safetensors.torch import save_file

from danqing.loading import load_model
from danqing.tools import TOOLS


def release(tool: str, run: str) -> None:
    model, folder = load_model(run), TOOLS[tool].folder
    # Stored in half the space, but the config says float32, so that `from_pretrained` widens it again.
    model.config.dtype = torch.float32
    del model.config.auto_map  # The package brings the code; `save_pretrained` adds it to a copy.
    folder.mkdir(parents=True, exist_ok=True)
    model.config.to_json_file(folder / "config.json")
    halved = {name: tensor.contiguous() for name, tensor in model.half().state_dict().items()}
    save_file(halved, folder / "model.safetensors", {"format": "pt"})
    (folder / "model.safetensors").chmod(0o644)


if __name__ == "__main__":
    release(*sys.argv[1:])
