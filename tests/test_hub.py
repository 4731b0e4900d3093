"""Exported models, publishing and Hub data sets, against a stand-in on loopback."""

import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import threading
from io import BytesIO

import datasets
import numpy as np
import pytest
from conftest import EXAMPLES
from gradio_client import Client, handle_file
from huggingface_hub import ModelCard, SpaceCard
from PIL import Image
from stand_in_hub import Hub

import danqing
from danqing.cli import main
from danqing.space.workers import in_worker
from danqing.tools import TOOLS

# With no start-up files run, an editable danqing cannot be found.
WITHOUT_DANQING = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})\n"


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged")
    assert main(["publish", "someone", "--dry-run", str(folder)]) == 0
    return folder


@pytest.fixture
def hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run_against(hub, folder, code):
    settings = {
        "HF_ENDPOINT": hub.address,
        "HF_TOKEN": "hf_made_up",
        "HF_HUB_DISABLE_XET": "1",
        "NO_PROXY": "127.0.0.1",
    }
    settings |= {
        "HF_HOME": str(folder / "hf"),
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    subprocess.run([sys.executable, "-c", code], env=others | settings, cwd=folder, check=True)


def test_each_cards_example_paints_where_there_is_no_danqing(staged, tmp_path):
    code = WITHOUT_DANQING
    for tool in TOOLS:
        card = ModelCard.load(staged / f"danqing-{tool}" / "README.md")
        assert (card.data.library_name, card.data.license) == ("transformers", "apache-2.0")
        (example,) = re.findall(r"```python\n(.*?)```", card.text, re.DOTALL)
        (folder := tmp_path / tool).mkdir()
        shutil.copytree(staged / f"danqing-{tool}", folder / "someone" / f"danqing-{tool}")
        shutil.copy(sorted((EXAMPLES / tool).iterdir())[0], folder / re.search(r'read\("(.+?)"', example)[1])
        shutil.copy(EXAMPLES / "inkwash" / "dahlia.jpg", folder / "reference.jpg")
        code += f"import os; os.chdir({str(folder)!r})\n{example}"
    code += "assert not {'danqing', 'cv2'} & set(sys.modules)"
    settings = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules"), "PYTHONPATH": ""}
    subprocess.run([sys.executable, "-S", "-c", code], env=settings, cwd=tmp_path, check=True)
    for tool in TOOLS:
        source, made = (
            Image.open(sorted((EXAMPLES / tool).iterdir())[0]),
            Image.open(tmp_path / tool / "painted.png"),
        )
        before, after = (np.asarray(image.convert("L").reduce(16), float).ravel() for image in (source, made))
        assert made.size == source.size and np.abs(before - after).mean() > 10 and after.std() > 15, tool


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="spaces has no build for it")
def test_the_staged_space_runs_on_its_own(staged, style):
    space = staged / "danqing"
    assert not [path for path in space.rglob("*") if path.is_symlink()]
    assert SpaceCard.load(space / "README.md").data.sdk == "gradio"
    wanted = (space / "requirements.txt").read_text().split()
    assert {"torch>=2.11", "scikit-image>=0.26", "pillow-heif>=1.10", "spaces"} <= set(wanted)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    code = WITHOUT_DANQING + "sys.modules.update(datasets=None, diffusers=None); exec(open('app.py').read())"
    settings = os.environ | {
        "GRADIO_SERVER_PORT": str(port),
        "PYTHONPATH": "",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    with subprocess.Popen(
        [sys.executable, "-S", "-u", "-c", code], env=settings, cwd=space, stdout=subprocess.PIPE
    ) as app:
        try:
            assert any(b"Running on" in line for line in app.stdout)
            client, photo = (
                Client(f"http://127.0.0.1:{port}", verbose=False, analytics_enabled=False),
                EXAMPLES / "style" / "rocket.jpg",
            )
            made = {tool: client.predict(handle_file(photo), api_name=f"/{tool}")[0] for tool in TOOLS}
            client.close()
        finally:
            app.terminate()
    assert np.array_equal(Image.open(made["style"]), style(photo).image)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_painting_can_cross_to_zero_gpus_worker_and_back(tool):
    def through_a_pipe(call):
        return lambda *given: pickle.loads(pickle.dumps(call(*pickle.loads(pickle.dumps(given)))))

    painter, source = danqing.load(tool), sorted((EXAMPLES / tool).iterdir())[0]
    expected = painter(source).image
    painter.paint = in_worker(painter.paint, through_a_pipe)
    assert painter(source).image == expected
    if tool == "papercut":
        with pytest.raises(danqing.InputError, match="too small"):
            painter(source, width_mm=5)


def test_publishing_uploads_what_a_dry_run_stages_and_only_when_asked(hub, staged, tmp_path):
    run_against(
        hub,
        tmp_path,
        """
import danqing
from danqing.cli import main
assert main(["publish", "someone", "--hardware", "zero-a10g"]) == 0
model = danqing.StyleModel.from_pretrained("someone/danqing-style")
model.push_to_hub("someone/again")
assert danqing.load("someone/again").model.presets.equal(model.presets)
""",
    )
    space = hub.created["spaces/someone/danqing"]
    assert (space["sdk"], space["hardware"]) == ("gradio", "zero-a10g")
    for folder in staged.iterdir():
        name = f"{'spaces' if folder.name == 'danqing' else 'models'}/someone/{folder.name}"
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file()
        }
        assert hub.files[name].keys() == files.keys() and all(
            hub.files[name][path] == files[path] for path in files
        )
        assert hub.created[name].get("private") or hub.created[name].get("visibility") == "private"
    assert "modeling_style.py" in hub.files["models/someone/again"]


def test_a_dry_run_reaches_no_server_and_replaces_nothing(staged, style, tmp_path, monkeypatch, capsys):
    calls = []
    monkeypatch.setattr(socket.socket, "connect", lambda *given: calls.append(given))
    style.model.save_pretrained(tmp_path / "mine")
    assert main(["publish", "me", "--model", str(tmp_path / "mine"), "--dry-run", str(tmp_path / "out")]) == 0
    card = (tmp_path / "out" / "danqing-style" / "README.md").read_text("utf-8")
    assert not calls and '"me/danqing-style"' in card and "Training data" not in card
    assert main(["publish", "me", "--dry-run", str(staged)]) == 1
    assert "not an empty folder" in capsys.readouterr().err


def test_training_reads_a_hub_data_set_with_its_own_split_and_column(hub, tmp_path):
    photos = [{"bytes": path.read_bytes(), "path": None} for path in (EXAMPLES / "style").iterdir()]
    table = datasets.Dataset.from_dict({"photo": [*photos, {"bytes": b"notes", "path": None}]})
    table.cast_column("photo", datasets.Image()).to_parquet(stored := BytesIO())
    hub.files["datasets/someone/photos"] = {"validation.parquet": stored.getvalue()}
    run_against(
        hub,
        tmp_path,
        f"""
import contextlib, io, runpy, sys
import datasets
datasets.config.USE_PARQUET_EXPORT = False  # That is another server's.
sys.argv[1:] = ["--dataset", "someone/photos", "--split", "validation", "--columns", "image=photo"]
sys.argv += ["--paintings", {str(EXAMPLES / "inkwash")!r}, "--output", "run", "--from", "style"]
sys.argv += "--set model.vgg=random --set data.side=64 --stages networks --steps 2 --tracker none".split()
with contextlib.redirect_stderr(io.StringIO()) as said:
    runpy.run_module("danqing.train.style", run_name="__main__")
assert "Skipped row 3: not a picture" in said.getvalue(), said.getvalue()
""",
    )
    assert (
        danqing.load(tmp_path / "run")(EXAMPLES / "style" / "rocket.jpg").image.size
        == Image.open(EXAMPLES / "style" / "rocket.jpg").size
    )
