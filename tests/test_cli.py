import subprocess
import sys

import pytest
from PIL import Image

from danqing.cli import main


def test_another_process_gives_the_librarys_pixels(painter, peony_file, tmp_path):
    flags = ["--preset", "song", "--hint", "3", "4", "#102030", "--no-stamens", "--gap", "6"]
    subprocess.run(
        [sys.executable, "-m", "danqing", "gongbi", peony_file, *flags, "-o", tmp_path / "a.png"], check=True
    )
    art = painter(peony_file, preset="song", hints=[(3, 4, "#102030")], stamens=False, gap=6)
    assert Image.open(tmp_path / "a.png").tobytes() == art.image.tobytes()


def test_a_messy_folder(peony_file, tmp_path, capsys):
    folder = peony_file.parent
    Image.open(peony_file).save(peony_file.with_suffix(".JPG"))
    (folder / "Thumbs.db").write_bytes(b"x")
    (folder / "broken.png").write_bytes(b"x")
    assert main(["gongbi", str(folder), "--reference", str(peony_file), "-o", str(tmp_path / "out")]) == 1
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"牡丹 01.png", "牡丹 01-2.png"}
    assert "broken.png: not a picture" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "named"), [([], "overwritten"), (["--strength", "lots"], "strength"), (["-o", "a.svg"], ".psd")]
)
def test_refusals_are_one_line(peony_file, capsys, flags, named):
    before = peony_file.read_bytes()
    assert main(["gongbi", str(peony_file), "-o", str(peony_file.parent), *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line and peony_file.read_bytes() == before


def test_the_command_starts_without_torch():
    subprocess.run(
        [sys.executable, "-c", "import sys, danqing.cli; assert 'torch' not in sys.modules"], check=True
    )
