"""The command line that every training script shares."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import torch
from accelerate import Accelerator
from transformers import PreTrainedModel
from transformers.utils.logging import disable_progress_bar

from danqing.errors import InputError
from danqing.flags import column_name, count, minutes
from danqing.loading import load_model, place
from danqing.train.loop import Plan, train
from danqing.train.recipe import Recipe, load_recipe, model_settings
from danqing.train.run import Run
from danqing.train.sources import Pictures
from danqing.train.stage import Stage


@dataclass(frozen=True)
class Materials:
    pictures: Pictures
    settings: dict[str, Any]  # the recipe's `data`
    cache: Path
    seed: int
    paintings: Pictures | None = None  # for a tool that learns from photos and paintings, unpaired


# Returns None where the model's config leaves that network out.
StageMaker = Callable[[Any, Materials], Stage | None]


def _parser(tool: str, stages: list[str], unpaired: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=f"Train danqing's {tool} model.")
    add = parser.add_argument
    add("--config", default="lite", help="lite, paper or a YAML recipe (default: lite)")
    add("--dataset", required=True, nargs="+", help="folders of pictures, or Hub data set ids")
    if unpaired:
        add("--paintings", required=True, nargs="+", help="the look to learn: pictures, folders or Hub ids")
    add("--split", default="train", help="of each data set that has splits (default: train)")
    add(
        "--columns", nargs="+", type=column_name, default=[], metavar="OURS=YOURS", help="such as image=photo"
    )
    if unpaired:
        add("--paintings-split", default="train", metavar="SPLIT")
        add("--paintings-columns", nargs="+", type=column_name, default=[], metavar="OURS=YOURS")
    add("--output", required=True, type=Path, help="folder for the model, checkpoints, samples and logs")
    add("--steps", type=count, help="steps for the whole run, shared among the stages as in the recipe")
    add("--minutes", type=minutes, help="minutes for the whole run, shared in the same way")
    add("--resume", action="store_true", help="go on from the last checkpoint in the output folder, if any")
    add(
        "--from",
        dest="start",
        metavar="MODEL",
        help=f"start from a model folder, a Hub id, or {tool} as released",
    )
    add("--stages", nargs="+", choices=stages, default=stages, help="train only these")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting of the recipe")
    add("--cache", type=Path, help="folder for prepared samples and features (default: OUTPUT/cache)")
    add("--save-every", type=count, default=500, metavar="STEPS")
    add("--workers", type=int, default=0, help="data-loading processes for each training process")
    add("--tracker", default="tensorboard", help="an Accelerate tracker, or none (default: tensorboard)")
    add("--seed", type=int, default=0)
    return parser


def main(
    tool: str, model_class: type[PreTrainedModel], makers: Mapping[str, StageMaker], unpaired: bool = False
) -> None:
    arguments = _parser(tool, list(makers), unpaired).parse_args()
    if arguments.workers and not hasattr(os, "fork"):
        sys.exit("--workers needs a system that can fork, which Windows cannot")
    cv2.setNumThreads(0 if arguments.workers else -1)  # OpenCV's threads do not survive a fork.
    disable_progress_bar()
    try:
        _train(tool, model_class, makers, arguments)
    except InputError as error:
        sys.exit(str(error))


def _train(
    tool: str,
    model_class: type[PreTrainedModel],
    makers: Mapping[str, StageMaker],
    arguments: argparse.Namespace,
) -> None:
    recipe, run, accelerator = (
        load_recipe(tool, arguments.config, arguments.set),
        Run(arguments.output),
        Accelerator(),
    )
    if accelerator.num_processes == 1 and os.environ.get("OMP_NUM_THREADS") == "1":
        # `accelerate launch` allows one thread unless told otherwise, which would idle the other cores.
        torch.set_num_threads(torch.cpu.get_capabilities()["num_physical_cores"])
    if not arguments.resume and (run.folder / "config.json").exists():
        raise InputError(f"{run.folder} already holds a model: add --resume, or choose another --output")
    if run.record.exists():
        run.recall()
    elif (run.folder / "config.json").exists() and not (run.folder / "logs").exists():
        raise InputError(f"{run.folder} holds a model but no run to resume: use --from and another --output")
    cache = arguments.cache or run.folder / "cache"
    with accelerator.local_main_process_first():
        pictures = Pictures(arguments.dataset, arguments.split, dict(arguments.columns), cache)
        paintings = (
            Pictures(arguments.paintings, arguments.paintings_split, dict(arguments.paintings_columns), cache)
            if "paintings" in arguments
            else None
        )
    for source in filter(None, (pictures, paintings)) if accelerator.is_main_process else ():
        source.report()
    materials = Materials(pictures, recipe.data, cache, arguments.seed, paintings)
    torch.manual_seed(arguments.seed)
    model = _model(model_class, recipe, str(run.folder) if run.stages else arguments.start)
    place(model, accelerator.device)
    torch.manual_seed(arguments.seed + 1)  # Critics start alike whether the model was built or loaded.

    made = {name: make(model, materials) for name, make in makers.items() if name in arguments.stages}
    stages = {name: stage for name, stage in made.items() if stage is not None}
    if missing := set(stages) - set(recipe.stages):
        raise InputError(f"{arguments.config} has no stage {', '.join(missing)}")
    if accelerator.is_main_process:
        (run.folder / "logs").mkdir(parents=True, exist_ok=True)
    recipe_steps = sum(recipe.stages[name].steps for name in stages)
    for name, stage in stages.items():
        if name in run.stages and run.stages[name].finished:
            continue
        schedule = recipe.stages[name]
        share = schedule.steps / recipe_steps
        steps = arguments.steps or (math.inf if arguments.minutes else recipe_steps)
        plan = Plan(
            name,
            schedule,
            steps=steps if math.isinf(steps) else max(1, round(share * steps)),
            minutes=share * (arguments.minutes or math.inf),
            save_every=arguments.save_every,
            seed=arguments.seed,
            workers=arguments.workers,
            tracker=arguments.tracker,
        )
        train(model, stage, plan, run)
    accelerator.end_training()


def _model(model_class: type[PreTrainedModel], recipe: Recipe, start: str | None) -> PreTrainedModel:
    config_class = model_class.config_class
    assert config_class is not None
    changes = model_settings(config_class, recipe)
    # A copy, since loaded weights stay mapped to a file that the run may replace.
    return deepcopy(load_model(start, **changes)) if start else model_class(config_class(**changes))
