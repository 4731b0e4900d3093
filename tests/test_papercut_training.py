"""The drawing program, and short real runs of the training script."""

import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from test_papercut import CHEEKS, EYES, example, relit

import danqing
from danqing.masks import filled, sampled
from danqing.train.papercut_sitters import LAYERS, Sitters
from danqing.train.sources import Pictures

SCRIPT = str(Path(__file__).parent.parent / "train" / "papercut.py")
# MediaPipe's face mesh on the astronaut, and a rough outline of her.
LANDMARKS = np.loadtxt(Path(__file__).with_name("astronaut_landmarks.csv"), delimiter=",")
OUTLINE = [
    (20, 511),
    (30, 250),
    (165, 190),
    (155, 70),
    (190, 18),
    (260, 18),
    (295, 80),
    (280, 200),
    (360, 260),
    (360, 511),
]
SMALL = ["data.side=96", "data.crop=64", "data.near_views=2", "data.far_views=1", "data.scene_views=1"]
SMALL += ["stages.finder.batch_size=3", "stages.unet.batch_size=2"]


def portraits(folder, light=1):
    (folder / "masks").mkdir(parents=True)
    relit(example("astronaut"), light).save(folder / "a.png")
    Image.fromarray(filled((512, 512), [np.array(OUTLINE)])).save(folder / "masks" / "a.png")
    (folder / "metadata.csv").write_text("file_name,mask_file_name\na.png,masks/a.png\n")
    np.savez(folder / "landmarks.npz", a=LANDMARKS)
    return folder


@pytest.fixture
def train(monkeypatch, tmp_path):
    def run(*datasets, more=()):
        settings = [word for setting in SMALL for word in ("--set", setting)]
        flags = ["--output", str(tmp_path / "run"), "--steps", "8", "--tracker", "none", *settings, *more]
        monkeypatch.setattr(sys, "argv", [SCRIPT, "--dataset", *map(str, datasets), *flags])
        runpy.run_path(SCRIPT, run_name="__main__")
        return load_file(tmp_path / "run" / "model.safetensors")

    return run


def test_the_drawing_program_draws_the_same_face_on_any_skin_and_either_way_round(tmp_path):
    shares = []
    for name, light, mirror in (
        ("fair", 1, False),
        ("dark", np.array([0.45, 0.32, 0.25]), False),
        ("m", 1, True),
    ):
        sitter = Sitters(Pictures([str(portraits(tmp_path / name, light))]), tmp_path).portrait(0, mirror)
        paper, face = (
            sitter.layers[:, :: 1 - 2 * mirror, LAYERS.index(key)] > 0 for key in ("paper", "face")
        )
        assert not sampled(paper, np.array(CHEEKS) * 896 / 512).any()
        around = np.array(EYES)[:, None] * 896 / 512 + np.argwhere(np.ones((13, 13))) - 6
        assert (sampled(paper, around).mean(1) > 0.5).all()
        shares.append(paper[face].mean())
    assert np.ptp(shares) < 0.04 and max(shares) < 0.4


@pytest.mark.parametrize("config", ["lite", "paper"])
def test_portraits_and_scenes_train_both_networks(train, tmp_path, config):
    (scenes := tmp_path / "scenes").mkdir()
    example("cat").save(scenes / "cat.png")
    weights = train(portraits(tmp_path / "portraits"), scenes, more=["--config", config])
    counts = {name.split(".")[0]: int(value) for name, value in weights.items() if "num_batches" in name}
    assert min(counts["finder"], counts["unet"]) > 0
    assert weights["unet.encoder.0.0.0.weight"].shape[:2] == {"lite": (16, 16), "paper": (64, 1)}[config]


@pytest.mark.parametrize("start", [[], ["--from", "papercut"]])
def test_real_pairs_train_pc_unet_under_the_released_finder(train, papercut, tmp_path, start):
    (pairs := tmp_path / "pairs").mkdir()
    example("admiral").save(pairs / "photo.png")
    papercut(example("admiral"), frame="none", crop=False).save(pairs / "design.png")
    (pairs / "metadata.csv").write_text("file_name,design_file_name\nphoto.png,design.png\n")
    weights, released = train(pairs, more=start), load_file(danqing.weights("papercut") / "model.safetensors")
    same = {name for name, value in weights.items() if torch.equal(value.half(), released[name].half())}
    assert {name for name in weights if name.startswith("finder")} <= same
    assert "unet.paper.weight" not in same
    if start:
        assert danqing.load(tmp_path / "run")(example("admiral")).cut_outs > 50


def test_portraits_without_landmarks_are_refused(train, tmp_path):
    shutil.move(portraits(tmp_path / "portraits") / "landmarks.npz", tmp_path)
    with pytest.raises(SystemExit, match="a mask and landmarks"):
        train(tmp_path / "portraits")
