"""YUV, and the matching that the Color-Block and the Luminance-Block begin with."""

import torch
from torch import Tensor

TO_YUV = torch.tensor([[0.299, 0.587, 0.114], [-0.14713, -0.28886, 0.436], [0.615, -0.51499, -0.10001]])
TO_RGB = TO_YUV.inverse()
PALETTE_SIZE = 8  # the means of Y, U and V, the deviation of Y, and the root of the covariance of U and V
# Variance that is taken for noise, so that a grey or blank photo's grain is not blown up into colour.
LUMA_FLOOR, CHROMA_FLOOR = 0.06**2, 0.012**2


def mixed(matrix: Tensor, maps: Tensor) -> Tensor:
    """Each pixel's channels through `(channels, channels)` or `(B, channels, channels)`."""
    pixels = maps.flatten(2).mT @ matrix.to(maps).mT
    return pixels.mT.unflatten(2, maps.shape[2:])


def _root(covariance: Tensor) -> Tensor:
    """Of 2 x 2 matrices, in closed form."""
    a, b, _, d = covariance.flatten(1).T[..., None, None]
    determinant = (a * d - b * b).clamp(min=1e-14).sqrt()
    return (covariance + determinant * torch.eye(2).to(covariance)) / (a + d + 2 * determinant).sqrt()


def palette_of(yuv: Tensor, luma_floor: float = 0, chroma_floor: float = 0) -> Tensor:
    pixels = yuv.flatten(2)
    mean = pixels.mean(2)
    centred = pixels - mean[..., None]
    covariance = centred @ centred.mT / pixels.shape[2]
    chroma = _root(covariance[:, 1:, 1:] + chroma_floor * torch.eye(2).to(yuv))
    return torch.cat([mean, (covariance[:, 0, :1] + luma_floor + 1e-8).sqrt(), chroma.flatten(1)], 1)


def matched(yuv: Tensor, palette: Tensor, luminance: bool, colour: bool) -> Tensor:
    own = palette_of(yuv, LUMA_FLOOR, CHROMA_FLOOR)
    light, chroma = (yuv - own[:, :3, None, None]).split([1, 2], 1)
    light = light * (palette[:, 3] / own[:, 3])[:, None, None, None] + palette[:, :1, None, None]
    theirs, ours = (values[:, 4:].view(-1, 2, 2) for values in (palette, own))
    chroma = mixed(theirs @ torch.linalg.inv_ex(ours).inverse, chroma) + palette[:, 1:3, None, None]
    return torch.cat([light if luminance else yuv[:, :1], chroma if colour else yuv[:, 1:]], 1)
