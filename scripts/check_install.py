"""Installs danqing three ways, each in a new environment outside the checkout, and runs all of it.

python scripts/check_install.py

It checks the last commit. The Space gets the Python and the torch that ZeroGPU has, so `python3.12` must run.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gradio_client import Client, handle_file

from danqing.tools import TOOLS

ROOT = Path(__file__).resolve().parent.parent


def run(*command: str | Path, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def environment(folder: Path, *requirements: str | Path, python: str = sys.executable) -> Path:
    """Its folder of programs."""
    run(python, "-m", "venv", folder, cwd=folder.parent)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", "--no-compile", *requirements, cwd=folder)
    return programs


def example(tool: str) -> Path:
    return min((ROOT / "space/examples" / tool).iterdir())


def check_app(*command: str | Path, cwd: Path) -> None:
    settings = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=cwd, env=settings, stdout=subprocess.PIPE) as app:
        try:
            assert app.stdout
            address = next(line for line in app.stdout if b"Running on" in line).split()[-1].decode()
            client = Client(address, verbose=False, analytics_enabled=False, download_files=cwd)
            for tool in TOOLS:
                client.predict(handle_file(example(tool)), api_name=f"/{tool}")
            client.close()
        finally:
            app.terminate()


def main(scratch: Path) -> None:
    run("git", "clone", "-q", ROOT, "clone", cwd=scratch)
    # The wheel is made from the sdist.
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=scratch)
    for name, source in (("wheel", next(scratch.glob("dist/*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
        command = environment(scratch / name, source) / "danqing"
        for tool in TOOLS:
            run(command, tool, example(tool), "-o", f"{tool}.psd", cwd=scratch / name)
        check_app(command, "app", cwd=scratch / name)
        print(f"{name}: the five tools and the app run")
    run(command, "publish", "someone", "--dry-run", "staged", cwd=scratch)
    space = scratch / "staged" / "danqing"
    wanted = "gradio", "torch==2.11.0", "-r", space / "requirements.txt"
    check_app(environment(scratch / "space", *wanted, python="python3.12") / "python", "app.py", cwd=space)
    print("Space: the five tools run")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
