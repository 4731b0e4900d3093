"""`danqing evaluate`, with small stand-ins for the two networks that it downloads."""

import json

import pytest
import torch
from conftest import EXAMPLES
from PIL import Image
from test_papercut_training import portraits

from danqing.cli import main
from danqing.loading import pretrained_vgg
from danqing.resizing import resize
from danqing.train.evaluation import trials

PHOTOS, DRAWINGS = EXAMPLES / "inkwash", EXAMPLES / "gongbi"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    def thumbnails(pictures):
        return torch.stack([torch.tensor(resize(rgb, (2, 2))).flatten() / 255 for rgb in pictures])

    monkeypatch.setattr(trials, "inception_features", thumbnails)
    monkeypatch.setattr(trials, "pretrained_vgg", lambda _, *given: pretrained_vgg("random", *given))

    def run(*flags):
        assert main(["evaluate", *map(str, flags), "--limit", "2", "-o", str(tmp_path)]) == 0
        assert Image.open(tmp_path / "sheet.jpg").height >= 512
        return json.loads((tmp_path / "figures.json").read_text())["figures"]

    return run


@pytest.mark.parametrize("tool", ["gongbi", "anime"])
def test_colouring_is_scored_against_the_finished_picture(evaluate, tool):
    figures = evaluate(tool, "--dataset", PHOTOS)[tool]
    assert (
        5 < figures["PSNR"] < 40
        and 0 < figures["SSIM"] < 1
        and 0 < figures["FSIM"] < 1
        and figures["FID"] > 0
    )


@pytest.mark.parametrize(("tool", "measure"), [("inkwash", "FID"), ("style", "Style loss")])
def test_painting_brings_photos_nearer_to_the_paintings(evaluate, tool, measure):
    figures = evaluate(tool, "--dataset", PHOTOS, "--paintings", DRAWINGS)
    assert figures[tool][measure] < figures["the photos as they are"][measure]


def test_papercut_is_scored_against_a_design(evaluate, tmp_path_factory):
    figures = evaluate("papercut", "--dataset", portraits(tmp_path_factory.mktemp("portraits")))["papercut"]
    # The test portrait's mask is only a rough polygon.
    assert 0.7 < figures["Pixel accuracy"] < 1 and 0.3 < figures["IoU within faces"] < 1


@pytest.mark.parametrize(
    ("models", "cause"), [(["style"], "--paintings"), (["style", "anime"], "different tools")]
)
def test_refusals(models, cause, tmp_path, capsys):
    assert main(["evaluate", *models, "--dataset", str(PHOTOS), "-o", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
