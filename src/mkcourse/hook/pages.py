"""Gives MkDocs our pages and navigation in place of its own."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from markdown.extensions.toc import nest_toc_tokens
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import get_toc

from mkcourse.course.documents import MARKDOWN_SUFFIXES, is_markdown
from mkcourse.course.model import Page
from mkcourse.course.outline import NavEntry
from mkcourse.linking.private_text import split_markdown
from mkcourse.linking.site import Site
from mkcourse.pipeline import Pipeline
from mkcourse.views.page import WebPage, write_page


class SiteProvider(Protocol):
    """Where a page gets its content, at the moment when MkDocs asks for it."""

    pipeline: Pipeline

    def site_for(self, path: str) -> Site: ...


class CoursePage(MkDocsPage):
    """MkDocs neither reads nor renders it, but plugins see it as any other page."""

    def __init__(
        self, file: File, config: MkDocsConfig, page: Page, provider: SiteProvider
    ) -> None:
        super().__init__(str(escape(nav_title(page))), file, config)  # themes take titles as HTML
        self.meta = dict(page.front.data)
        self.course_page = page
        self.update_date = "1980-01-01"  # or the day of the build is stamped on sitemap.xml.gz
        self._path, self._provider = page.path, provider

    def read_source(self, config: MkDocsConfig) -> None:
        site = self._provider.site_for(self._path)
        self.markdown = self._as_read = self._visible_markdown(site)
        self._web = web = self._write(site)
        self.meta = {**web.meta, "title": str(escape(web.title))}
        if self.is_homepage and "title" not in web.meta:
            del self.meta["title"]

    def render(self, config: MkDocsConfig, files: Files) -> None:
        web = self._web
        if self.markdown and self._as_read and self.markdown != self._as_read:
            site = self._provider.site_for(self._path)
            site = self._provider.pipeline.with_markdown(site, self._path, self.markdown)
            web = self._write(site)
            self.markdown = self._visible_markdown(site)  # a plugin may have added a solution
        self.content, self.searchable = str(web.html), str(web.searchable)
        tokens: Any = [
            {"level": s.level, "id": s.anchor, "name": str(s.title)} for s in web.sections
        ]
        self.toc = get_toc(nest_toc_tokens(tokens))  # type: ignore[arg-type]
        del self._web

    def _visible_markdown(self, site: Site) -> str:
        """Plugins copy `markdown` into feeds and the like, so it has nothing private."""
        if not is_markdown(self._path) or site.course.pages[self._path].is_generated:
            return ""
        return split_markdown(site, self._path, site.readers_see).visible

    def _write(self, site: Site) -> WebPage:
        return write_page(site, site.course.pages[self._path])


def nav_title(page: Page) -> str:
    return page.labelled(page.nav_title or page.title)


def markdown_uri(page: Page) -> str:
    """MkDocs takes a file for a page by its suffix."""
    has_suffix = page.uri.endswith(MARKDOWN_SUFFIXES)
    return page.uri if has_suffix else f"{posixpath.splitext(page.uri)[0]}.md"


def page_files(config: MkDocsConfig, site: Site, provider: SiteProvider) -> Iterator[File]:
    for page in site.pages:
        # As "not in nav", so that MkDocs does not report what the author has left out.
        file = File(
            markdown_uri(page),
            config.docs_dir,
            config.site_dir,
            config.use_directory_urls,
            inclusion=InclusionLevel.NOT_IN_NAV,
        )
        if page.is_generated:
            file.content_bytes, file.edit_uri = b"", None
            file.abs_src_path = config.config_file_path  # plugins ask git for each page's dates
        elif not is_markdown(page.path):
            file.abs_src_path = str(site.project.root / page.path)
            file.edit_uri = posixpath.relpath(page.path, site.project.docs)
        CoursePage(file, config, page, provider)
        yield file


def navigation(site: Site) -> list[Any]:
    """The outline as a `nav:` setting, less the pages that this build does not have."""

    def items(entries: Iterable[NavEntry]) -> Iterator[Any]:
        for entry in entries:
            if entry.url:
                yield {entry.title or entry.url: entry.url}
            elif entry.path and site.privacy.is_shown(page := site.course.pages[entry.path]):
                yield markdown_uri(page)
            elif children := list(items(entry.children)):
                yield {str(escape(_section_title(site, entry))): children}

    return list(items(site.course.outline))


def _section_title(site: Site, entry: NavEntry) -> str:
    """A section that opens with its folder's index page takes that page's title."""
    first = site.course.pages.get(entry.children[0].path)
    if not first or not first.is_index or not site.privacy.is_listed(first):
        return entry.title
    return first.full_title if first.label or not entry.is_typed else entry.title
