"""The papers' measures, on `(H, W, 3)` uint8 pictures. All but FSIM are torchmetrics'."""

import warnings

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchmetrics.functional.image import peak_signal_noise_ratio, structural_similarity_index_measure
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance

from danqing.tensors import to_tensor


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
    warnings.filterwarnings("ignore", "Metric `Kernel Inception Distance` will save")
    metric = KernelInceptionDistance(_Given(made.shape[1]), subset_size=min(len(made), len(real), 1000))
    metric.update(made, real=False)
    metric.update(real, real=True)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        return float(metric.compute()[0])
