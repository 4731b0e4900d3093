"""Recipes and `metadata.csv`, as Windows editors and spreadsheets save them."""

import random
import re
from importlib.resources import files

import pytest
from PIL import Image

from danqing import GongbiConfig, InputError
from danqing.train.recipe import load_recipe, model_settings
from danqing.train.sources import Pictures

TABLE = 'file_name,line_file_name,title\n牡丹 01.png,lines/a.png,"Peony, red"\nb.png,,007\n'
RECIPE = (files("danqing.configs") / "gongbi/lite.yaml").read_text() + "# 牡丹的配方\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lines").mkdir()
    for name, grey in (("牡丹 01.png", 10), ("lines/a.png", 20), ("b.png", 30)):
        Image.new("L", (4, 4), grey).save(tmp_path / name)
    return tmp_path


def rows(folder, **settings):
    pictures = Pictures([str(folder)], **settings)
    greys = [[pictures.read(row, column) for column in ("image", "line")] for row in range(len(pictures))]
    return [
        (pictures.title(row), *(rgb if rgb is None else rgb.max() for rgb in pair))
        for row, pair in enumerate(greys)
    ]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r").encode(),
        TABLE.encode("gbk"),
        re.sub(",(?! )", "\t", TABLE).encode("utf-16"),
        ("sep=;\n" + re.sub(",(?! )", ";", TABLE)).encode(),
        ("My pictures,,\n\n" + TABLE.replace("\n", ",,\n,,,,\n")).encode(),
        TABLE.replace("file_name,line_file_name,title", "File Name, Line filename ,Title")
        .replace("/", "\\")
        .encode(),
    ],
    ids=range(8),
)
def test_a_table_reads_however_it_was_saved(folder, content):
    (folder / "metadata.csv").write_bytes(content)
    assert rows(folder) == [("Peony, red", 10, 20), ("007", 30, None)]


@pytest.mark.parametrize("title", ["Nuë Lävî-Maçfüvä", "Cézanne", "Dürer", "牡丹", "é"])
def test_utf_8_is_never_taken_for_another_encoding(folder, title):
    (folder / "metadata.csv").write_text(f"file_name,title\nb.png,{title}\n", "utf-8")
    assert Pictures([str(folder)]).title(0) == title


def test_a_tables_name_may_be_in_capitals(folder):
    (folder / "METADATA.JSONL").write_text('{"file_name": "b.png", "title": "One"}')
    assert Pictures([str(folder)]).title(0) == "One"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("file_nmae\nb.png", "no file_name column"),
        ("file_name,line_file_nmae\nb.png,lines/a.png", "line_file_nmae"),
        ("file_name,file_name\nb.png,b.png", "two columns"),
        ("file_name\nb.png,c.png", "line 2"),
        ("file_name\nabsent.png", "absent.png: No such file"),
    ],
)
def test_a_wrong_table_is_refused_by_name(folder, text, named):
    (folder / "metadata.csv").write_text(text)
    with pytest.raises(InputError, match=named):
        rows(folder)


def test_columns_and_splits_may_have_other_names(folder):
    (folder / "metadata.csv").write_text("colour_file_name,ink_file_name\nb.png,lines/a.png\n")
    assert rows(folder, columns={"image": "colour", "line": "ink"}) == [("b", 30, 20)]
    assert rows(folder, split="lines") == [("a", 20, None)]
    with pytest.raises(InputError, match="no image column, only colour, ink"):
        rows(folder)


def test_unreadable_pictures_are_skipped_and_a_mended_one_is_seen(folder, tmp_path_factory):
    (folder / "cut.png").write_bytes((folder / "b.png").read_bytes()[:45])
    (folder / "._b.png").touch(), (folder / "Thumbs.db").touch()
    cache = tmp_path_factory.mktemp("cache")
    pictures = Pictures([str(folder)], cache=cache)
    assert len(pictures) == 3 and ["cut.png: damaged" in fault for fault in pictures.skipped] == [True]
    (folder / "cut.png").write_bytes((folder / "b.png").read_bytes())
    assert len(Pictures([str(folder)], cache=cache)) == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_recipe_reads_however_it_was_saved(tmp_path, encoding):
    text = RECIPE.replace("\n", "\r\n").replace("0.002", "2e-3").replace("model: {}", "model:")
    (path := tmp_path / "我的.yaml").write_bytes(text.encode(encoding))
    assert load_recipe("gongbi", str(path), []) == load_recipe("gongbi", "lite", [])


@pytest.mark.parametrize(
    "setting",
    [
        "model.working_size=8",
        "model.widths=[16, 0]",
        "model.use_segmenter=perhaps",
        "stages.generator.losses.l11=1",
        "stages.generator.ema_decay=2",
        "stages.generator.learning_rate=.nan",
        "stages.generator.scheduler=cosin",
    ],
)
def test_a_wrong_setting_is_refused_by_name(setting):
    with pytest.raises(InputError, match=setting.split("=")[0].split(".")[-1]):
        model_settings(GongbiConfig, load_recipe("gongbi", "lite", [setting]))


def test_a_key_given_twice_is_refused(tmp_path):
    (path := tmp_path / "a.yaml").write_text(RECIPE.replace("  views: 3", "  views: 3\n  views: 4"), "utf-8")
    with pytest.raises(InputError, match='duplicate key "views"'):
        load_recipe("gongbi", str(path), [])


@pytest.mark.parametrize("name", ["metadata.csv", "a.yaml"])
def test_a_mangled_file_reads_or_is_refused(folder, name):
    rng, outcomes, whole = random.Random(0), set(), (TABLE if name == "metadata.csv" else RECIPE).encode()
    for _ in range(300):
        content = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.choice(b'\0\t\n\r ",;:-[]{}&*!|?#/\\\xff')
        (folder / name).write_bytes(content)
        try:
            outcomes.add(
                bool(
                    rows(folder) if name == "metadata.csv" else load_recipe("gongbi", str(folder / name), [])
                )
            )
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}
