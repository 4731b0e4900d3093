"""Several files, a video or a GIF at once, with a tab's present settings."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import gradio as gr

from danqing import batch
from danqing.errors import InputError
from danqing.space.controls import Form
from danqing.space.downloads import formats
from danqing.space.serving import GLUE, fault, warning

MAX_FILES, MAX_FRAMES = 100, 1800


def add_batches(form: Form) -> None:
    tool, painter, language = form.easel.tool, form.easel.painter, form.language
    with gr.Accordion(
        language("Several files" if tool.cuts else "Several files, a video or a GIF"), open=False
    ):
        files = gr.File(
            label=language("They take the settings above, without the hints."),
            file_count="multiple",
            height=170,
            elem_id=f"{tool.name}-batch",
        )
        stills = [suffix for suffix in formats(tool) if suffix != ".mp4"]
        choices = [(suffix[1:].upper(), suffix) for suffix in stills]
        suffix = gr.Radio(choices, value=stills[0], label=language("Format of the pictures"))
        with gr.Row():
            start, stop = (
                gr.Button(language("Paint them all"), variant="primary"),
                gr.Button(language("Stop")),
            )
        progress = gr.HTML(elem_id=f"{tool.name}-progress")
        result = gr.File(
            label=language("Result"), interactive=False, visible=False, elem_id=f"{tool.name}-bundle"
        )

    def paint_all(paths: list[str] | None, suffix: str, *values: Any) -> Iterator[tuple[Any, str]]:
        lines: list[str] = []
        yield gr.File(None, visible=False), ""
        with warning(tool, language), TemporaryDirectory() as folder:
            if not paths or len(paths) > MAX_FILES:
                raise InputError(f"choose from 1 to {MAX_FILES} files")
            given = {name: value for name, value in form.options(values).items() if name != "hints"}
            options = dict(tool.options.given(given))
            jobs = batch.plan(tool, [*map(Path, paths)], Path(folder), suffix)
            for news in batch.run(
                painter, jobs, options | batch.shared_choices(painter, jobs, options), most_frames=MAX_FRAMES
            ):
                if news.fault:
                    lines.append(fault(news.fault, tool, language))
                yield (
                    gr.skip(),
                    f'<progress value="{news.done}" max="{len(jobs)}"></progress>{"".join(lines)}',
                )
            if made := [job.destination for job in jobs if job.destination.exists()]:
                bundle = made[0] if len(jobs) == 1 else _zipped(made, Path(folder, f"{tool.name}.zip"))
                yield gr.File(result.move_resource_to_block_cache(bundle), visible=True), gr.skip()

    running = start.click(
        paint_all, [files, suffix, *form.inputs], [result, progress], concurrency_id="batches", **GLUE
    )
    stop.click(lambda: "", None, progress, cancels=running, **GLUE)


def _zipped(files: list[Path], path: Path) -> Path:
    with ZipFile(path, "w") as archive:
        for file in files:
            archive.write(file, file.name)
    return path
