"""Short real runs of ink wash's and style transfer's training scripts, with a random VGG."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import EXAMPLES
from PIL import Image
from safetensors.torch import load_file

import danqing

SMALL = {
    "inkwash": ["model.working_size=96", "data.side=48"],
    "style": ["model.working_size=96", "data.side=64"],
}
STAGES = {"inkwash": ("scene", "repaint", "cycle"), "style": ("networks", "presets")}
PHOTO = EXAMPLES / "papercut" / "cat.jpg"


@pytest.fixture(scope="module")
def paintings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paintings")
    for name in ("lotus", "peony"):
        Image.open(EXAMPLES / "gongbi" / f"{name}.png").resize((200, 160)).save(folder / f"{name}.png")
    return folder


@pytest.fixture
def train(monkeypatch, paintings):
    def run(tool, output, *more, settings=(), stages=None, look=paintings):
        schedules = [
            f"stages.{stage}.{x}" for stage in stages or STAGES[tool] for x in ("batch_size=2", "steps=2")
        ]
        settings = ("model.vgg=random", *SMALL[tool], *schedules, *settings)
        script = str(Path(__file__).parent.parent / "train" / f"{tool}.py")
        data = ["--dataset", str(PHOTO.parent), "--paintings", str(look), "--output", str(output)]
        changes = [word for setting in settings for word in ("--set", setting)]
        monkeypatch.setattr(sys, "argv", [script, *data, *changes, "--tracker", "none", *more])
        runpy.run_path(script, run_name="__main__")
        return danqing.load(output)

    return run


@pytest.mark.parametrize(
    "switches", [(), ("use_attention", "use_perceptual_loss"), ("use_adain",)], ids=["whole", "a", "b"]
)
def test_ink_wash_trains_with_each_switch(train, tmp_path, switches):
    painter = train("inkwash", tmp_path, settings=[f"model.{name}=false" for name in switches])
    assert (painter.model.brush.attention is None) == ("use_attention" in switches)
    assert (painter.model.brush.adain is None) == ("use_adain" in switches)
    assert painter.model.manners.flatten(1).std(1).min() > 0
    assert painter(PHOTO).image.size == Image.open(PHOTO).size


def test_ink_washs_paper_recipe_paints_from_the_photo_itself(train, paintings, tmp_path):
    painter = train("inkwash", tmp_path, "--config", "paper", stages=["cycle"])
    assert not hasattr(painter.model, "scene")
    assert (
        painter(PHOTO, reference=paintings / "lotus.png", tint="qinglu").image.size == Image.open(PHOTO).size
    )


def test_fine_tuning_ink_wash_leaves_the_scene_head_alone(train, tmp_path):
    train("inkwash", tmp_path, "--from", "inkwash", "--stages", "cycle")
    before, after = (
        load_file(folder / "model.safetensors") for folder in (danqing.weights("inkwash"), tmp_path)
    )
    changed = {
        name.split(".")[0] for name in before if not torch.equal(before[name].to(after[name]), after[name])
    }
    assert "brush" in changed and "scene" not in changed


@pytest.mark.parametrize("switch", ["use_colour_block", "use_luminance_block", "use_refiner"])
def test_style_trains_with_each_switch_off(train, paintings, tmp_path, switch):
    painter = train("style", tmp_path, settings=[f"model.{switch}=false"])
    assert not getattr(painter.model.config, switch)
    lotus, peony = (painter(PHOTO, reference=path).image for path in sorted(paintings.iterdir()))
    assert lotus.size == Image.open(PHOTO).size and not np.array_equal(lotus, peony)


def test_styles_paper_recipe_learns_one_painting_and_keeps_it_as_the_preset(train, paintings, tmp_path):
    painter = train("style", tmp_path, "--config", "paper", look=paintings / "peony.png")
    assert list(painter.model.config.presets) == ["peony"]
    assert np.array_equal(painter(PHOTO).image, painter(PHOTO, preset="peony").image)


def test_a_loss_without_a_weight_is_named(train, tmp_path):
    with pytest.raises(SystemExit, match=r"stages\.networks\.losses has no weight for blemish, content"):
        train("style", tmp_path, settings=["stages.networks.losses={style: 1}"])


def test_presets_are_found_by_title(train, tmp_path):
    painter = train("style", tmp_path, settings=["data.presets={second: peo, missing: Monet, first: lotus}"])
    assert list(painter.model.config.presets) == ["second", "first"]
