"""Many files through one painter, for the command line and the app."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from danqing import pictures
from danqing.artwork import VIDEO_SUFFIXES
from danqing.errors import InputError
from danqing.files import checked_output
from danqing.tools import Tool

if TYPE_CHECKING:
    from danqing.painter import Painter

VIDEOS = {*VIDEO_SUFFIXES, ".m4v", ".avi"} - {".gif"}


@dataclass(frozen=True)
class Job:
    source: Path
    destination: Path
    moving: bool


@dataclass(frozen=True)
class News:
    """How far a batch has come, in files. A job's last news has its report or its fault."""

    done: float
    job: Job
    report: str = ""
    fault: str = ""


def is_moving(path: Path) -> bool:
    if path.suffix.lower() == ".gif":
        # A bad file is reported when its turn comes.
        with suppress(OSError, IndexError, Image.DecompressionBombError), Image.open(path) as image:
            return image.format == "GIF" and getattr(image, "is_animated", False)
    return path.suffix.lower() in VIDEOS


def find(inputs: Sequence[Path], videos: bool = False) -> list[Path]:
    """The files that each file, folder or pattern names."""
    suffixes, found = pictures.SUFFIXES | (VIDEOS if videos else set()), list[Path]()
    for path in inputs:
        is_pattern = not path.exists() and glob.escape(str(path)) != str(path)
        if not (is_pattern or path.is_dir()):
            found.append(path)
            continue
        names = map(Path, glob.glob(str(path), recursive=True)) if is_pattern else path.iterdir()  # noqa: PTH207
        files = [file for file in names if file.suffix.lower() in suffixes and file.name[0] != "."]
        if not files:
            raise InputError(
                f"{path}: {'no picture matches' if is_pattern else 'this folder holds no pictures'}"
            )
        found += sorted(files)
    return found


def plan(
    tool: Tool, sources: Sequence[Path], output: Path, suffix: str, kept: Sequence[Path] = ()
) -> list[Job]:
    """`output` is one file, or a folder for files of that `suffix`. No source or `kept` file is replaced."""
    known = output.suffix.lower() in (*tool.suffixes, *VIDEO_SUFFIXES)
    if not output.is_dir() and (known or (len(sources) == 1 and output.suffix[1:].isalpha())):
        if len(sources) > 1:
            raise InputError(f"{output}: {len(sources)} pictures need a folder, not one file")
        # A GIF into a picture's format gives its first frame.
        moving = is_moving(sources[0]) and (
            output.suffix.lower() in VIDEO_SUFFIXES or sources[0].suffix.lower() != ".gif"
        )
        checked_output(output, VIDEO_SUFFIXES if moving else tool.suffixes, [*sources, *kept])
        return [Job(sources[0], output, moving)]
    jobs: dict[str, Job] = {}  # by folded name, since some file systems ignore case
    for source in sources:
        own = source.suffix.lower()
        moving = is_moving(source) and not (tool.cuts and own == ".gif")
        ending = (
            suffix if not moving or suffix in VIDEO_SUFFIXES else own if own in VIDEO_SUFFIXES else ".mp4"
        )
        name, number = source.stem + ending, 1
        while name.casefold() in jobs:
            number += 1
            name = f"{source.stem}-{number}{ending}"
        jobs[name.casefold()] = Job(source, output / name, moving)
    originals = {_identity(path) for path in (*sources, *kept) if path.exists()}
    for job in jobs.values():
        if job.destination.exists() and _identity(job.destination) in originals:
            raise InputError(
                f"{job.destination}: this is an input, and would be overwritten; choose another name"
            )
    return list(jobs.values())


def _identity(path: Path) -> tuple[int, int]:
    return path.stat().st_dev, path.stat().st_ino


def shared_choices(painter: "Painter[Any]", jobs: Sequence[Job], options: dict[str, Any]) -> dict[str, Any]:
    """The options that keep the batch's pictures alike."""
    stills = [job.source for job in jobs if not job.moving]
    return painter.settle(stills, **options) if len(stills) > 1 else {}


def run(
    painter: "Painter[Any]", jobs: Sequence[Job], options: dict[str, Any], **limits: int
) -> Iterator[News]:
    """One bad file does not stop the rest. `limits` are a video's."""
    for number, job in enumerate(jobs):
        try:
            if job.moving:
                from danqing.moving.video import painting_video  # FFmpeg is slow to import

                for share in painting_video(painter, job.source, job.destination, options, **limits):
                    yield News(number + share, job)
                yield News(number + 1, job)
            else:
                art = painter(job.source, **options)
                art.save(job.destination)
                yield News(number + 1, job, art.report)
        except InputError as error:
            fault = str(error) if str(job.source) in str(error) else f"{job.source}: {error}"
            yield News(number + 1, job, fault=fault)
