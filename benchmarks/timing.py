"""What the speed benchmarks share."""

import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil


def seconds(run: Callable[..., object], *given: Any) -> float:
    start = time.perf_counter()
    run(*given)
    return time.perf_counter() - start


def median_seconds(run: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The first input only warms up."""
    return statistics.median([seconds(run, item) for item in inputs][1:])


@contextmanager
def running_app() -> Iterator[tuple[str, psutil.Process]]:
    """In a process of its own, on loopback."""
    settings = os.environ | {"GRADIO_SERVER_NAME": "127.0.0.1"}
    with subprocess.Popen(
        [sys.executable, "-um", "danqing", "app"], env=settings, stdout=subprocess.PIPE
    ) as app:
        try:
            assert app.stdout
            address = next(line for line in app.stdout if b"Running on" in line).split()[-1].decode()
            yield address, psutil.Process(app.pid)
        finally:
            app.send_signal(signal.SIGINT)  # as Ctrl-C, so that it deletes its files
            app.communicate()
