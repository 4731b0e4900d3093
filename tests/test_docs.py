import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("page", "file", "start"),
    [
        ("README.md", "peony.psd", b"8BPS"),
        ("docs/reference.md", "peony.psd", b"8BPS"),
        ("docs/papercut.md", "astronaut.svg", b"<svg"),
    ],
)
def test_the_python_examples_run(page, file, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(example.replace('"space/', f'"{ROOT.as_posix()}/space/'), {})
    assert (tmp_path / file).read_bytes().startswith(start)
