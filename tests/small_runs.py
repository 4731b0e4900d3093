"""A run of a few steps for each tool. Under torchrun it makes all five, and keeps each process's weights."""

import runpy
import shutil
import sys
from pathlib import Path
from unittest import mock

from accelerate import Accelerator, PartialState
from safetensors.torch import save_file

from danqing.train import command

EXAMPLES = Path(__file__).parent.parent / "space" / "examples"
SETTINGS = {
    "gongbi": "model.vgg=random model.working_size=128",
    "anime": "data.side=64 data.drawn=2 data.close_ups=1 model.working_size=64",
    "inkwash": "model.vgg=random model.working_size=96 data.side=48",
    "style": "model.vgg=random model.working_size=96 data.side=64",
    "papercut": "data.side=96 data.crop=64 data.near_views=2 data.far_views=1 data.scene_views=1",
}
STAGES = {
    "gongbi": ["segmenter", "generator"],
    "anime": ["probe", "generator"],
    "inkwash": ["scene", "repaint", "cycle"],
    "style": ["networks", "presets"],
    "papercut": ["finder", "unet"],
}


def make_data(folder):
    from test_papercut_training import portraits

    portraits(folder / "portraits")
    shutil.copytree(EXAMPLES / "inkwash", folder / "photos")
    return folder


def run(tool, data, output, *more):
    settings = [
        f"stages.{stage}.{change}" for stage in STAGES[tool] for change in ("batch_size=2", "steps=3")
    ]
    flags = [word for setting in (*SETTINGS[tool].split(), *settings) for word in ("--set", setting)]
    flags += ["--dataset", data / "photos", *[data / "portraits"] * (tool == "papercut")]
    flags += ["--paintings", EXAMPLES / "style"] * (tool in ("inkwash", "style"))
    flags += ["--output", output, "--cache", data / "cache", "--tracker", "none", *more]
    with mock.patch.object(sys, "argv", [tool, *map(str, flags)]):
        runpy.run_module(f"danqing.train.{tool}", run_name="__main__", alter_sys=False)


if __name__ == "__main__":
    data, output, train, state = *map(Path, sys.argv[1:]), command.train, PartialState(cpu=True)
    assert state.num_processes == 2

    def train_and_keep(model, stage, plan, run):
        asked, sample = [], type(stage).__getitem__
        with mock.patch.object(
            type(stage), "__getitem__", lambda self, index: asked.append(index) or sample(self, index)
        ):
            train(model, stage, plan, run)
        assert len(stage) < 2 or {index % 2 for index in asked} == {state.process_index}
        weights = {name: weight.detach().contiguous() for name, weight in model.named_parameters()}
        save_file(weights, output / f"{run.folder.name}-{state.process_index}.safetensors")

    with mock.patch.object(command, "train", train_and_keep), mock.patch.object(Accelerator, "end_training"):
        for name in STAGES:
            run(name, data, output / name)
    state.destroy_process_group()
