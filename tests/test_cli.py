import subprocess
import sys

import pytest
from PIL import Image

from danqing.cli import main


def test_another_process_gives_the_librarys_pixels(painter, peony_file, tmp_path):
    flags = ["--preset", "song", "--hint", "3", "4", "#102030", "--no-stamens", "--gap", "6"]
    command = [sys.executable, "-m", "danqing", "gongbi", peony_file, *flags, "-o", tmp_path / "a.png"]
    assert subprocess.run(command, check=True, capture_output=True).stderr == b""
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


def test_patterns_and_skipping_finished_work(peony_file, tmp_path, capsys):
    (deeper := peony_file.parent / "[more]").mkdir()
    (other := deeper / "b.png").write_bytes(peony_file.read_bytes())
    (out := tmp_path / "out").mkdir()
    (out / "b.png").write_bytes(b"finished")
    assert main(["gongbi", str(peony_file.parent / "**" / "*.png"), "--skip-finished", "-o", str(out)]) == 0
    assert (out / "b.png").read_bytes() == b"finished" and Image.open(out / "牡丹 01.png").size == (640, 640)
    assert "Skipped 1 finished of 2" in capsys.readouterr().out
    assert main(["gongbi", str(other), "-o", str(out)]) == 0 and Image.open(out / "b.png").size == (640, 640)
    assert main(["gongbi", str(tmp_path / "*.tif"), "-o", str(out)]) == 1
    assert "no picture matches" in capsys.readouterr().err


def test_a_reference_in_the_output_folder_is_kept(peony_file, tmp_path, capsys):
    (reference := tmp_path / peony_file.name).write_bytes(peony_file.read_bytes())
    assert main(["gongbi", str(peony_file), "--reference", str(reference), "-o", str(tmp_path)]) == 1
    assert "overwritten" in capsys.readouterr().err and reference.read_bytes() == peony_file.read_bytes()
