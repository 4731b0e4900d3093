"""What the five `PreTrainedModel` classes do alike."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, initialization


class WholeModel(PreTrainedModel):
    main_input_name = "pixel_values"

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *given: Any, **named: Any) -> Any:
        """From safetensors alone, and whole: transformers would fill in missing weights at random."""
        wants_report = named.get("output_loading_info")
        named |= {"use_safetensors": True, "output_loading_info": True}
        loaded: Any = super().from_pretrained(pretrained_model_name_or_path, *given, **named)
        model, report = loaded
        if model.config.format_version > type(model.config).format_version:
            raise ValueError(f"format version {model.config.format_version} needs a newer danqing")
        if missing := sorted(report["missing_keys"]):
            raise ValueError(f"{len(missing)} of its weights are missing, among them {missing[0]}")
        return loaded if wants_report else model


class UnnormalisedModel(WholeModel):
    def _init_weights(self, module: nn.Module) -> None:
        # transformers' deviation of 0.02 would starve these unnormalised layers.
        if isinstance(module, nn.Conv2d | nn.Linear):
            initialization.kaiming_normal_(module.weight, nonlinearity="linear")
            if module.bias is not None:
                initialization.zeros_(module.bias)
        else:
            super()._init_weights(module)


def in_any_precision[Forward: Callable[..., Any]](forward: Forward) -> Forward:
    """A half-precision model runs its layers so, and its colour sums and searches in float32."""

    @wraps(forward)
    def mixed(model: PreTrainedModel, *given: Any, **named: Any) -> Any:
        given = tuple(_widened(value) for value in given)
        named = {name: _widened(value) for name, value in named.items()}
        if model.dtype == torch.float32:
            return forward(model, *given, **named)
        with torch.autocast(model.device.type, model.dtype):
            output = forward(model, *given, **named)
        return type(output)(**{name: value.to(model.dtype) for name, value in output.items()})

    return cast(Forward, mixed)


def _widened(value: object) -> object:
    return value.float() if isinstance(value, Tensor) and value.is_floating_point() else value
