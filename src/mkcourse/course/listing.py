"""Which files a course has."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mkcourse.course.project import NOTEBOOKS, Project
from mkcourse.files import OUTSIDE, UNREADABLE
from mkcourse.findings import Finding, Location

INDEX_NAMES = ("index", "README")

# What editors, `patch`, `git mergetool` and file synchronisers leave beside a file.
_BACKUP = re.compile(
    r"^#|^~\$|[~#]$|\.(?:bak|backup|bkp|old|orig|rej|save|sw[nop]|tmp)(?:\.?\d+)?(?=$|\.md$)"
    r"|(?-i:[_.](?:BACKUP|BASE|LOCAL|REMOTE)[_.]\d+)| \([^()]*conflicted copy[^()]*\)"
    r"|\.sync-conflict-[\w-]+",
    re.IGNORECASE,
)
_PAGE_SUFFIX = re.compile(r"\.(?:md|markdown|ipynb)\b", re.IGNORECASE)


@dataclass
class Listing:
    """Each file's path from the root, and its place in the site."""

    docs: dict[str, str] = field(default_factory=dict)
    notebooks: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @cached_property
    def uris(self) -> dict[str, str]:
        return self.docs | self.notebooks


def is_index(uri: str) -> bool:
    return posixpath.splitext(posixpath.basename(uri))[0] in INDEX_NAMES


def is_backup(path: str) -> bool:
    return bool(_BACKUP.search(posixpath.basename(path)))


def file_order(uri: str) -> list[tuple[bool, list[str | int]]]:
    """A sort key: a folder's index first, and `2-…` before `10-…`, for files and folders alike."""
    names = posixpath.splitext(uri)[0].split("/")
    return [(name not in INDEX_NAMES, _digits_as_numbers(name)) for name in names]


def _digits_as_numbers(name: str) -> list[str | int]:
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if n % 2 else piece for n, piece in enumerate(pieces)]


def list_files(project: Project) -> Listing:
    listing = Listing()

    def walk(top: str, folder: str = "") -> Iterator[str]:
        for entry in sorted(os.scandir(project.root / top / folder), key=lambda e: e.name):
            name = folder + entry.name
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            if _PAGE_SUFFIX.search(entry.name) and is_backup(entry.name):
                continue  # a backup of any other file is published only if a page links to it
            if top == project.docs and project.is_excluded(name + "/" * entry.is_dir()):
                continue
            if entry.is_symlink() and (fault := _symlink_fault(project, Path(entry))):
                if top == project.docs:  # beside notebooks, a link to data elsewhere is usual
                    listing.findings.append(fault)
            elif entry.is_dir():
                yield from walk(top, f"{name}/")
            else:
                yield name

    listing.docs = {project.in_docs(uri): uri for uri in walk(project.docs)}
    if (project.root / NOTEBOOKS).is_dir():
        paths = (f"{NOTEBOOKS}/{name}" for name in walk(NOTEBOOKS))
        listing.notebooks = {path: path for path in paths if path not in listing.docs}
    return listing


def _symlink_fault(project: Project, link: Path) -> Finding | None:
    at = Location(project.path_of(link))
    if not link.exists() or any(link.samefile(folder) for folder in link.parents):
        return UNREADABLE.at(at, "This symlink leads nowhere, or in a circle.", "Remove it.")
    if not project.contains(link):
        message = "This symlink leads out of the course, so it is not published."
        return OUTSIDE.at(at, message, "Copy the file into the course.")
    return None
