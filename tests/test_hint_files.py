"""Hint files. `hints-v1.json` is a released format: leave it as it is, and add a file for a new version."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from danqing import InputError
from danqing.cli import main
from danqing.hint_files import load_hints, save_hints

FIXTURE = Path(__file__).with_name("hints-v1.json")
TEXT = FIXTURE.read_text()
HINTS = [(320, 300.5, "#e8b430"), (12, 628, "transparent")]


def test_version_1_is_read_and_written(tmp_path):
    assert load_hints(FIXTURE, (640, 640)) == HINTS
    assert save_hints(tmp_path / "a.json", HINTS, (640, 640)).read_text() == TEXT
    for hints in ([], [(np.int64(3), np.float32(4.5), "leaf")]):
        assert load_hints(save_hints(tmp_path / "a.json", hints, (9, 9)), (9, 9)) == hints


@pytest.mark.parametrize("tool", ["painter", "anime"])
def test_both_tools_take_a_file_for_their_hints(request, tool, peony):
    paint = request.getfixturevalue(tool)
    assert paint(peony.lines, hints=FIXTURE).image == paint(peony.lines, hints=HINTS).image


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", ""])
def test_any_editor_may_save_it(tmp_path, encoding, newline):
    (file := tmp_path / "提示.txt").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_hints(file, (640, 640)) == HINTS


def test_hints_follow_a_resized_picture_but_not_a_cropped_one(tmp_path):
    assert load_hints(FIXTURE, (1920, 1920)) == [(961, 901, "#e8b430"), (37, 1885, "transparent")]
    corner = save_hints(tmp_path / "a.json", [(1000, 666, "#000000")], (1001, 667))
    assert load_hints(corner, (20, 13)) == [(19, 12, "#000000")]
    with pytest.raises(InputError, match=r"hints-v1\.json: made for a 640 x 640 .* 640 x 600"):
        load_hints(FIXTURE, (640, 600))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("", "not a hint file"),
        ("[[1, 2]]", "not a hint file"),
        ("[" * 100_000, "not a hint file"),
        (TEXT + " " * 2_000_000, "over 2 MB"),
        (TEXT.replace('"transparent"}', '"transparent"},'), "line [78]"),
        (TEXT.replace('"format_version": 1', '"format_version": 2, "new": 0'), "newer danqing"),
        (TEXT.replace('"format_version": 1,', ""), "format_version"),
        (TEXT.replace('"width"', '"hints": [], "width"'), "twice"),
        (TEXT.replace('"value"', '"colour"'), "colour"),
        (TEXT.replace("320", "NaN"), "hints.0.x"),
        (TEXT.replace("628", "640"), r"\(12, 640\) lies outside"),
        (TEXT.replace("transparent", "leaf"), "'leaf' is not #rrggbb"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_a_bad_file_is_named_with_its_cause(anime, peony, tmp_path, text, cause):
    file = tmp_path / "bad.json"
    if text is not None:
        file.write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        anime(peony.lines, hints=file)


def test_the_command_line_adds_to_a_file(painter, peony_file, tmp_path):
    (file := tmp_path / "a.json").write_text(TEXT)
    flags = ["--load-hints", file, "--hint", 5, 6, "leaf", "--save-hints", file, "-o", tmp_path / "a.png"]
    assert main(["gongbi", *map(str, [peony_file, *flags])]) == 0
    assert load_hints(file, (640, 640)) == [*HINTS, (5, 6, "leaf")]
    assert Image.open(tmp_path / "a.png").tobytes() == painter(peony_file, hints=file).image.tobytes()


def test_hints_are_saved_for_one_picture_and_never_over_it(peony_file, tmp_path, capsys):
    before, source, out = peony_file.read_bytes(), str(peony_file), str(tmp_path / "out")
    assert main(["gongbi", source, "--save-hints", source, "-o", out]) == 1
    assert main(["gongbi", source, source, "--save-hints", str(tmp_path / "a.json"), "-o", out]) == 1
    suffix, count = capsys.readouterr().err.splitlines()
    assert ".json" in suffix and "one picture" in count and peony_file.read_bytes() == before


def test_a_mangled_file_loads_or_is_refused(tmp_path):
    whole, rng, outcomes = (Path(__file__).parent / "hints-v1.json").read_text(), random.Random(0), set()
    words, size = (
        re.findall(r'"[^"]*"|[\d.]+|\S', whole),
        [json.loads(whole)[side] for side in ("width", "height")],
    )
    odd = [*words, "", "null", "true", "-1", "0", "1e999", "NaN", "9" * 400, "[]", "{}", '"\\ud800"']
    for _ in range(2000):
        mangled = [rng.choice(odd) if rng.random() < 0.02 else word for word in words]
        (path := tmp_path / "a.json").write_text(" ".join(mangled))
        try:
            outcomes.add(all(0 <= x < size[0] and 0 <= y < size[1] for x, y, _ in load_hints(path, size)))
        except InputError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {True, str(path)}
