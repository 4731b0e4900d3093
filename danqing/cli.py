"""The `danqing` command."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic.fields import FieldInfo
from tqdm import tqdm

import danqing
from danqing import hint_files, pictures
from danqing.errors import InputError, checked
from danqing.options import Choices, HintWords, hint_words, marker
from danqing.tools import TOOLS, Tool

if TYPE_CHECKING:
    from danqing.painter import Painter


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add_option(parser: argparse.ArgumentParser, name: str, field: FieldInfo) -> None:
    """Values stay text here. The tool's options convert and check them, as they do for Python."""
    flag, about = _flag(name), field.description or ""
    if words := marker(field, HintWords):
        about += f" VALUE is #rrggbb or one of {', '.join(words.words)}. Repeat for more."
        parser.add_argument(
            "--hint", dest=name, nargs=3, action="append", metavar=("X", "Y", "VALUE"), help=about
        )
        parser.add_argument(
            "--load-hints", type=Path, metavar="FILE", help="A hint file. Each --hint goes on top of it."
        )
        parser.add_argument(
            "--save-hints", type=Path, metavar="FILE", help="Writes all the hints used to this .json file."
        )
        return
    if choices := marker(field, Choices):
        about += f" One of {', '.join(choices.titles)}"
        about += f", or a {choices.suffix} file." if choices.suffix else "."
    about += "" if field.default is None else f" Default: {field.default}."
    parser.add_argument(
        flag, action=argparse.BooleanOptionalAction if field.annotation is bool else "store", help=about
    )


def _add_model(parser: argparse.ArgumentParser, tool: str) -> None:
    parser.add_argument("--model", default=tool, help="A model folder or a Hub id.")
    parser.add_argument("--device", default="cpu", help="A torch device. Default: cpu.")


def _add_tuning(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("painting", type=Path, metavar="PAINTING")
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="A new .safetensors file.")
    add("--photos", nargs="+", type=Path, default=[], help="Pictures, or folders of them, to practise on.")
    add("--minutes", type=float, default=4.5, help="Default: 4.5.")
    _add_model(parser, "style")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="danqing", description="Chinese painting tools.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("app", help="Start the app in the browser.")
    _add_tuning(commands.add_parser("tune", help="Tune a style preset on your own painting."))
    for tool in TOOLS.values():
        formats = [suffix[1:] for suffix in tool.suffixes]
        command = commands.add_parser(tool.name, help=tool.summary, description=tool.summary)
        command.set_defaults(load_hints=None, save_hints=None)
        command.add_argument(
            "inputs", nargs="+", type=Path, metavar="IN", help="Pictures, or folders of them."
        )
        command.add_argument(
            "-o",
            "--output",
            required=True,
            type=Path,
            metavar="OUT",
            help="A file for one picture, or a folder.",
        )
        command.add_argument(
            "--format", choices=formats, default="png", help="Of files in a folder. Default: png."
        )
        _add_model(command, tool.name)
        for name, field in tool.options.model_fields.items():
            _add_option(command, name, field)
    return parser


def _pictures_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        file for file in path.iterdir() if file.suffix.lower() in pictures.SUFFIXES and file.name[0] != "."
    ]
    if not found:
        raise InputError(f"{path}: this folder holds no pictures")
    return sorted(found)


def _destinations(tool: Tool, sources: list[Path], output: Path, suffix: str) -> list[Path]:
    if output.suffix.lower() in tool.suffixes and not output.is_dir():
        if len(sources) > 1:
            raise InputError(f"{output}: {len(sources)} pictures need a folder, not one file")
        return [output]
    if len(sources) == 1 and output.suffix[1:].isalpha() and not output.is_dir():
        raise InputError(f"{output}: the name must end in one of {', '.join(tool.suffixes)}")
    taken: dict[str, Path] = {}  # by folded name, since some file systems ignore case
    for source in sources:
        name, number = f"{source.stem}.{suffix}", 1
        while name.casefold() in taken:
            number += 1
            name = f"{source.stem}-{number}.{suffix}"
        taken[name.casefold()] = output / name
    return list(taken.values())


def _paint(
    painter: "Painter[Any]", source: Path, options: dict[str, Any], arguments: argparse.Namespace
) -> danqing.Artwork:
    picture = pictures.read_picture(source)
    size = picture.rgb.shape[1::-1]
    if arguments.load_hints:
        loaded = hint_files.load_hints(arguments.load_hints, size, hint_words(painter.options))
        options = options | {"hints": [*loaded, *options["hints"]]}
    art = painter(picture, **options)
    if arguments.save_hints:
        hint_files.save_hints(arguments.save_hints, options["hints"], size)
    return art


def _paint_all(tool: Tool, arguments: argparse.Namespace) -> int:
    """Returns how many pictures failed. One bad file does not stop the rest."""
    given: dict[str, Any] = {name: getattr(arguments, name) for name in tool.options.model_fields}
    options = dict(checked(tool.options, {k: v for k, v in given.items() if v is not None}, "options"))
    sources = [file for path in arguments.inputs for file in _pictures_in(path)]
    destinations = _destinations(tool, sources, arguments.output, arguments.format)
    originals = {(stat.st_dev, stat.st_ino) for stat in (path.stat() for path in sources if path.exists())}
    for path in destinations:
        if path.exists() and (path.stat().st_dev, path.stat().st_ino) in originals:
            raise InputError(f"{path}: this is an input, and would be overwritten; choose another output")
    if arguments.save_hints and len(sources) > 1:
        raise InputError(f"{arguments.save_hints}: hints are saved for one picture, not {len(sources)}")
    painter, failures = danqing.load(arguments.model, arguments.device), 0
    for name, value in (painter.settle(sources, **options) if len(sources) > 1 else {}).items():
        options[name] = value
        print(f"Chosen for all {len(sources)} pictures: {_flag(name)} {value}")
    for source, destination in tqdm(
        list(zip(sources, destinations, strict=True)), disable=len(sources) == 1 or None
    ):
        try:
            art = _paint(painter, source, options, arguments)
            art.save(destination)
            if art.report:
                tqdm.write(f"{destination}: {art.report}")
        except InputError as error:
            tqdm.write(str(error) if str(source) in str(error) else f"{source}: {error}", sys.stderr)
            failures += 1
    return failures


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        if arguments.command in TOOLS:
            return int(_paint_all(TOOLS[arguments.command], arguments) > 0)
        if arguments.command == "tune":
            from danqing.style.tuner import tune

            photos = [file for path in arguments.photos for file in _pictures_in(path)]
            tune(
                arguments.painting,
                arguments.output,
                photos,
                arguments.minutes,
                arguments.model,
                arguments.device,
            )
        else:
            from danqing.space.studio import launch

            launch()
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
