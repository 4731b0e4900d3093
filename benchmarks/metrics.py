"""The papers' measures, on `(H, W, 3)` uint8 pictures. They need `pip install -e ".[benchmark]"`.

PSNR, SSIM, FID and KID are torchmetrics'. FSIM and Inception-v3 are written out here, since the libraries
that have them need torchvision, which loads beside only the one build of torch that it was made for.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F
from torchmetrics.functional.image import peak_signal_noise_ratio, structural_similarity_index_measure
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance

from danqing.artwork import Artwork
from danqing.lineart import resize
from danqing.pictures import read_picture
from danqing.tensors import to_tensor
from danqing.train.sources import Pictures

INCEPTION = "timm/inception_v3.tv_in1k"
Paint = Callable[..., Artwork]


def held_out(folder: str, side: int, column: str = "image") -> list[np.ndarray]:
    """The test split, or all of a folder that has no splits, with each longer side at `side`."""
    pictures = Pictures([folder], "test")
    found = (pictures.read(index, column) for index in range(len(pictures)))
    return [
        resize(rgb, [round(length * side / max(rgb.shape[:2])) for length in rgb.shape[:2]])
        for rgb in found
        if rgb is not None
    ]


def seen(art: Artwork) -> np.ndarray:
    return read_picture(art.image).rgb


def print_table(rows: Iterable[Mapping[str, str]]) -> None:
    """As Markdown, each row as soon as it is known."""
    for index, row in enumerate(rows):
        if index == 0:
            print("|", " | ".join(row), "|\n|" + "---|" * len(row))
        print("|", " | ".join(row.values()), "|", flush=True)


def psnr(made: np.ndarray, real: np.ndarray) -> float:
    return float(peak_signal_noise_ratio(to_tensor(made), to_tensor(real), data_range=1.0))


def ssim(made: np.ndarray, real: np.ndarray) -> float:
    """The mean over red, green and blue, with an 11-pixel Gaussian window."""
    score = structural_similarity_index_measure(to_tensor(made)[None], to_tensor(real)[None], data_range=1.0)
    return float(torch.as_tensor(score))


def fsim(made: np.ndarray, real: np.ndarray) -> float:
    """The feature similarity of the luminances (Zhang et al. 2011), with that paper's constants."""

    def alike(first: np.ndarray, second: np.ndarray, floor: float) -> np.ndarray:
        return (2 * first * second + floor) / (first**2 + second**2 + floor)

    step = max(1, round(min(real.shape[:2]) / 256))
    greys = [
        F.avg_pool2d(torch.tensor(rgb @ [0.299, 0.587, 0.114])[None], step)[0].numpy() for rgb in (made, real)
    ]
    phase, real_phase = map(_phase_congruency, greys)
    slope, real_slope = (
        np.hypot(*(cv2.Scharr(grey, -1, x, 1 - x, borderType=cv2.BORDER_CONSTANT) for x in (0, 1))) / 16
        for grey in greys
    )
    likeness = alike(phase, real_phase, 0.85) * alike(slope, real_slope, 160)
    return float(np.average(likeness, weights=np.maximum(phase, real_phase) + 1e-9))


def _phase_congruency(grey: np.ndarray) -> np.ndarray:
    """Kovesi's measure, on log-Gabor filters of four scales and four directions."""
    across, down = np.meshgrid(*map(np.fft.fftfreq, grey.shape[::-1]))
    radius, angle = np.hypot(across, down).clip(1e-9), np.arctan2(down, across)
    wavelengths = np.array([6, 12, 24, 48])[:, None, None]
    bands = np.exp(-0.5 * (np.log(radius * wavelengths) / np.log(0.55)) ** 2) / (1 + (radius / 0.45) ** 30)
    spectrum, energy, amplitude = np.fft.fft2(grey), np.zeros_like(grey), np.full_like(grey, 1e-9)
    for direction in np.arange(4) * np.pi / 4:
        turn = (angle - direction + np.pi) % (2 * np.pi) - np.pi
        filters = bands * np.exp(-0.5 * (turn / (np.pi / 4 / 1.2)) ** 2)
        responses = np.fft.ifft2(spectrum * filters)
        aligned = responses * np.exp(-1j * np.angle(responses.sum(0)))
        # The finest scale's median response measures the noise, whose energy has a Rayleigh distribution.
        power = np.median(np.abs(responses[0]) ** 2) / np.log(2) / (filters[0] ** 2).sum()
        rayleigh = np.sqrt(power * grey.size * (np.fft.ifft2(filters.sum(0)).real ** 2).sum())
        noise = rayleigh * (np.sqrt(np.pi / 2) + 2 * np.sqrt(2 - np.pi / 2)) / 1.7
        energy += ((aligned.real - np.abs(aligned.imag)).sum(0) - noise).clip(0)
        amplitude += np.abs(responses).sum(0)
    return energy / amplitude


class _Given(nn.Module):
    """Hands torchmetrics features that are already known."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.num_features = width

    def forward(self, features: Tensor) -> Tensor:
        return features


def fid(made: Tensor, real: Tensor) -> float:
    """Of `inception_features`. It is far higher on small sets, so compare only sets of one size."""
    # The distance is the same within the space that the samples span, and much quicker to find there.
    both = torch.cat([made, real]).double()
    made, real = (both @ torch.linalg.qr(both.T).Q).split([len(made), len(real)])
    metric = FrechetInceptionDistance(_Given(made.shape[1]))
    metric.update(made, real=False)
    metric.update(real, real=True)
    return float(metric.compute())


def kid(made: Tensor, real: Tensor) -> float:
    """Of `inception_features`. Unlike FID it has no bias on small sets."""
    metric = KernelInceptionDistance(_Given(made.shape[1]), subset_size=min(len(made), len(real), 1000))
    metric.update(made, real=False)
    metric.update(real, real=True)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        return float(metric.compute()[0])


@torch.inference_mode()
def inception_features(pictures: Sequence[np.ndarray]) -> Tensor:
    """`(pictures, 2048)` from torchvision's ImageNet weights, so FID differs from TensorFlow's."""
    return torch.cat([_inception(2 * to_tensor(resize(rgb, (299, 299)))[None] - 1) for rgb in pictures])


@cache
def _inception_weights() -> dict[str, Tensor]:
    return load_file(hf_hub_download(INCEPTION, "model.safetensors"))


def _unit(x: Tensor, name: str, stride: int = 1, padded: bool = True) -> Tensor:
    weights = _inception_weights()
    x = F.conv2d(x, weights[f"{name}.conv.weight"], None, stride, "same" if padded and stride == 1 else 0)
    mean, variance, gain, bias = (
        weights[f"{name}.bn.{k}"] for k in ("running_mean", "running_var", "weight", "bias")
    )
    return F.batch_norm(x, mean, variance, gain, bias, eps=1e-3).relu()


def _branch(x: Tensor, name: str, last_stride: int) -> Tensor:
    """Its units are in the weights' names: _1 then _2, or _2a beside _2b."""
    units = sorted(
        key.removesuffix(".conv.weight")
        for key in _inception_weights()
        if key.startswith((f"{name}.", f"{name}_")) and key.endswith(".conv.weight")
    )
    forked = [unit for unit in units if unit.endswith(("a", "b"))]
    for unit in units[: len(units) - len(forked)]:
        x = _unit(x, unit, last_stride if unit == units[-1] else 1)
    return torch.cat([_unit(x, unit) for unit in forked], 1) if forked else x


def _inception(x: Tensor) -> Tensor:
    x = _unit(_unit(_unit(x, "Conv2d_1a_3x3", 2), "Conv2d_2a_3x3", padded=False), "Conv2d_2b_3x3")
    x = _unit(_unit(F.max_pool2d(x, 3, 2), "Conv2d_3b_1x1"), "Conv2d_4a_3x3", padded=False)
    x = F.max_pool2d(x, 3, 2)
    for blocks, stride, branches in (
        ("5b 5c 5d", 1, "1x1 5x5 3x3dbl"),
        ("6a", 2, "3x3 3x3dbl"),
        ("6b 6c 6d 6e", 1, "1x1 7x7 7x7dbl"),
        ("7a", 2, "3x3 7x7x3"),
        ("7b 7c", 1, "1x1 3x3 3x3dbl"),
    ):
        for block in blocks.split():
            name = f"Mixed_{block}.branch"
            pooled = F.max_pool2d(x, 3, 2) if stride == 2 else _unit(F.avg_pool2d(x, 3, 1, 1), f"{name}_pool")
            x = torch.cat([*(_branch(x, name + branch, stride) for branch in branches.split()), pooled], 1)
    return x.mean((2, 3))
