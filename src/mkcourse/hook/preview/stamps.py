"""File metadata, for telling whether anything has changed since it was read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_NOT_SOURCES = ("node_modules", "__pycache__", "site", "site-instructor")
_EDITORS_OWN = ("~", ".swp", ".swx", ".DS_Store")


class Stamp(NamedTuple):
    modified: float
    changed: float  # a program can put `modified` back, but not this
    size: int


Stamps = dict[str, Stamp]


def stamps(trees: Iterable[Path], files: Iterable[str] = ()) -> Stamps:
    """Of all that is in `trees`, and of `files`. A folder among those is not looked into."""
    found = {}
    for file in {*files, *(file for tree in trees for file in _files(tree))}:
        with suppress(OSError, ValueError):  # it has gone, or could never exist
            status = os.stat(file)  # noqa: PTH116 - quicker, and it runs twice a second
            found[file] = Stamp(status.st_mtime, status.st_ctime, status.st_size)
    return found


def holds_sources(folder: Path) -> bool:
    is_other = folder.name.startswith(".") or folder.name in _NOT_SOURCES
    return not is_other and not (folder / "pyvenv.cfg").exists()


def _files(tree: Path) -> Iterator[str]:
    if not tree.is_dir():
        yield str(tree)
    for parent, folders, names in os.walk(tree):
        folders[:] = [name for name in folders if holds_sources(Path(parent, name))]
        yield from (f"{parent}{os.sep}{name}" for name in names if not name.endswith(_EDITORS_OWN))
