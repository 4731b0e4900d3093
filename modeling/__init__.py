"""Tensors to tensors: a config and a `PreTrainedModel` for each tool.

The folder is flat and imports only torch and transformers, so that an exported model works on its own.
"""

from transformers import AutoConfig, AutoModel

from .configuration_anime import AnimeConfig
from .configuration_gongbi import GongbiConfig
from .configuration_inkwash import InkwashConfig
from .configuration_papercut import PapercutConfig
from .configuration_style import StyleConfig
from .modeling_anime import AnimeModel
from .modeling_gongbi import GongbiModel
from .modeling_inkwash import InkwashModel
from .modeling_papercut import PapercutModel
from .modeling_style import StyleModel

for config_class, model_class in (
    (AnimeConfig, AnimeModel),
    (GongbiConfig, GongbiModel),
    (PapercutConfig, PapercutModel),
    (InkwashConfig, InkwashModel),
    (StyleConfig, StyleModel),
):
    AutoConfig.register(config_class.model_type, config_class)
    AutoModel.register(config_class, model_class)
    config_class.register_for_auto_class()
    model_class.register_for_auto_class("AutoModel")

__all__ = [
    "AnimeConfig",
    "AnimeModel",
    "GongbiConfig",
    "GongbiModel",
    "InkwashConfig",
    "InkwashModel",
    "PapercutConfig",
    "PapercutModel",
    "StyleConfig",
    "StyleModel",
]
