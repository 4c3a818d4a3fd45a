"""Finds Git LFS pointers: the small text files that a checkout without LFS has for large ones."""

from collections.abc import Iterator
from pathlib import Path

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.nodes import Url

LFS_POINTER = Rule("lfs-pointer", "error", "A picture or a linked file is a Git LFS pointer.")

_POINTER = b"version https://git-lfs.github.com/spec/"


def pointers(site: Site, page: Page) -> Iterator[Finding]:
    for link, visibility in site.nodes(page, Url):
        target = site.urls.resolve(link) if visibility != "comment" else None
        if isinstance(target, InternalUrl) and target.path:
            yield from pointer(site.project.root / target.path, link.url, link.location)


def pointer(file: Path, typed: str, at: Location) -> Iterator[Finding]:
    try:
        with file.open("rb") as stream:
            start = stream.read(len(_POINTER))
    except OSError:
        return  # copying it reports that
    if start == _POINTER:
        message = f"`{typed}` is a Git LFS pointer, not the file itself."
        hint = "Run `git lfs pull`. On GitHub, give `actions/checkout` the option `lfs: true`."
        yield LFS_POINTER.at(at, message, hint)


CHECKS = Checks(page=[pointers])
