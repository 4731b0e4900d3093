import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from clips import noisy, write_clip

from danqing.flags import danqing_parser
from danqing.train import command

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("danqing/weights/*/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("page", "file", "mark"),
    [
        ("README.md", "peony.psd", b"8BPS"),
        ("README.zh.md", "peony.psd", b"8BPS"),
        ("docs/reference.md", "peony.psd", b"8BPS"),
        ("docs/papercut.md", "astronaut.svg", b"<svg"),
        ("docs/hub.md", "exported/config.json", b"{"),
        ("docs/video.md", "starry.mp4", b"ftyp"),
    ],
)
def test_the_python_examples_run(page, file, mark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("walk.mov", noisy(np.full((96, 128, 3), 128), 3, spread=40))
    for example in blocks(page, "python"):
        exec(example.replace('"space/', f'"{ROOT.as_posix()}/space/'), {})
    assert mark in (tmp_path / file).read_bytes()[:8]


def test_the_api_example_runs(address, monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = blocks("docs/app.md", "python")
    exec(example.replace("http://127.0.0.1:7860", address), made := {})
    made["client"].close()
    assert Path(made["file"]).read_bytes().startswith(b"8BPS")


def test_every_command_has_flags_that_exist():
    lines = "".join(block for page in PAGES for block in blocks(page, "sh")).replace("\\\n", "")
    painting = re.findall(r"^(?:\.venv/bin/)?danqing (.*)", lines, re.MULTILINE)
    training = re.findall(r"^(?:\.venv/bin/)?accelerate launch.* train/(\w+)\.py (.*)", lines, re.MULTILINE)
    assert len(painting) > 10 and len(training) > 5
    for flags in painting:
        danqing_parser().parse_args(shlex.split(flags, comments=True))
    for tool, flags in training:
        stages = re.findall(
            r"^  (\w+):$", (ROOT / f"configs/{tool}/lite.yaml").read_text("utf-8"), re.MULTILINE
        )
        command._parser(tool, stages, tool in ("inkwash", "style")).parse_args(
            shlex.split(flags, comments=True)
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in slugs + [f"{slug}-{slugs[:n].count(slug)}" for n, slug in enumerate(slugs)], link
