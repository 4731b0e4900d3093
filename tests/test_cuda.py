"""What a GPU gives should be what a processor gives. Skipped where there is none."""

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from conftest import EXAMPLES
from PIL import Image
from small_runs import make_data, run

import danqing
from danqing.loading import load_model
from danqing.tensors import to_tensor
from danqing.tools import TOOLS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def example(tool):
    return min((EXAMPLES / tool).iterdir())


def difference(first, second):
    """Out of 255, at a size where a stroke that moved by a pixel is the same stroke."""
    first, second = (np.asarray(art.image.convert("RGB").reduce(8), float) for art in (first, second))
    return np.abs(first - second).mean()


@pytest.mark.parametrize("tool", TOOLS)
def test_a_painter_gives_the_processors_picture(tool):
    painters = [danqing.load(tool, device=device) for device in ("cpu", "cuda")]
    references = [{}] if tool == "papercut" else [{}, {"reference": example("style")}]
    for options in references:
        assert difference(*(painter(example(tool), **options) for painter in painters)) < 4


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("tool", TOOLS)
def test_half_precision_gives_full_precisions_picture(tool, dtype):
    pictures = [example(tool)] + [example("style")] * (tool != "papercut")
    batches = [
        to_tensor(np.array(Image.open(path).convert("RGB").resize((320, 256)))).expand(2, -1, -1, -1).cuda()
        for path in pictures
    ]
    model = load_model(tool).cuda()
    with torch.inference_mode():
        full = model(*batches).image
        half = model.to(dtype)(*(batch.to(dtype) for batch in batches)).image
    assert half.dtype == dtype and (half - full).abs().mean() < 0.03


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return make_data(tmp_path_factory.mktemp("data"))


@pytest.mark.parametrize("precision", ["fp16", "bf16"])
@pytest.mark.parametrize("tool", TOOLS)
def test_mixed_precision_training_leaves_a_model_that_loads(tool, precision, data, tmp_path, monkeypatch):
    monkeypatch.delenv("ACCELERATE_USE_CPU")
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", precision)
    AcceleratorState._reset_state(reset_partial_state=True)  # It keeps a process's first precision.
    try:
        run(tool, data, tmp_path, "--workers", "2")
        assert AcceleratorState().device.type == "cuda" and AcceleratorState().mixed_precision == precision
    finally:
        AcceleratorState._reset_state(reset_partial_state=True)
    assert all(weight.isfinite().all() for weight in load_model(tmp_path).parameters())
