"""The `danqing` command's flags, and the kinds of value that the training scripts share with it."""

import argparse
import math
from pathlib import Path

from pydantic.fields import FieldInfo

from danqing.artwork import VIDEO_SUFFIXES
from danqing.options import Choices, HintWords, marker
from danqing.tools import TOOLS, Tool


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


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add_option(parser: argparse.ArgumentParser, name: str, field: FieldInfo) -> None:
    """Values stay text here. The tool's options convert and check them, as they do for Python."""
    flag, about = flag_of(name), field.description or ""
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
    _add_device(parser)


def _add_own_models(parser: argparse.ArgumentParser) -> None:
    about = "A model folder or a Hub id, in place of its tool's released model. Repeat for more."
    parser.add_argument("--model", dest="models", action="append", default=[], metavar="MODEL", help=about)


def _add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", help="A torch device. Default: cpu.")


def _add_tuning(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("painting", type=Path, metavar="PAINTING")
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="A new .safetensors file.")
    add("--photos", nargs="+", type=Path, default=[], help="Pictures, or folders of them, to practise on.")
    add("--minutes", type=float, default=4.5, help="Default: 4.5.")
    _add_model(parser, "style")


def _add_app(parser: argparse.ArgumentParser) -> None:
    _add_own_models(parser)
    _add_device(parser)


def _add_evaluation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="Of one tool: its name, model folders or Hub ids.")
    add("--dataset", required=True, nargs="+", help="Folders of pictures, or Hub data set ids.")
    add("--paintings", nargs="+", help="For ink wash and style: the real paintings, likewise.")
    add("--split", default="test", help="Of each data set that has splits. Default: test.")
    add(
        "--columns",
        nargs="+",
        type=column_name,
        default=[],
        metavar="OURS=YOURS",
        help="Such as image=photo.",
    )
    add("--limit", type=count, default=1000, help="The most pictures of each set. Default: 1000.")
    add(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="OUT",
        help="A folder for figures.json and sheet.jpg.",
    )
    _add_device(parser)


def _add_publishing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("account", metavar="ACCOUNT", help="Your name on the Hub, or an organisation's.")
    add(
        "--dry-run",
        type=Path,
        metavar="FOLDER",
        help="Stage the repositories in this new folder, and upload nothing.",
    )
    add("--public", action="store_true", help="New repositories are private without this.")
    add("--hardware", help="The Space's, such as zero-a10g for ZeroGPU. Default: the Hub's.")
    _add_own_models(parser)


def _add_painting(parser: argparse.ArgumentParser, tool: Tool) -> None:
    add, suffixes = parser.add_argument, dict.fromkeys(tool.suffixes + VIDEO_SUFFIXES * (not tool.cuts))
    parser.set_defaults(load_hints=None, save_hints=None)
    kinds = "Pictures" if tool.cuts else "Pictures, videos"
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="IN",
        help=f"{kinds}, folders, or patterns like 'art/**/*.png'.",
    )
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="A file for one input, or a folder.")
    add(
        "--format",
        choices=[suffix[1:] for suffix in suffixes],
        default="png",
        help="Of files in a folder. Default: png.",
    )
    add("--skip-finished", action="store_true", help="Leave the results that are there already.")
    _add_model(parser, tool.name)
    for name, field in tool.options.model_fields.items():
        _add_option(parser, name, field)


def danqing_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="danqing", description="Chinese painting tools.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_flags, run, about in (
        ("app", _add_app, "danqing.cli:serve", "Start the app in the browser."),
        ("tune", _add_tuning, "danqing.cli:tune_preset", "Tune a style preset on your own painting."),
        (
            "evaluate",
            _add_evaluation,
            "danqing.train.evaluation.command:main",
            "Score models by their paper's measures.",
        ),
        (
            "publish",
            _add_publishing,
            "danqing.space.publishing:main",
            "Upload the five models and the Space.",
        ),
    ):
        add_flags(command := commands.add_parser(name, help=about, description=about))
        command.set_defaults(run=run)
    for tool in TOOLS.values():
        _add_painting(commands.add_parser(tool.name, help=tool.summary, description=tool.summary), tool)
    return parser
