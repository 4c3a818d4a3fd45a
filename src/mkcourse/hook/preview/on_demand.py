"""Writes one file of the site when it is asked for, as MkDocs's build would."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import get_navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, is_error_template, write_file

from mkcourse.hook.files import output_file
from mkcourse.hook.pages import SiteFor, nav_title, navigation, page_files
from mkcourse.linking.site import Site
from mkcourse.views.assets import asset_files

SEARCH_INDEX = "search/search_index.json"
_SHOWN_IN_NAVIGATION = ("icon", "status", "subtitle")


class OnDemand:
    def __init__(
        self, config: MkDocsConfig, env: Environment, theme: Iterable[File], site_for: SiteFor
    ) -> None:
        self._config, self._env, self._site_for = config, env, site_for
        self._theme = {file.dest_uri: file for file in theme}
        self._templates = set(config.theme.static_templates)
        self._site: Site | None = None
        self._structure: object = None
        self._written: set[str] = set()
        self._assets: set[str] = set()  # those of ours that are written; no save changes them

    def ensure(self, site: Site, uri: str) -> None:
        """Brings the file at `uri` up to date with `site`, or takes it away."""
        if uri in self._assets:
            return
        if site is not self._site:
            self._begin(site)
        if uri in self._written:
            return
        config = self._config
        if file := self._pages.get(uri):
            assert file.page
            self._write_page(file.page)
        elif uri in self._templates:
            self._write_template(uri)
        elif uri == SEARCH_INDEX:
            self._write_search_index()
        elif file := output_file(config, site, uri) or self._theme.get(uri):
            self._copy(file)
            self._assets |= {uri} & asset_files().keys()
        elif os.path.isfile(self._place(uri)):  # noqa: PTH113 - it takes overlong names
            Path(self._place(uri)).unlink()
        self._written.add(uri)

    def _context(self, page: Page) -> Any:
        """Renders a page and gives its template's variables. Search needs no other event."""
        config = self._config
        page.read_source(config)
        page.render(config, self._files)
        context = get_context(self._nav, list(self._pages.values()), config, page)
        return config.plugins.on_page_context(context, page=page, config=config, nav=self._nav)

    def _write_page(self, page: Page) -> None:
        page.active = True
        try:
            context = self._context(page)
            template = self._env.get_template(page.meta.get("template", "main.html"))
            self._write(page.file.dest_uri, template.render(context))
        finally:
            page.active = False

    def _write_template(self, name: str) -> None:
        base = get_relative_url(".", name)
        if is_error_template(name):  # it is shown at any depth
            base = urlsplit(self._config.site_url or "/").path
        context = get_context(self._nav, self._files, self._config, base_url=base)
        self._write(name, self._env.get_template(name).render(context))

    def _write(self, uri: str, text: str) -> None:
        write_file(text.encode(errors="xmlcharrefreplace"), self._place(uri))

    def _place(self, uri: str) -> str:
        return str(Path(self._config.site_dir, uri))

    def _copy(self, file: File) -> None:
        file.abs_dest_path = self._place(file.dest_uri)
        file.copy_file()

    def _begin(self, site: Site) -> None:
        self._written.clear()
        self._clear_search()
        nav = navigation(site, site.privacy.is_shown)
        labels = [
            (p.path, nav_title(p), *map(p.front.data.get, _SHOWN_IN_NAVIGATION)) for p in site.pages
        ]
        if (nav, labels) != self._structure:
            self._structure, self._config.nav = (nav, labels), nav
            self._files = Files(page_files(self._config, site, self._site_for))
            self._pages = {file.dest_uri: file for file in self._files}
            self._nav = get_navigation(self._files, self._config)
        self._site = site

    def _search_plugins(self) -> list[Any]:
        return [p for p in self._config.plugins.values() if hasattr(p, "search_index")]

    def _clear_search(self) -> None:
        for plugin in self._search_plugins():
            plugin.search_index.entries.clear()

    def _write_search_index(self) -> None:
        config = self._config
        self._clear_search()
        for file in self._files:
            assert file.page
            self._context(file.page)
        for plugin in self._search_plugins():
            plugin.on_post_build(config=config)
