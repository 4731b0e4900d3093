"""What a long run needs, for every tool: several processes, and going on after a kill."""

import json
import os
import signal
import socket
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import small_runs
import torch
from accelerate import Accelerator
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file
from small_runs import STAGES, run

import danqing


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return small_runs.make_data(tmp_path_factory.mktemp("data"))


def are_equal(one, other):
    one, other = load_file(one), load_file(other)
    return all(torch.equal(weight, other[name]) for name, weight in one.items())


def test_two_processes_take_their_own_samples_and_end_with_equal_weights(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc_per_node",
        "2",
        "--master_port",
        str(port),
    ]
    settings = os.environ | {"OMP_NUM_THREADS": "1"}
    fresh = small_runs.make_data(tmp_path / "data")  # so that both fill one cache at once
    subprocess.run(
        [*launcher, "--master_addr", "127.0.0.1", small_runs.__file__, fresh, tmp_path],
        env=settings,
        check=True,
    )
    for tool in STAGES:
        first, second = (tmp_path / f"{tool}-{process}.safetensors" for process in range(2))
        assert are_equal(first, second) and are_equal(first, tmp_path / tool / "model.safetensors"), tool
        assert danqing.load(tmp_path / tool).model.config.model_type == f"danqing-{tool}"


@pytest.mark.parametrize("tool", STAGES)
def test_a_run_stopped_within_each_stages_checkpoint_ends_as_an_unbroken_one(
    data, tool, tmp_path, monkeypatch
):
    run(tool, data, tmp_path / "whole")
    save, stopped = Accelerator.save_state, set()

    def save_half_and_die(accelerator, folder):
        save(accelerator, folder)
        if folder.name.endswith("-2") and folder.name not in stopped:
            stopped.add(folder.name)
            (folder / "optimizer.bin").write_bytes(b"half")
            raise KeyboardInterrupt

    monkeypatch.setattr(Accelerator, "save_state", save_half_and_die)
    for stage in STAGES[tool]:
        with pytest.raises(KeyboardInterrupt):
            run(tool, data, tmp_path / "broken", "--resume", "--save-every", "1")
        assert json.loads((tmp_path / "broken/progress.json").read_text())["stages"][stage]["step"] == 1
    run(tool, data, tmp_path / "broken", "--resume")
    assert are_equal(*(tmp_path / name / "model.safetensors" for name in ("whole", "broken")))


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_loading_workers_change_no_weight(data, tmp_path):
    run("inkwash", data, tmp_path / "alone")
    run("inkwash", data, tmp_path / "helped", "--workers", "2")
    assert are_equal(*(tmp_path / name / "model.safetensors" for name in ("alone", "helped")))


KILLED = """
import os, signal, sys, torch
from pathlib import Path
from small_runs import run
save = torch.save
def save_or_die(what, path, **more):
    os.kill(os.getpid(), signal.SIGKILL) if "presets-2" in str(path) else save(what, path, **more)
torch.save = save_or_die
run("style", *map(Path, sys.argv[1:]), "--save-every", "1")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_real_kill_during_a_checkpoint_leaves_the_one_before(data, tmp_path):
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, data, tmp_path / "broken"], cwd=Path(__file__).parent
    )
    assert killed.returncode == -signal.SIGKILL and danqing.load(tmp_path / "broken")
    run("style", data, tmp_path / "broken", "--resume")
    run("style", data, tmp_path / "whole")
    assert are_equal(*(tmp_path / name / "model.safetensors" for name in ("whole", "broken")))


@pytest.mark.parametrize(
    ("name", "machines", "processes"),
    [("one_gpu", 1, 1), ("several_gpus", 1, 2), ("several_machines", 2, 16)],
)
def test_accelerate_reads_the_shipped_configs(name, machines, processes):
    config = load_config_from_file(str(files("danqing.configs") / "accelerate" / f"{name}.yaml"))
    assert (config.num_machines, config.num_processes, config.use_cpu) == (machines, processes, False)
