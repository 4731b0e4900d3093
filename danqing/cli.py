"""The `danqing` command."""

import argparse
import gc
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

import danqing
from danqing import batch, hint_files
from danqing.errors import InputError
from danqing.flags import danqing_parser, flag_of
from danqing.options import hint_words
from danqing.pictures import Picture, read_picture
from danqing.tools import TOOLS, Tool

if TYPE_CHECKING:
    from danqing.painter import Painter


def _with_hint_files(
    options: dict[str, Any], tool: Tool, jobs: list[batch.Job], arguments: argparse.Namespace
) -> dict[str, Any]:
    words, file = hint_words(tool.options), arguments.load_hints
    if file:
        options = options | {"hints": hint_files.StoredHints(file, options["hints"])}
    if arguments.save_hints:
        if len(jobs) > 1:
            raise InputError(f"{arguments.save_hints}: hints are saved for one picture, not {len(jobs)}")
        size = read_picture(jobs[0].source).rgb.shape[1::-1]
        hint_files.save_hints(arguments.save_hints, hint_files.placed(options["hints"], size, words), size)
    return options


def _loaded(arguments: argparse.Namespace) -> "Painter[Any]":
    """The collector would spend over a second going through torch's imports, then and again at exit."""
    gc.disable()
    try:
        return danqing.load(arguments.model, arguments.device)
    finally:
        gc.freeze()
        gc.enable()


def _paint_all(tool: Tool, arguments: argparse.Namespace) -> int:
    """Returns how many files failed."""
    options = dict(tool.options.given({name: getattr(arguments, name) for name in tool.options.model_fields}))
    references = [value.path for value in options.values() if isinstance(value, Picture) and value.path]
    sources = batch.find(arguments.inputs, videos=not tool.cuts)
    jobs = batch.plan(tool, sources, arguments.output, f".{arguments.format}", references)
    options = _with_hint_files(options, tool, jobs, arguments)
    left = [job for job in jobs if not (arguments.skip_finished and job.destination.exists())]
    if len(left) < len(jobs):
        print(f"Skipped {len(jobs) - len(left)} finished of {len(jobs)}.")
    if not left:
        return 0
    painter, failures = _loaded(arguments), 0
    for name, value in batch.shared_choices(painter, jobs, options).items():
        options[name] = value
        print(f"Chosen for all {len(jobs)} pictures: {flag_of(name)} {value}")
    brief, layout = (
        len(left) == 1 and not left[0].moving,
        "{percentage:3.0f}%|{bar}| {elapsed}<{remaining} {desc}",
    )
    with tqdm(total=len(left), bar_format=layout, disable=brief or None) as bar:
        for news in batch.run(painter, left, options):
            bar.set_description_str(news.job.source.name, refresh=False)
            bar.update(news.done - bar.n)
            if news.report:
                tqdm.write(f"{news.job.destination}: {news.report}")
            if news.fault:
                tqdm.write(news.fault, sys.stderr)
                failures += 1
    return failures


def serve(arguments: argparse.Namespace) -> None:
    from danqing.space.studio import launch

    launch(arguments.models, arguments.device)


def tune_preset(arguments: argparse.Namespace) -> None:
    from danqing.style.tuner import tune

    photos = batch.find(arguments.photos)
    tune(arguments.painting, arguments.output, photos, arguments.minutes, arguments.model, arguments.device)


def main(argv: list[str] | None = None) -> int:
    arguments = danqing_parser().parse_args(argv)
    if getattr(arguments, "device", "cpu") == "cpu":
        # torch would import its GPU compiler, which can print a page of leaks at exit.
        sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    try:
        if arguments.command in TOOLS:
            return int(_paint_all(TOOLS[arguments.command], arguments) > 0)
        # Named, not imported, so that `danqing --help` needs no torch.
        pkgutil.resolve_name(arguments.run)(arguments)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
