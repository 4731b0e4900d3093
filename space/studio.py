"""The app: a tab for each tool."""

from typing import Any

import gradio as gr

from danqing.space.tab import build_tab
from danqing.tools import TOOLS

MAX_UPLOAD = "200mb"
HOUR = 3600


def build() -> gr.Blocks:
    with gr.Blocks(title="丹青 danqing", analytics_enabled=False, delete_cache=(HOUR, 6 * HOUR)) as studio:
        gr.Markdown("# 丹青 danqing")
        for tool in TOOLS.values():
            with gr.Tab(tool.title):
                build_tab(tool)
    return studio.queue(max_size=32)


def launch(**settings: Any) -> gr.Blocks:
    """Serves on loopback, unless GRADIO_SERVER_NAME says otherwise. `settings` go to Gradio's `launch`."""
    studio = build()
    theme = gr.themes.Default(primary_hue="red", neutral_hue="stone")
    studio.launch(
        theme=theme, max_file_size=MAX_UPLOAD, run_history=False, enable_monitoring=False, **settings
    )
    return studio
