"""The navigation that plugins are given, and the outline that they make of it."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation, get_navigation

from mkcourse.course.model import Page
from mkcourse.course.outline import NavEntry, page_entries
from mkcourse.hook.pages import markdown_uri, navigation, page_file
from mkcourse.linking.site import Site

_NAV_FILES = (".nav.yml", ".nav.yaml", ".pages")  # awesome-nav's and awesome-pages's


def stand_ins(config: MkDocsConfig, site: Site, files: Files) -> list[File]:
    """Empty files that hold the places of pages which this build does not have.

    A planned or unreleased page has a public card, and a number that depends on its place. Any
    other gets a stand-in only if a plugin's own file names it, and would miss it.
    """
    named = "\n".join(f.content_string for f in files if f.src_uri.endswith(_NAV_FILES))

    def has_place(page: Page) -> bool:
        name = posixpath.dirname(page.uri) if page.is_index else markdown_uri(page)
        return page.state in ("planned", "unreleased") or posixpath.basename(name) in named

    absent = (page for page in site.course.pages.values() if markdown_uri(page) not in files)
    found = [page_file(config, site, page) for page in absent if has_place(page)]
    for file in found:
        file.content_string = ""
    return found


def read_outline(site: Site, nav: Navigation) -> tuple[NavEntry, ...]:
    paths = {markdown_uri(page): page.path for page in site.course.pages.values()}
    titles = {entry.path: entry.title for entry in page_entries(site.course.outline)}
    return tuple(_entries(nav.items, paths, titles))


def _entries(
    items: Iterable[Any], paths: Mapping[str, str], titles: Mapping[str, str]
) -> Iterator[NavEntry]:
    for item in items:
        title, own = unescape(str(item.title or "")), []
        if item.is_link:
            own = [NavEntry(title, url=item.url)]
        elif file := getattr(item, "file", None):
            path = paths.get(file.src_uri, "")
            url = "" if path else file.src_uri  # MkDocs finds a plugin's own page by this
            own = [NavEntry(title or titles.get(path, ""), path, url)]
        if item.children:
            children = (*own, *_entries(item.children, paths, titles))
            yield NavEntry(title, children=children, is_typed=True)
        else:
            yield from own


def rebuild(nav: Navigation, config: MkDocsConfig, site: Site, files: Files) -> None:
    """Makes `nav` follow the outline. It is changed in place, since plugins may have kept it."""
    for page in nav.pages:
        page.parent = page.previous_page = page.next_page = None
    config.nav = navigation(site, lambda page: markdown_uri(page) in files)
    built = get_navigation(files, config)
    nav.items[:], nav.pages[:], nav.homepage = built.items, built.pages, built.homepage
