"""The app's endpoints, what it serves, and its Chinese."""

import ast
import re
from pathlib import Path

import httpx
import numpy as np
import pytest
from conftest import EXAMPLES
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from PIL import Image

import danqing
from danqing.space.language import Chinese
from danqing.style.preset_files import TunedPreset, networks_mark, save_preset
from danqing.tools import TOOLS

CAT = EXAMPLES / "papercut" / "cat.jpg"


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("gongbi", {"hints": [[3, 4, "transparent"]], "gap": 4}),
        ("anime", {"reference": CAT, "finish": "flat"}),
        ("inkwash", {"seal": "丹青", "void": 0.33}),
        ("style", {}),
        ("papercut", {"width_mm": 200, "crop": False}),
    ],
)
def test_an_endpoint_gives_the_librarys_result(client, tool, options):
    source = sorted((EXAMPLES / tool).iterdir())[0]
    sent = {name: handle_file(value) if value is CAT else value for name, value in options.items()}
    file, report = client.predict(handle_file(source), api_name=f"/{tool}", **sent)
    art = danqing.load(tool)(source, **options)
    assert np.array_equal(Image.open(file), art.image) and report == art.report


def test_only_the_tools_are_listed_with_all_their_options(client):
    endpoints = client.view_api(return_format="dict", print_info=False)["named_endpoints"]
    assert set(endpoints) == {f"/{tool}" for tool in TOOLS}
    for name, tool in TOOLS.items():
        listed = {parameter["parameter_name"] for parameter in endpoints[f"/{name}"]["parameters"]}
        assert listed >= {"picture", "file_format", *tool.options.model_fields}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"strength": 3}, "strength"),
        ({"preset": "nope"}, "preset"),
        ({"file_format": "../x"}, "file_format"),
        ({"hints": [[9999, 0, "leaf"]]}, "outside"),
        ({"hints": str(Path(__file__).with_name("hints-v1.json"))}, "hints: Input should be a valid list"),
    ],
)
def test_wrong_options_are_named(client, options, named):
    with pytest.raises(AppError, match=named):
        client.predict(handle_file(CAT), api_name="/gongbi", **options)


def test_a_preset_is_uploaded_and_never_read_from_the_servers_disk(client, style, tmp_path):
    tuned = TunedPreset(
        style.model.presets[1].detach().numpy(), np.zeros((32, 32, 3), np.uint8), networks_mark(style.model)
    )
    save_preset(path := tmp_path / "mine.safetensors", tuned)
    file, _ = client.predict(handle_file(CAT), preset_file=handle_file(path), api_name="/style")
    assert np.array_equal(Image.open(file), style(CAT, preset="harvest").image)
    with pytest.raises(AppError, match="is not one of"):
        client.predict(handle_file(CAT), preset=str(path), api_name="/style")


def test_it_listens_on_loopback_and_serves_no_other_file(address, peony_file):
    assert address.startswith("http://127.0.0.1:")
    assert not httpx.get(f"{address}config", trust_env=False).json()["analytics_enabled"]
    for path in (peony_file, Path("README.md").resolve(), danqing.weights("style") / "config.json"):
        assert httpx.get(f"{address}gradio_api/file={path}", trust_env=False).status_code == 403


# Messages that only Python, the command line and training can meet.
ELSEWHERE = re.compile("array|must end in|overwritten|folder|is not a tool|no attribute|not text|\\bmatches")


def test_every_message_that_a_visitor_can_meet_has_its_chinese():
    chinese, root, missing = Chinese(), Path(danqing.__file__).parent, []
    skipped = {"train", "modeling", "cli.py", "loading.py", "tuner.py", "api.py", "publishing.py"}
    for file in (
        file
        for file in [*root.glob("*.py"), *root.glob("*/*.py")]
        if not skipped & {*file.relative_to(root).parts}
    ):
        for node in ast.walk(ast.parse(file.read_bytes())):
            text = (
                node.exc.args[0] if isinstance(node, ast.Raise) and getattr(node.exc, "args", None) else None
            )
            if isinstance(text, ast.JoinedStr | ast.Constant):
                parts = text.values if isinstance(text, ast.JoinedStr) else [text]
                message = "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)
                if re.search("[a-z]+ [a-z]{2,} [a-z]+", chinese.message(message)) and not ELSEWHERE.search(
                    message
                ):
                    missing.append(message)
    assert not missing


def test_reports_are_in_chinese_too(papercut, anime):
    arts = [papercut(CAT), papercut(EXAMPLES / "papercut" / "astronaut.jpg", width_mm=70)]
    for art in [*arts, anime(EXAMPLES / "anime" / "bob.png", reference=CAT)]:
        assert art.notes and not re.search("[A-Za-z]", Chinese().message(art.report))
