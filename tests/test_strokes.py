"""The geometry of streaks, of the ink plan's strokes and of the style draft."""

import numpy as np
import pytest
import torch

from danqing.modeling import inkwash_strokes, style_strokes
from danqing.modeling.flow import combed, flow_of, grain_of, streaks


def stripes(angle, period, side=96):
    """`angle` is the way across them."""
    y, x = torch.meshgrid(torch.arange(side), torch.arange(side), indexing="ij")
    return (0.5 + 0.3 * torch.sin((x * np.cos(angle) + y * np.sin(angle)) * 2 * np.pi / period))[None, None]


def agreement(maps, angle):
    x, y = flow_of(maps)[..., 12:-12, 12:-12].mean((0, 2, 3)).tolist()
    return np.cos(np.arctan2(y, x) - 2 * angle)


@pytest.fixture(params=range(6))
def angle(request):
    return np.random.default_rng(request.param).uniform(0, np.pi)


def test_streaks_run_along_the_edges(angle):
    made = streaks(flow_of(stripes(angle, 30)), (250, 210), 1.0, torch.Generator().manual_seed(0))
    assert made.shape == (1, 1, 250, 210) and made.std() == pytest.approx(1, abs=0.1)
    assert agreement(made, angle) > 0.9


def test_combing_takes_out_noise_and_keeps_the_marks(angle):
    clean = stripes(angle, 7)
    noisy = clean + 0.08 * torch.randn(clean.shape, generator=torch.Generator().manual_seed(0))
    assert (combed(noisy, grain_of(noisy)) - clean).std() < 0.75 * (noisy - clean).std()


def test_ink_strokes_follow_the_form_and_a_blank_gets_no_contour(angle):
    def drawn(value):
        ones = torch.ones_like(value)
        return inkwash_strokes.strokes_of(value.expand(-1, 3, -1, -1), value, 5 * ones, ones, 0.5 * ones)

    contours, texture, _ = drawn(stripes(angle, 24)).split(1, 1)
    assert agreement(contours, angle) > 0.9 and agreement(texture, angle) > 0.9
    assert drawn(torch.full((1, 1, 64, 64), 0.5))[:, 0].max() == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_draft_leaves_no_gap_and_stays_in_place(seed):
    height, width = (16 * np.random.default_rng(seed).integers(2, 9, 2)).tolist()
    photo = torch.zeros(1, 3, height, width)
    photo[:, 0, height // 2 :, width // 2 :] = 0.8
    blank = style_strokes.strokes_of(torch.full_like(photo, 0.3), 16)
    assert torch.allclose(style_strokes.draft_of(0 * photo + 0.3, blank, None), torch.tensor(0.3), atol=1e-4)
    draft = style_strokes.draft_of(photo, 0 * blank, None)[0, 0]
    assert (draft[:, -1] < draft[-1, -1] / 2).sum() == pytest.approx(height // 2, abs=1)
    assert (draft[-1] < draft[-1, -1] / 2).sum() == pytest.approx(width // 2, abs=1)
