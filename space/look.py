"""The app's colours, type and style sheet: ink and cinnabar on paper."""

from base64 import b64encode
from pathlib import Path

import gradio as gr

from danqing.tools import TOOLS

FOLDER = Path(__file__).parent
CINNABAR = "#fbf1ee #f6ded8 #edbdb2 #e09585 #cf6c59 #b8452f #a33a27 #873021 #6d291e #59241b #32120d"


def theme() -> gr.themes.Base:
    fonts = ["system-ui", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "sans-serif"]
    return gr.themes.Default(
        primary_hue=gr.themes.Color(*CINNABAR.split()),
        neutral_hue="stone",
        font=fonts,
        font_mono=["ui-monospace", "monospace"],
    ).set(
        body_background_fill="#f6f2e9",
        block_background_fill="#fdfbf6",
        background_fill_secondary="#f1ebde",
        border_color_primary="#e2dac8",
        button_secondary_background_fill="#ece5d5",
        button_secondary_background_fill_hover="#e2d9c4",
        body_text_color_subdued="#776f63",
    )


def style_sheet() -> str:
    """Gradio's radio buttons take no pictures, so each preset's is laid behind its label."""
    swatches = (
        f'#{tool.name}-{tool.pictured} label:has(input[value="{file.stem}"])::before '
        f"{{ background-image: url(data:image/webp;base64,{b64encode(file.read_bytes()).decode()}); }}"
        for tool in TOOLS.values()
        for file in sorted((FOLDER / "swatches" / tool.name).iterdir())
    )
    return "\n".join([(FOLDER / "studio.css").read_text("utf-8"), *swatches])
