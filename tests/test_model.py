import os
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

import danqing
from danqing import GongbiConfig, GongbiModel, InputError
from danqing.modeling.gongbi_palette import Part
from danqing.tensors import to_tensor


@torch.inference_mode()
def test_the_model_paints_on_its_own_and_survives_saving(peony, tmp_path):
    model = GongbiModel.from_pretrained(danqing.weights("gongbi"), dtype=torch.float32)
    lines = to_tensor(peony.lines)[None]
    image = model(lines).image
    red, green, _ = image[0]
    assert image.shape == lines.shape
    assert (
        (red - green)[peony.parts == Part.FLOWER].mean()
        > 0.05
        > (red - green)[peony.parts == Part.LEAF].mean()
    )
    model.save_pretrained(tmp_path)
    again = AutoModel.from_pretrained(tmp_path)
    assert torch.equal(again(lines).image, image)
    assert again(lines.repeat(2, 1, 1, 1), image).image.shape == (2, *lines.shape[1:])


@torch.inference_mode()
def test_plain_from_pretrained_takes_ordinary_floats():
    model = AutoModel.from_pretrained(danqing.weights("gongbi"))
    assert model(torch.ones(1, 3, 70, 50), torch.rand(1, 3, 40, 40)).image.isfinite().all()


def test_the_default_config_is_the_shipped_network():
    shipped = load_file(danqing.weights("gongbi") / "model.safetensors")
    built = GongbiModel(GongbiConfig()).state_dict()
    assert {name: value.shape for name, value in built.items()} == {
        name: v.shape for name, v in shipped.items()
    }


@pytest.mark.parametrize("damage", ["absent", "cut short", "a layer missing"])
def test_damaged_weights_are_refused(tmp_path, damage):
    file = shutil.copytree(danqing.weights("gongbi"), tmp_path / "model") / "model.safetensors"
    content, tensors = file.read_bytes(), {name: value.clone() for name, value in load_file(file).items()}
    file.unlink()
    if damage == "cut short":
        file.write_bytes(content[:100_000])
    elif damage == "a layer missing":
        save_file({name: value for name, value in tensors.items() if "head" not in name}, file)
    with pytest.raises(InputError, match="no whole danqing model"):
        danqing.load(file.parent)


def test_an_unknown_tool_lists_the_known_ones():
    with pytest.raises(InputError, match="gongbi"):
        danqing.load("oil")


def test_a_missing_backbone_says_how_to_get_it(peony_file, tmp_path):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "danqing", "gongbi", peony_file, "-o", tmp_path / "out.png"]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 1
    assert "hf download facebook/dinov2-small" in done.stderr and "Traceback" not in done.stderr
