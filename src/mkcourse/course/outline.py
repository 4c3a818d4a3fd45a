"""The order of pages and their grouping: from `nav:`, or else from the folders."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from mkcourse.course.listing import file_order
from mkcourse.course.project import Project
from mkcourse.course.settings import locate_setting
from mkcourse.findings import Finding, Rule, did_you_mean

BROKEN_NAV = Rule("broken-nav", "error", "An entry of `nav:` names no page.")


@dataclass(frozen=True, slots=True)
class NavEntry:
    """A page (`path`), an outside link (`url`), or a section (`children`)."""

    title: str = ""
    path: str = ""
    url: str = ""
    children: "tuple[NavEntry, ...]" = ()
    is_typed: bool = False  # the title is the author's, not made from a folder's name


def page_entries(entries: Iterable[NavEntry]) -> Iterator[NavEntry]:
    for entry in entries:
        if entry.path:
            yield entry
        yield from page_entries(entry.children)


def without_number(name: str) -> str:
    return re.sub(r"^[0-9]+(?:\.[0-9]+)*[-_. ]+(?=.)", "", name)


def title_from_name(name: str) -> str:
    words = re.sub(r"[-_]", " ", without_number(name))
    return words.capitalize() if words.islower() else words


def from_folders(paths: Mapping[str, str]) -> tuple[NavEntry, ...]:
    """`paths` maps each page's place in the site to its path."""
    tree: dict[str, Any] = {}
    for uri in sorted(paths, key=file_order):
        *folders, name = uri.split("/")
        branch = tree
        for folder in folders:
            branch = branch.setdefault(folder, {})
        branch[name] = paths[uri]

    def entries(branch: dict[str, Any]) -> tuple[NavEntry, ...]:
        return tuple(
            NavEntry(path=item)
            if isinstance(item, str)
            else NavEntry(title_from_name(name), children=entries(item))
            for name, item in branch.items()
        )

    return entries(tree)


def from_nav(
    project: Project, paths: Mapping[str, str], files: Iterable[str], findings: list[Finding]
) -> tuple[NavEntry, ...]:
    """Reads `nav:`. An entry that names a folder stands for its pages, in file order."""
    by_path = {path: path for path in paths.values()}

    def read(item: Any, title: str = "") -> Iterator[NavEntry]:
        if isinstance(item, dict):
            for name, value in item.items():
                yield from read(value, str(name))
        elif isinstance(item, Sequence) and not isinstance(item, str):
            children = tuple(entry for child in item for entry in read(child))
            yield from [NavEntry(title, children=children, is_typed=True)] if title else children
        else:
            yield from target(str(item), title)

    def target(name: str, title: str) -> Iterator[NavEntry]:
        uri = posixpath.normpath(name).lstrip("/")
        is_elsewhere_on_host = name.startswith("/") and not name.endswith(".md")
        if path := paths.get(uri) or by_path.get(project.in_docs(uri)):
            yield NavEntry(title, path)
        elif inside := {
            key.removeprefix(f"{uri}/"): path
            for key, path in paths.items()
            if key.startswith(f"{uri}/")
        }:
            name = title or title_from_name(posixpath.basename(uri))
            yield NavEntry(name, children=from_folders(inside), is_typed=bool(title))
        elif urlsplit(name).scheme or is_elsewhere_on_host or uri in files:
            yield NavEntry(title, url=name)
        elif not project.is_excluded(uri):
            known = paths if posixpath.splitext(uri)[1] else map(posixpath.dirname, paths)
            at, hint = locate_setting(project, name, "nav"), did_you_mean(uri, known)
            findings.append(BROKEN_NAV.at(at, f"There is no page `{name}`.", hint))

    return tuple(read(project.nav))
