"""Training recipes: per tool, `paper.yaml` and `lite.yaml`."""
