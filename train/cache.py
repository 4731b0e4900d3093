"""Slow results kept on disk, in a folder that processes and runs can share."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from danqing.files import written_whole
from danqing.modeling.backbone import patch_features


def cached(
    folder: Path, key: object, make: Callable[[], dict[str, np.ndarray]], compress: bool = True
) -> Mapping[str, np.ndarray]:
    """`make()`, computed once for each `repr(key)`. Arrays are read from disk as they are asked for."""
    path = folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.npz"
    if not path.exists():
        with written_whole(path) as partial, partial.open("wb") as file:
            (np.savez_compressed if compress else np.savez)(file, allow_pickle=False, **make())
    return np.load(path)


def cached_patches(folder: Path, pictures: Tensor, backbone: str, layers: int) -> Tensor:
    """The backbone's features of `(B, H, W, 3)` uint8 pictures."""
    if pictures.is_cuda:  # A GPU makes them faster than a disk gives them back.
        return patch_features(pictures.permute(0, 3, 1, 2) / 255, backbone, layers)

    def of(picture: Tensor) -> np.ndarray:
        def make() -> dict[str, np.ndarray]:
            with torch.autocast("cpu", enabled=False):
                patches = patch_features(picture.permute(2, 0, 1)[None] / 255, backbone, layers)
            return {"patches": patches[0].permute(1, 2, 0).half().cpu().numpy()}

        content = hashlib.sha256(picture.cpu().numpy().data).hexdigest()
        return cached(folder / "patches", (backbone, layers, content), make, compress=False)["patches"]

    stacked = torch.from_numpy(np.stack([of(picture) for picture in pictures]))
    return stacked.to(pictures.device).permute(0, 3, 1, 2).float()
