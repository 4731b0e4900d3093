import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import danqing
from danqing.train.baimiao.plants import SPECIES, plant
from danqing.train.baimiao.scene import render
from danqing.train.baimiao.sheet import Pen

EXAMPLES = Path(__file__).parent.parent / "space" / "examples"
# For the test processes, which share their cores: torch's idle threads would spin and starve each other.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ["ACCELERATE_USE_CPU"] = "1"  # Runs are compared bit for bit, which a GPU does not repeat.


def draw(subject, seed=7, side=640, inscribed=False):
    """A drawing that training never saw: its seeds are sequences, not single numbers."""
    rng = np.random.default_rng(seed)
    return render(rng, plant(rng, SPECIES[subject]), side, Pen(0.0022), inscribed)


@pytest.fixture(scope="session")
def painter():
    return danqing.load("gongbi")


@pytest.fixture(scope="session")
def anime():
    return danqing.load("anime")


@pytest.fixture(scope="session")
def inkwash():
    return danqing.load("inkwash")


@pytest.fixture(scope="session")
def papercut():
    return danqing.load("papercut")


@pytest.fixture(scope="session")
def peony():
    return draw("peony")


@pytest.fixture
def peony_file(peony, tmp_path):
    path = tmp_path / "画稿" / "牡丹 01.png"
    path.parent.mkdir()
    Image.fromarray(peony.lines).save(path, dpi=(300, 300))
    return path


@pytest.fixture(scope="session")
def style():
    return danqing.load("style")


@pytest.fixture(scope="session")
def address():
    """The app, on loopback."""
    from danqing.space.studio import launch

    studio = launch(prevent_thread_lock=True, quiet=True)
    yield studio.local_url
    studio.close()


@pytest.fixture(scope="session")
def client(address, tmp_path_factory):
    from gradio_client import Client

    connected = Client(
        address, verbose=False, analytics_enabled=False, download_files=tmp_path_factory.mktemp("fetched")
    )
    yield connected
    connected.close()
