"""Starts the Space, on a processor or on ZeroGPU."""

import spaces  # isort: skip  (before torch, which it patches)

import torch

from danqing.space.studio import launch

launch(
    device="cuda" if torch.cuda.is_available() else "cpu",
    on_gpu=spaces.GPU(duration=30),  # On other hardware it changes nothing.
    ssr_mode=False,
)
