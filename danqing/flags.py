"""Kinds of value that both the `danqing` command and the training scripts take."""

import math


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def minutes(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError
    return float(text)


def column_name(text: str) -> tuple[str, str]:
    ours, theirs = text.split("=", 1)
    return ours, theirs
