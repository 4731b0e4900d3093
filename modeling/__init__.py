"""Tensors to tensors: a config and a `PreTrainedModel` for each tool.

The folder is flat and imports only torch and transformers, so that an exported model works on its own.
"""

from transformers import AutoConfig, AutoModel

from .configuration_gongbi import GongbiConfig
from .modeling_gongbi import GongbiModel

AutoConfig.register(GongbiConfig.model_type, GongbiConfig)
AutoModel.register(GongbiConfig, GongbiModel)
GongbiConfig.register_for_auto_class()
GongbiModel.register_for_auto_class("AutoModel")

__all__ = ["GongbiConfig", "GongbiModel"]
