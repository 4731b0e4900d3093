"""Short real runs of the training script, with a random VGG."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import draw
from PIL import Image

import danqing
from danqing.train.perturb import perturbed
from danqing.train.sources import Pictures

SCRIPT = str(Path(__file__).parent.parent / "train" / "gongbi.py")
SMALL = ["model.vgg=random", "model.working_size=128"]
SMALL += [
    f"stages.{stage}.{setting}"
    for stage in ("segmenter", "generator")
    for setting in ("batch_size=2", "steps=9")
]


@pytest.fixture(scope="module")
def paintings(painter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paintings")
    for subject in ("peony", "lotus"):
        painter(draw(subject, side=256).lines).save(folder / f"my_test_{subject}.png")
    return folder


def flags(dataset, output, *more, settings=()):
    changes = [word for setting in (*SMALL, *settings) for word in ("--set", setting)]
    return ["--dataset", str(dataset), "--output", str(output), *changes, *more]


@pytest.fixture
def train(monkeypatch):
    def run(*arguments, **keywords):
        monkeypatch.setattr(sys, "argv", [SCRIPT, *flags(*arguments, **keywords)])
        runpy.run_path(SCRIPT, run_name="__main__")

    return run


def test_accelerate_launch_in_mixed_precision_gives_a_model_that_paints(paintings, peony, tmp_path):
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--cpu", "--mixed_precision", "bf16"]
    subprocess.run([*launcher, SCRIPT, *flags(paintings, tmp_path, "--minutes", "0.02")], check=True)
    assert danqing.load(tmp_path)(peony.lines).image.size == (640, 640)
    assert len(list(tmp_path.glob("samples/*.jpg"))) == len(list(tmp_path.glob("logs/*/events*"))) == 2


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("paper", []),
        ("lite", ["model.use_segmenter=false"]),
        ("lite", ["model.use_feature_loss=false", "model.perturb_reference=false"]),
    ],
)
def test_the_paper_recipe_and_the_ablations(train, paintings, peony, tmp_path, config, settings):
    train(paintings, tmp_path, "--config", config, "--steps", "2", settings=settings)
    painter = danqing.load(tmp_path)
    assert (painter.model.segmenter is None) == ("model.use_segmenter=false" in settings)
    for options in ({}, {"reference": paintings / "my_test_lotus.png"}):
        assert painter(peony.lines, **options).image.size == (640, 640)


def test_a_finished_run_is_not_trained_over(train, paintings, tmp_path):
    train(paintings, tmp_path, "--steps", "2")
    with pytest.raises(SystemExit, match="--resume"):
        train(paintings, tmp_path, "--steps", "2")


def test_real_pairs_train_on_the_artists_lines(train, paintings, tmp_path):
    (folder := tmp_path / "pairs").mkdir()
    Image.open(paintings / "my_test_peony.png").save(folder / "colour.png")
    Image.new("L", (256, 256), 77).save(folder / "line.png")
    (folder / "metadata.csv").write_text("file_name,line_file_name\ncolour.png,line.png\n")
    assert len(Pictures([str(folder)])) == 1
    train(
        folder,
        tmp_path / "run",
        "--steps",
        "2",
        "--from",
        "gongbi",
        settings=["data.varied=false", "data.drawn=0"],
    )
    assert {int(np.load(view)["lines"].mean()) for view in tmp_path.glob("run/cache/views/*")} == {77}


@pytest.mark.parametrize("setting", ["model.widht=3", "data.veiws=1", "stages.generator.step=1"])
def test_a_misspelt_setting_is_refused(train, paintings, tmp_path, setting):
    with pytest.raises(SystemExit, match=setting.split(".")[-1][:-2]):
        train(paintings, tmp_path, settings=[setting])


def test_a_perturbed_reference_keeps_the_colours_and_loses_the_layout():
    torch.manual_seed(0)
    painting = torch.zeros(4, 3, 128, 128)
    painting[:, 0, :, 10:50] = 1
    reference = perturbed(painting)
    assert torch.allclose(reference.mean((2, 3)), painting.mean((2, 3)), atol=0.03)
    assert (reference * painting).sum() < 0.05 * painting.sum()
