"""Scoring a model by its paper's measures."""
