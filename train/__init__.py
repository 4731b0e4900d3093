"""One Accelerate loop and, per tool, its data, its losses and a short script."""
