"""The app: a page for each language, with a tab for each tool."""

import atexit
import os
import shutil
from collections.abc import Sequence
from itertools import permutations
from tempfile import mkdtemp
from typing import Any

import gradio as gr

from danqing.loading import load_all, place
from danqing.space.api import add_endpoint
from danqing.space.easel import Easel
from danqing.space.language import Chinese, English, Language
from danqing.space.look import style_sheet, theme
from danqing.space.serving import GLUE
from danqing.space.tab import Tab
from danqing.space.workers import Wrapper, in_worker
from danqing.tools import TOOLS

MAX_UPLOAD, MAX_WAITING, MAX_VISITORS = "200mb", 64, 1000
HOUR = 3600
# Once in a visit, so that the link back to English holds.
TO_CHINESE = """() => {
    const wanted = !sessionStorage.greeted && navigator.language.startsWith("zh");
    sessionStorage.greeted = true;
    if (wanted) location.replace("zh" + location.search);
}"""


def _add_page(easels: list[Easel], language: Language) -> None:
    gr.HTML("<h1><b>丹青</b> danqing</h1>")
    built = []
    with gr.Tabs() as tabs:
        for easel in easels:
            with gr.Tab(language(easel.tool.title), id=easel.tool.name):
                built.append(Tab(easel, language))
    for tab, other in permutations(built, 2):
        tab.link(other, tabs)


def build(easels: list[Easel]) -> gr.Blocks:
    with gr.Blocks(title="丹青 danqing", analytics_enabled=False, delete_cache=(HOUR, 6 * HOUR)) as studio:
        gr.Navbar(main_page_name=English.name)
        _add_page(easels, English())
        for easel in easels:
            add_endpoint(easel)
        studio.load(None, js=TO_CHINESE, **GLUE)
    with studio.route(Chinese.name, "zh"):
        gr.Navbar(main_page_name=English.name)
        _add_page(easels, Chinese())
        studio.load(None, js="() => { sessionStorage.greeted = true; }", **GLUE)
    # With the API closed, no request can pass the queue by.
    return studio.queue(max_size=MAX_WAITING, api_open=False)


def _keep_files_apart() -> None:
    """Gradio serves all of its temporary folder, which other apps and users of the machine would share."""
    if "GRADIO_TEMP_DIR" not in os.environ:
        os.environ["GRADIO_TEMP_DIR"] = folder = mkdtemp(prefix="danqing-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)


def launch(
    models: Sequence[str] = (),
    device: str = "cpu",
    on_gpu: Wrapper | None = None,
    **settings: Any,
) -> gr.Blocks:
    """Serves on loopback, unless GRADIO_SERVER_NAME says otherwise. `settings` go to Gradio's `launch`.

    `models` take the place of their tools' released ones. `on_gpu` wraps each call that needs the device.
    """
    _keep_files_apart()
    easels = []
    for name, model in load_all(models).items():
        place(model, device)
        painter = TOOLS[name].painter_class()(model)
        if on_gpu:
            for call in ("paint", "settle"):
                setattr(painter, call, in_worker(getattr(painter, call), on_gpu))
        easels.append(Easel(TOOLS[name], painter))
    studio = build(easels)
    studio.launch(
        theme=theme(),
        css=style_sheet(),
        max_file_size=MAX_UPLOAD,
        state_session_capacity=MAX_VISITORS,
        run_history=False,
        enable_monitoring=False,
        footer_links=["api"],
        **settings,
    )
    return studio
