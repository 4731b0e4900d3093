"""The character-drawing program, and short real runs of the training script."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import save_file

from danqing.modeling import AnimeModel
from danqing.modeling.configuration_anime import Role
from danqing.train.labels.roles import possible_roles
from danqing.train.labels.snapping import snapped
from danqing.train.manga.cast import random_character
from danqing.train.manga.page import draw_page

SCRIPT = str(Path(__file__).parent.parent / "train" / "anime.py")
SMALL = ["data.side=64", "data.drawn=2", "data.close_ups=1", "data.pair_parts=1", "model.working_size=64"]
SMALL += ["stages.generator.batch_size=2"]


@pytest.mark.parametrize("seed", range(12))
def test_a_character_keeps_its_colours_from_pose_to_pose(seed):
    rng = np.random.default_rng(seed)
    who = random_character(rng)
    first, second = (draw_page(rng, who, 256) for _ in range(2))
    assert (first.roles != second.roles).mean() > 0.03
    for page in (first, second):
        assert 0.003 < (page.lines < 200).mean() < 0.3
        for role in (Role.GROUND, Role.SKIN, Role.HAIR):
            misses = np.abs(page.colour[page.roles == role] - 255 * who.colours[role]).max(1)
            assert misses.min() < 6 and np.median(misses) < 80, role  # Some of it is in shadow.


def test_varied_pages_show_every_role_and_are_never_blank():
    seen = set()
    for seed in range(60):
        rng = np.random.default_rng(seed)
        page = draw_page(rng, random_character(rng), 96, varied=True)
        assert page.lines.min() < 200 and (page.roles == Role.SKIN).any()
        seen |= set(np.unique(page.roles))
    assert seen == set(Role)


def test_coarse_labels_move_onto_the_edge_between_colours():
    picture = np.full((240, 240, 3), 255, np.uint8)
    picture[:, :113] = (200, 40, 40)
    left = np.tile(np.where(np.arange(16) < 8, 0.9, 0.1), (16, 1))  # Its edge is at 120.
    regions, chances = snapped(picture, np.dstack([left, 1 - left]))
    labels = chances.argmax(1)[regions]
    assert not labels[:, :111].any() and labels[:, 115:].all()


def test_a_painted_figure_gets_the_roles_that_it_was_drawn_with():
    rng = np.random.default_rng(2)
    page = draw_page(rng, random_character(rng), 384)
    bits = possible_roles((page.colour * (page.lines[..., None] / 255)).astype(np.uint8))
    for role in (Role.GROUND, Role.SKIN, Role.HAIR):
        assert (bits[page.roles == role] == 1 << role).mean() > 0.6, role


@pytest.fixture
def train(monkeypatch, tmp_path):
    """On one painting alone, and one with the artist's lines."""
    (alone := tmp_path / "alone").mkdir()
    (pairs := tmp_path / "pairs").mkdir()
    rng = np.random.default_rng(1)
    page = draw_page(rng, random_character(rng), 128)
    for path, pixels in (
        (alone / "a.png", page.colour),
        (pairs / "a.png", page.colour),
        (pairs / "b.png", page.lines),
    ):
        Image.fromarray(pixels).save(path)
    (pairs / "metadata.csv").write_text("file_name,line_file_name\na.png,b.png\n")

    def run(config, *settings):
        flags = ["--config", config, "--output", str(tmp_path / "run"), "--steps", "3", "--tracker", "none"]
        flags += [word for setting in (*SMALL, *settings) for word in ("--set", setting)]
        monkeypatch.setattr(sys, "argv", [SCRIPT, "--dataset", str(alone), str(pairs), *flags])
        runpy.run_path(SCRIPT, run_name="__main__")
        model = AnimeModel.from_pretrained(tmp_path / "run")
        with torch.inference_mode():
            image = model(torch.ones(1, 3, 70, 50), torch.rand(1, 3, 40, 90)).image
        assert image.shape == (1, 3, 70, 50) and image.isfinite().all()
        return " ".join(model.state_dict())

    return run


@pytest.mark.parametrize(("gating", "guides"), [(True, True), (False, True), (True, False)])
def test_lite_trains_with_each_switch(train, gating, guides):
    names = train("lite", f"model.use_gating={gating}", f"model.use_guide_decoders={guides}")
    assert (".gate." in names, ".guides." in names) == (gating, guides)


def test_paper_trains_on_a_vggs_hint_vector(train, tmp_path):
    layers = {f"features.{number}": (3, 3, 3, 3) for number in (0, 2, 5, 8, 11, 14)}
    layers["pre_logits.fc1"] = (4096, 3, 7, 7)
    weights = {f"{name}.weight": torch.randn(shape) for name, shape in layers.items()}
    weights |= {f"{name}.bias": torch.zeros(shape[0]) for name, shape in layers.items()}
    save_file(weights, tmp_path / "model.safetensors")
    assert "matcher" not in train("paper", f"model.hint_network={tmp_path}")
