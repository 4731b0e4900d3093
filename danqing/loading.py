"""Finds a model by tool name, folder or Hub id, and loads it whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.utils.logging import disable_progress_bar

import danqing.modeling  # noqa: F401  (registers the Auto classes)
from danqing.errors import InputError
from danqing.modeling.vgg import VGG
from danqing.painter import Painter
from danqing.tools import TOOLS, Tool, weights


def load_model(source: str | os.PathLike[str], **config_changes: Any) -> PreTrainedModel:
    location = weights(source) if isinstance(source, str) and source in TOOLS else source
    if not Path(location).is_dir() and (not isinstance(location, str) or location.count("/") != 1):
        raise InputError(f"{source} is not a tool ({', '.join(TOOLS)}), a model folder or a Hub id")
    try:
        config = AutoConfig.from_pretrained(location, trust_remote_code=False, **config_changes)
        if config.model_type not in {tool.model_type for tool in TOOLS.values()}:
            raise ValueError(f"it is a {config.model_type} model")
        model = AutoModel.from_pretrained(
            location, config=config, dtype=torch.float32, trust_remote_code=False
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"{location} holds no whole danqing model; copy or download it again ({error})"
        ) from None
    return model


def tool_of(model: PreTrainedModel) -> Tool:
    return next(tool for tool in TOOLS.values() if tool.model_type == model.config.model_type)


def place(model: Any, device: str | torch.device) -> None:
    """Channels-last, in which processors run convolutions fastest."""
    model.to(device, memory_format=torch.channels_last)


def pretrained_vgg(repository: str, last: str, device: torch.device, depth: int = 16) -> VGG:
    try:
        vgg = VGG(depth, last).fetch(repository)
    except OSError as error:
        raise InputError(f"training and tuning need {repository} from the Hub: {error}") from None
    place(vgg, device)
    return vgg


def load_painter(source: str | os.PathLike[str], device: str) -> Painter[Any]:
    disable_progress_bar()
    model = load_model(source)
    place(model, device)
    return tool_of(model).painter_class()(model)


def load_all(own: Sequence[str] = ()) -> dict[str, PreTrainedModel]:
    """Each tool's model, by the tool's name: one of those named, or else the released one."""
    disable_progress_bar()
    models = {tool_of(model).name: model for model in map(load_model, own)}
    if len(models) < len(own):
        raise InputError(f"two of {', '.join(own)} are for the same tool")
    return {name: models[name] if name in models else load_model(name) for name in TOOLS}
