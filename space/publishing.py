"""`danqing publish`: the five model repositories and the Space, staged in a folder and then uploaded."""

import shutil
from argparse import Namespace
from collections.abc import Sequence
from importlib.metadata import requires
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi, ModelCard, SpaceHardware
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from packaging.requirements import Requirement
from transformers import PreTrainedModel

from danqing.errors import InputError
from danqing.loading import load_all, load_model, tool_of
from danqing.tools import TOOLS

SPACE = "danqing"
PACKAGES = "danqing", "danqing.modeling", "danqing.space"
# The Space's build brings Gradio and pins pydantic. The rest are for training and evaluation.
LEFT_OUT = {"gradio", "pydantic", "datasets", "diffusers", "tensorboard", "torchmetrics"}
SPACE_MARKERS = {"python_version": "3.12", "extra": "heic"}
OWN_CARD = """---
library_name: transformers
pipeline_tag: image-to-image
---

# danqing {tool}

A {tool} model, trained with danqing on its publisher's own pictures.

{usage}"""


def _card(tool: str, source: str | None, repository: str) -> str:
    """A model of the user's own keeps its card, or gets one that claims nothing about its training."""
    card = (TOOLS[tool].folder / "README.md").read_text("utf-8")
    if source and (Path(source) / "README.md").exists():
        card = ModelCard.load(Path(source) / "README.md").content
    elif source and source != tool:
        card = OWN_CARD.format(tool=tool, usage="## Use\n" + card.split("## Use\n")[1].split("\n## ")[0])
    return card.replace(f"ACCOUNT/danqing-{tool}", repository)


def _stage_model(model: PreTrainedModel, card: str, folder: Path) -> None:
    model.save_pretrained(folder)
    (folder / "README.md").write_text(card, "utf-8")


def _requirements() -> list[str]:
    """The package's own, as they apply on the Space."""
    wanted = [
        f"{need.name}{need.specifier}"
        for need in map(Requirement, requires("danqing") or [])
        if need.name not in LEFT_OUT and (not need.marker or need.marker.evaluate(SPACE_MARKERS))
    ]
    return [*wanted, "spaces"]


def stage(account: str, own: Sequence[str], folder: Path) -> None:
    """A subfolder for each repository. The Space carries its code and weights, and needs no other."""
    space, sources = folder / SPACE, {tool_of(load_model(source)).name: source for source in own}
    unwanted = shutil.ignore_patterns(
        "__pycache__", "configs", "modeling", "space", "train", "weights", "hub"
    )
    for package in PACKAGES:
        shutil.copytree(str(files(package)), space.joinpath(*package.split(".")), ignore=unwanted)
    for name in ("app.py", "README.md"):
        shutil.copy(str(files("danqing.space") / "hub" / name), space)
    (space / "requirements.txt").write_text("\n".join(_requirements()) + "\n")
    for tool, model in load_all(own).items():
        name = f"danqing-{tool}"
        _stage_model(model, _card(tool, sources.get(tool), f"{account}/{name}"), folder / name)
        shutil.copytree(
            folder / name, space / "danqing" / "weights" / tool, ignore=shutil.ignore_patterns("*.py")
        )


def upload(account: str, folder: Path, public: bool, hardware: SpaceHardware | None) -> None:
    hub = HfApi()
    # The Space goes last: some accounts may not have one.
    for staged in sorted(folder.iterdir(), reverse=True):
        repository, kind = f"{account}/{staged.name}", "space" if staged.name == SPACE else "model"
        settings: dict[str, Any] = (
            {"space_sdk": "gradio", "space_hardware": hardware} if kind == "space" else {}
        )
        try:
            address = hub.create_repo(
                repository, repo_type=kind, private=not public, exist_ok=True, **settings
            )
            hub.upload_folder(
                repo_id=repository, repo_type=kind, folder_path=staged, commit_message="Publish danqing"
            )
        except Exception as error:  # The client's own, and its HTTP library's.
            raise InputError(
                f"{repository} was not published; are you logged in with `hf auth login`? ({error})"
            ) from None
        print(f"Published {address}")


def main(arguments: Namespace) -> None:
    try:
        validate_repo_id(f"{arguments.account}/{SPACE}")
        hardware = SpaceHardware(arguments.hardware) if arguments.hardware else None
    except (HFValidationError, ValueError) as error:
        raise InputError(str(error)) from None
    if folder := arguments.dry_run:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder}: it is not an empty folder; choose another")
        stage(arguments.account, arguments.models, folder)
        print(f"Staged in {folder}. Nothing was uploaded.")
        return
    with TemporaryDirectory() as scratch:
        stage(arguments.account, arguments.models, Path(scratch))
        upload(arguments.account, Path(scratch), arguments.public, hardware)
