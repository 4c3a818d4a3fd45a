"""What the site generator tells us about a course, in terms that need no site generator."""

import os
import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

Audience = Literal["learner", "instructor", "preview"]

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
NOTEBOOKS = "notebooks"
CACHE = ".cache/mkcourse"
BOOK_PDF = "course-book.pdf"  # its place in a site that offers it


@dataclass(frozen=True)
class Project:
    """Paths that are strings are from `root`, with forward slashes."""

    root: Path
    config_file: str
    docs: str
    overrides: Path  # it may not exist
    name: str
    description: str
    author: str
    copyright: str  # HTML
    language: str
    direction: str  # of its text: "ltr" or "rtl"
    site_url: str
    repo_url: str
    edit_uri: str
    directory_urls: bool
    nav: Sequence[Any] | None
    extra: Mapping[str, Any]  # as typed; our settings are under `course`
    extensions: Sequence[str]  # less the objects that plugins add, which get no private text
    extension_configs: Mapping[str, Mapping[str, Any]]
    is_excluded: Callable[[str], bool]  # these three take a path from `docs`
    is_draft: Callable[[str], bool]
    is_unlisted: Callable[[str], bool]
    theme_files: frozenset[str]  # places in the site that the theme fills
    theme_folders: Sequence[Path]  # `overrides`, ours and Material's
    theme_pictures: Mapping[str, str]  # `logo` and `favicon`, if they are set
    extra_css: Sequence[str]
    extra_javascript: Sequence[str]
    hooks: Sequence[object]
    audience: Audience
    is_strict: bool

    @property
    def cache(self) -> Path:
        return self.root / CACHE

    @property
    def templates(self) -> Path:
        """Where the course keeps its replacements for our templates and words."""
        return self.overrides / "mkcourse"

    def path_of(self, file: Path | str) -> str:
        return Path(os.path.relpath(file, self.root)).as_posix()

    def in_docs(self, uri: str) -> str:
        return posixpath.normpath(f"{self.docs}/{uri}")

    def contains(self, file: Path) -> bool:
        real = file.resolve()
        return any(real.is_relative_to((self.root / top).resolve()) for top in (".", self.docs))

    def absolute(self, url: str) -> str:
        """For use away from the site; `url` is from its root. Empty without a `site_url`."""
        return self.site_url and f"{self.site_url.rstrip('/')}/{url}"

    def url_of(self, uri: str) -> str:
        """The address of the page whose source would be `uri` in the docs folder."""
        folder, name = posixpath.split(posixpath.splitext(uri)[0])
        name = "index" if name == "README" else name
        if not self.directory_urls:
            return quote(posixpath.join(folder, f"{name}.html"))
        return quote(posixpath.join(folder, "" if name == "index" else f"{name}/"))
