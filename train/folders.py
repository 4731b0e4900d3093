"""A folder of pictures as rows, in the layout of the Hub's `imagefolder`.

`datasets` would guess splits from words in file names, and reads no table that a spreadsheet has saved.
"""

import csv
import json
import re
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Any

from danqing.errors import InputError
from danqing.files import read_text
from danqing.pictures import SUFFIXES

SPLITS = ("train", "validation", "test")
FILE_COLUMN = re.compile(r"(\w+_)?file_name")
KNOWN = ("file_name", "line_file_name", "mask_file_name", "design_file_name")
Row = dict[str, Any]  # A picture is {"path": ..., "bytes": None}, as `datasets` has it.


def folder_rows(source: Path, split: str) -> list[Row]:
    """Where there is a metadata file, the pictures that it lists; otherwise all, those in subfolders too."""
    if any((source / name).is_dir() for name in (split, *SPLITS)):
        if not (source / split).is_dir():
            raise InputError(f"{source} has no {split} split; name another with --split")
        source /= split
    source = source.resolve()
    found = (
        file
        for file in source.rglob("*")
        if not any(part.startswith((".", "__")) for part in file.relative_to(source).parts)
    )
    files = sorted(found) if source.is_dir() else [source]
    if tables := [file for file in files if file.name.lower() in ("metadata.csv", "metadata.jsonl")]:
        return [_row(table, record) for table in tables for record in _records(table)]
    return [{"image": _picture(file)} for file in files if file.suffix.lower() in SUFFIXES]


def _picture(path: Path) -> dict[str, Any]:
    return {"path": str(path), "bytes": None}


def _records(table: Path) -> list[Row]:
    text = read_text(table)
    try:
        if table.suffix.lower() == ".jsonl":
            return [dict(json.loads(line)) for line in text.splitlines() if line.strip()]
        return _sheet(text)
    except (csv.Error, ValueError, TypeError) as error:
        raise InputError(f"{table}: {error}") from None


def _heading(cell: str) -> str:
    name = cell.strip()
    folded = re.sub("[ -]+", "_", name.lower()).replace("filename", "file_name")
    return folded if folded.endswith("file_name") or folded == "title" else name


def _sheet(text: str) -> list[Row]:
    """The separator is the one that gives a `file_name` heading. Lines above that are titles."""
    for separator in ",;\t|":
        lines = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        found = ([*map(_heading, cells)] for cells in lines)
        headings = next((names for names in found if any(map(FILE_COLUMN.fullmatch, names))), None)
        if not headings:
            continue
        if twice := [name for name in headings if name and headings.count(name) > 1]:
            raise ValueError(f"two columns are named {twice[0]}")
        for name in set(headings) - set(KNOWN):
            if not FILE_COLUMN.fullmatch(name) and (meant := get_close_matches(name, KNOWN, 1, 0.85)):
                raise ValueError(f"the column {name} is probably {meant[0]}; rename it")
        records = []
        for cells in lines:
            if any(cell.strip() for cell in cells[len(headings) :]):
                raise ValueError(f"line {lines.line_num} has more cells than there are headings")
            records.append(
                {
                    name: cell.strip()
                    for name, cell in zip(headings, cells, strict=False)
                    if name and cell.strip()
                }
            )
        return [record for record in records if record]
    raise ValueError("it has no file_name column")


def _row(table: Path, record: Row) -> Row:
    """`file_name` becomes `image`, and `line_file_name` becomes `line`."""
    row = {}
    for name, value in record.items():
        if name.endswith("file_name") and value:
            row[name.removesuffix("file_name").rstrip("_") or "image"] = _picture(
                table.parent / str(value).replace("\\", "/")
            )
        else:
            row.setdefault(name, value)
    return row
