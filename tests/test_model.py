import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from conftest import EXAMPLES
from PIL import Image
from safetensors.torch import load_file, save_file
from torch.nn.functional import avg_pool2d
from transformers import AutoConfig, AutoModel

import danqing
from danqing import GongbiConfig, GongbiModel, InputError
from danqing.modeling.gongbi_palette import Part
from danqing.tensors import to_tensor
from danqing.tools import TOOLS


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


@pytest.mark.parametrize("tool", TOOLS)
@torch.inference_mode()
def test_every_model_takes_batches_and_half_precision(tool):
    model = AutoModel.from_pretrained(danqing.weights(tool))
    assert isinstance(AutoConfig.from_pretrained(danqing.weights(tool)), type(model.config))
    model.config.working_size = 128  # float16 is slow on a processor.
    files = sorted((EXAMPLES / tool).iterdir())[:2]
    batch = torch.stack(
        [to_tensor(np.asarray(Image.open(file).convert("RGB").resize((160, 128)))) for file in files]
    )
    given = [batch, *[batch.flip(0)] * (tool != "papercut")]
    whole = model.to("cpu")(*given).image
    alone = model(*(pixels[1:] for pixels in given)).image
    own, other = (avg_pool2d(image - alone, 16).abs().mean() for image in whole.flip(0))
    assert own < 0.15 * other  # Not equal, since strokes fall by chance.
    for dtype in (torch.float16, torch.bfloat16):
        halved = model.to(dtype)(*(pixels.to(dtype) for pixels in given)).image
        assert halved.dtype == dtype and (halved - whole).abs().mean() < 0.02
        assert model(batch[:1]).image.isfinite().all()


@pytest.mark.parametrize("damage", ["missing", "mismatched", "pickled", "later"])
@pytest.mark.parametrize("tool", TOOLS)
def test_from_pretrained_loads_whole_or_not_at_all(tool, damage, tmp_path):
    file = shutil.copytree(danqing.weights(tool), tmp_path / "model") / "model.safetensors"
    tensors = {name: value.clone() for name, value in load_file(file).items()}
    name = next(name for name in tensors if name.endswith(".weight"))
    file.unlink()
    if damage == "pickled":
        torch.save(tensors, file.with_name("pytorch_model.bin"))
    else:
        changed = {"missing": {"unused": tensors.pop(name)}, "mismatched": {name: torch.zeros(3)}}
        save_file(tensors | changed.get(damage, {name: changed["missing"]["unused"]}), file, {"format": "pt"})
    later = {"format_version": 99} if damage == "later" else {}
    with pytest.raises(
        (OSError, ValueError, RuntimeError), match=r"missing|mismatch|model\.safetensors|newer"
    ):
        AutoModel.from_pretrained(file.parent, **later)


def test_all_weights_fit_in_25_mb():
    assert sum((danqing.weights(tool) / "model.safetensors").stat().st_size for tool in TOOLS) < 25e6
