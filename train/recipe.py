"""A recipe: the model's config, its data's settings and the schedule of each training stage."""

from dataclasses import fields
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    create_model,
)
from ruamel.yaml import YAML, YAMLError
from transformers import PreTrainedConfig

from danqing.errors import InputError, checked
from danqing.files import read_text

Share = Annotated[float, Field(ge=0, lt=1)]
Section = Annotated[dict[str, Any], BeforeValidator(lambda section: {} if section is None else section)]
SMALLEST_SIDE = 64


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Schedule(Settings):
    steps: PositiveInt
    batch_size: PositiveInt  # on each process
    learning_rate: PositiveFloat
    critic_pace: PositiveFloat = 1.0  # the critic's learning rate, as a multiple of that
    betas: tuple[Share, Share] = (0.9, 0.99)
    weight_decay: NonNegativeFloat = 0.0
    scheduler: Literal[
        "cosine", "cosine_with_restarts", "linear", "polynomial", "constant", "constant_with_warmup"
    ] = "cosine"
    warmup: Share = 0.02  # share of the stage
    ema_decay: Share = 0.995
    losses: dict[str, NonNegativeFloat]  # weights, by name


class Recipe(Settings):
    model: Section
    data: Section
    stages: dict[str, Schedule]


def _tree(source: Traversable) -> Any:
    return YAML(typ="safe").load(read_text(source))


def load_recipe(tool: str, name: str, overrides: list[str]) -> Recipe:
    """`name` is "lite", "paper" or a YAML file. An override reads `stages.generator.steps=100`."""
    ours = {size: files("danqing.configs") / tool / f"{size}.yaml" for size in ("lite", "paper")}
    try:
        tree = _tree(ours.get(name) or Path(name))
        for override in overrides:
            path, _, value = override.partition("=")
            *parents, key = path.split(".")
            branch = tree
            for parent in parents:
                branch = branch[parent]
            branch[key] = YAML(typ="safe").load(value)
    except (OSError, YAMLError) as error:
        raise InputError(f"{name}: {error}") from None
    except (KeyError, TypeError):
        raise InputError(f"{name} has no setting {path}") from None
    recipe = checked(Recipe, tree, name)
    known = {key for source in ours.values() for key in _named(Recipe(**_tree(source)))}
    if unknown := _named(recipe) - known:
        raise InputError(f"{name}: {min(unknown)}: no such setting")
    return recipe


def _named(recipe: Recipe) -> set[str]:
    """Its stages and their losses."""
    return {
        f"stages.{stage}{loss}"
        for stage, schedule in recipe.stages.items()
        for loss in ("", *(f".losses.{name}" for name in schedule.losses))
    }


def model_settings(config_class: type[PreTrainedConfig], recipe: Recipe) -> dict[str, Any]:
    """Checked here, since transformers would accept a misspelt key or a wrong value in silence."""
    declared: dict[str, Any] = {
        field.name: (field.type, field.default)
        for field in fields(config_class)
        if field.name in config_class.__annotations__
    }
    settings = checked(
        create_model("model", __base__=Settings, **declared), recipe.model, "model"
    ).model_dump(exclude_unset=True)
    for name, value in settings.items():
        least = SMALLEST_SIDE if name == "working_size" else int("width" in name or "layers" in name)
        if any(
            type(number) in (int, float) and number < least
            for number in (value if isinstance(value, list | tuple) else [value])
        ):
            raise InputError(f"model: {name}: it must be at least {least}")
    return settings
