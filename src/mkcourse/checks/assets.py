"""Checks that the files named in mkdocs.yml and in the course's style sheets exist."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkcourse.cache import digest
from mkcourse.checks import Checks, lfs
from mkcourse.course.settings import locate_setting
from mkcourse.findings import Finding, Location, Vocabulary, closest
from mkcourse.linking.site import Site
from mkcourse.linking.urls import BROKEN_LINK
from mkcourse.views.assets import ASSETS_FOLDER

_HAS_URL = re.compile(r"url\(|image-set\(|@import", re.IGNORECASE)


def missing_assets(site: Site) -> Iterator[Finding]:
    project, assets = site.project, _Assets(site)
    named = [
        *(("extra_css", "style sheet", name) for name in project.extra_css),
        *(("extra_javascript", "script", name) for name in project.extra_javascript),
        *((key, key, name) for key, name in project.theme_pictures.items()),
    ]
    for key, what, name in named:
        at = locate_setting(project, name, key)
        if at.line:  # otherwise a plugin added the name, and will supply the file too
            yield from assets.check(name, "", at, what)
    assets.sheets += sorted(uri for uri in project.theme_files if uri.endswith(".css"))
    yield from assets.check_sheets()


class _Assets:
    """Checks URLs of assets, and then those inside each style sheet that they lead to."""

    def __init__(self, site: Site) -> None:
        self._site, self._project = site, site.project
        self._own = {uri: site.project.overrides / uri for uri in site.project.theme_files}
        self._own |= {uri: site.project.root / path for path, uri in site.files.items()}
        self._pages = {page.file for page in site.course.pages.values()}
        self.sheets: list[str] = []  # paths in the site of style sheets that are yet to be read

    def check(self, typed: str, folder: str, at: Location, what: str) -> Iterator[Finding]:
        """Checks the URL `typed`, which is relative to `folder` of the site."""
        uri = self._uri(typed, folder)
        if uri in self._own:
            self.sheets += [uri] if uri.endswith(".css") else []
            yield from lfs.pointer(self._own[uri], typed, at)
        elif uri and not self._is_supplied(uri):
            yield BROKEN_LINK.at(at, f"There is no {what} `{typed}`.", self._hint(uri, folder))

    def check_sheets(self) -> Iterator[Finding]:
        read = set()
        while self.sheets:
            if (uri := self.sheets.pop()) in read:
                continue
            read.add(uri)
            path = self._project.path_of(self._own[uri])
            for typed, line in self._urls_in(self._own[uri]):
                yield from self.check(typed, posixpath.dirname(uri), Location(path, line), "file")

    def _uri(self, typed: str, folder: str) -> str:
        """The path in the site that a URL leads to, or "" if it leads elsewhere."""
        try:
            url = urlsplit(typed)
        except ValueError:
            return ""
        path, home = unquote(url.path), urlsplit(self._project.site_url).path.rstrip("/") + "/"
        if url.scheme or url.netloc or not path:
            return ""
        if path.startswith("/"):  # without a `site_url`, the host's root could be anywhere
            is_ours = self._project.site_url and path.startswith(home)
            return posixpath.normpath(path.removeprefix(home)) if is_ours else ""
        return posixpath.normpath(posixpath.join(folder, path))

    def _is_supplied(self, uri: str) -> bool:
        """Whether the build or the theme provides this file."""
        if (
            uri in self._site.generated_uris
            or uri in self._pages
            or uri.startswith(f"{ASSETS_FOLDER}/")
        ):
            return True
        folders = () if uri.startswith("../") else self._project.theme_folders
        return any(os.path.isfile(folder / uri) for folder in folders)  # noqa: PTH113 - any name

    def _urls_in(self, file: Path) -> list[tuple[str, int]]:
        try:
            css = file.read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return []  # copying it reports that

        def parse() -> list[tuple[str, int]]:
            from mkcourse.checks.css import css_urls

            return css_urls(css)

        has_any = _HAS_URL.search(css)
        return self._site.cache.remember(digest("css", css), parse) if has_any else []

    def _hint(self, uri: str, folder: str) -> str:
        by_name = self._site.derived(_uris_by_name)
        name = closest(posixpath.basename(uri), self._site.derived(_names), cutoff=0.8)
        if name:
            return f"Did you mean `{posixpath.relpath(by_name[name], folder or '.')}`?"
        start = "this style sheet" if folder else f"`{self._project.docs}/`"
        return f"Add the file, or correct its path, which is from {start}."


def _uris_by_name(site: Site) -> dict[str, str]:
    uris = (*sorted(site.project.theme_files), *site.files.values())
    return {posixpath.basename(uri): uri for uri in uris}


def _names(site: Site) -> Vocabulary:
    return Vocabulary(site.derived(_uris_by_name))


CHECKS = Checks(course=[missing_assets])
