"""8 clients send 200 mixed requests, one in five of them bad, to an app of its own on loopback.

python benchmarks/load.py [REQUESTS]

Every picture is different, and every result is compared with the library's. A wrong one gives exit status 1.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image
from timing import running_app

import danqing
from danqing.options import Choices, marker
from danqing.tools import TOOLS

ROOT, CLIENTS = Path(__file__).parent.parent, 8


@dataclass
class Request:
    tool: str
    picture: Path
    options: dict[str, Any]
    fault: str = ""  # words that its message must hold
    answer: str = ""
    seconds: float = 0
    gigabytes: float = 0


def draw_request(number: int, folder: Path) -> Request:
    rng, picture = np.random.default_rng(number), folder / f"request-{number}.png"
    tool = TOOLS[str(rng.choice(list(TOOLS)))]
    examples, choices = (
        sorted((ROOT / "space/examples" / tool.name).iterdir()),
        marker(tool.options.model_fields[tool.pictured], Choices),
    )
    assert choices is not None
    image = Image.open(examples[rng.integers(len(examples))])
    width = 600 + 77 * number % 200  # shuffled, or growing pictures would look like a leak
    image.resize((width, width * image.height // image.width)).save(picture)
    request = Request(tool.name, picture, {tool.pictured: str(rng.choice(list(choices.titles)))})
    if "reference" in tool.options.model_fields and rng.random() < 0.3:
        request.options["reference"] = (
            ROOT / "space/examples/style" / rng.choice(["coffee.jpg", "rocket.jpg"])
        )
    if number % 15 == 4:
        picture.write_bytes(picture.read_bytes()[:2000])
        request.fault = f"{picture.name}: damaged or cut short"
    elif number % 15 == 9:
        picture.write_text(f"Notes {number}")
        request.fault = f"{picture.name}: not a picture"
    elif number % 15 == 14:
        request.options[tool.pictured], request.fault = "purple", "is not one of"
    return request


def work(address: str, requests: list[Request], server: psutil.Process, folder: Path) -> None:
    client = Client(address, verbose=False, analytics_enabled=False, download_files=folder)
    for request in requests:
        options = {name: handle_file(v) if isinstance(v, Path) else v for name, v in request.options.items()}
        start = time.perf_counter()
        try:
            request.answer = client.predict(
                handle_file(request.picture), api_name=f"/{request.tool}", **options
            )[0]
        except AppError as error:
            request.answer = str(error)
        request.seconds, request.gigabytes = time.perf_counter() - start, server.memory_info().rss / 1e9
    client.close()


def serve(requests: list[Request], folder: Path) -> None:
    with running_app() as (address, server), ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda first: work(address, requests[first::CLIENTS], server, folder), range(CLIENTS)))


def main(count: int = 200) -> int:
    with TemporaryDirectory() as scratch:
        requests = [draw_request(number, Path(scratch)) for number in range(count)]
        start = time.perf_counter()
        serve(requests, Path(scratch))
        print(
            f"{count} requests from {CLIENTS} clients in {time.perf_counter() - start:.0f} s, with start-up"
        )
        painters = {name: danqing.load(name) for name in TOOLS}
        good, bad = ([r for r in requests if bool(r.fault) == faulty] for faulty in (False, True))
        right = sum(
            r.answer.endswith(".png")
            and Image.open(r.answer).tobytes() == painters[r.tool](r.picture, **r.options).image.tobytes()
            for r in good
        )
    named = sum(request.fault in request.answer for request in bad)
    print(f"{right} of {len(good)} results equal the library's; {named} of {len(bad)} faults are named")
    print(
        "Seconds, with the wait: median {:.2f}, 95th percentile {:.2f}".format(
            *np.percentile([r.seconds for r in good], [50, 95])
        )
    )
    fifths = np.array_split([request.gigabytes for request in requests], 5)
    print("The server's peak GB in each fifth:", ", ".join(f"{part.max():.2f}" for part in fifths))
    return int(right + named < count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
