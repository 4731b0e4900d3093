"""What the speed benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any


def median_seconds(run: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The first input only warms up."""
    times = []
    for item in inputs:
        start = time.perf_counter()
        run(item)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])
