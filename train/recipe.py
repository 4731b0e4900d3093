"""A recipe: the model's config, its data's settings and the schedule of each training stage."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt

from danqing.errors import InputError, checked


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(Settings):
    steps: PositiveInt
    batch_size: PositiveInt  # on each process
    learning_rate: PositiveFloat
    critic_pace: PositiveFloat = 1.0  # the critic's learning rate, as a multiple of that
    betas: tuple[float, float] = (0.9, 0.99)
    weight_decay: NonNegativeFloat = 0.0
    scheduler: str = "cosine"  # a name that diffusers' get_scheduler knows
    warmup: NonNegativeFloat = 0.02  # share of the stage
    ema_decay: NonNegativeFloat = 0.995
    losses: dict[str, NonNegativeFloat]  # weights, by name


class Recipe(Settings):
    model: dict[str, Any]
    data: dict[str, Any]
    stages: dict[str, Schedule]


def load_recipe(tool: str, name: str, overrides: list[str]) -> Recipe:
    """`name` is "lite", "paper" or a YAML file. An override reads `stages.generator.steps=100`."""
    source = files("danqing.configs") / tool / f"{name}.yaml" if name in ("lite", "paper") else Path(name)
    try:
        tree = yaml.safe_load(source.read_bytes())
        for override in overrides:
            path, _, value = override.partition("=")
            *parents, key = path.split(".")
            branch = tree
            for parent in parents:
                branch = branch[parent]
            branch[key] = yaml.safe_load(value)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{name}: {error}") from None
    except (KeyError, TypeError):
        raise InputError(f"{name} has no setting {path}") from None
    return checked(Recipe, tree, name)
