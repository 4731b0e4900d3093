"""Text as people save it, and writing that never leaves half a file under its final name."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path

from charset_normalizer import from_bytes

from danqing.errors import InputError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields a hidden path to write to, which takes the place of `path` once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def saved(path: Path) -> Iterator[Path]:
    """`written_whole`, for a path that the user chose and is told about if it fails."""
    try:
        with written_whole(path) as partial:
            yield partial
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from None


def checked_output(path: Path, suffixes: Sequence[str], inputs: Iterable[Path]) -> str:
    """Its suffix in lower case, once it is known to be one of those and to replace no input."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path}: this is an input, and would be overwritten; choose another name")
    return path.suffix.lower()


def read_text(path: Traversable) -> str:
    """As editors and spreadsheets save it, in Chinese and Western Windows too."""
    found = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"], threshold=1)
    if not found:
        raise InputError(f"{path}: not text; save it as UTF-8")
    # Accents in UTF-8 can also be read as Chinese, and would score better so.
    return str(max(found, key=lambda match: "utf_8" in match.could_be_from_charset))
