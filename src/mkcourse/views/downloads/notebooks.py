"""A notebook's download, with its prose as this audience reads it on the page."""

import base64
import posixpath
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mkcourse.cache import digest
from mkcourse.course.documents import MARKDOWN_SUFFIXES
from mkcourse.course.listing import is_backup
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.notebooks.display import download
from mkcourse.notebooks.model import Run
from mkcourse.views.writers.portable import JupyterWriter, attachment_type


class Download(NamedTuple):
    uri: str  # its path in the site
    content: bytes


def download_uris(site: Site) -> list[str]:
    return [notebook_download(site, page).uri for page in site.derived(_pages_by_stem).values()]


def download_at(site: Site, uri: str) -> bytes | None:
    page = site.derived(_pages_by_stem).get(posixpath.splitext(uri)[0])
    found = page and notebook_download(site, page)
    return found.content if found and found.uri == uri else None


def _pages_by_stem(site: Site) -> dict[str, Page]:
    """Downloadable pages, by the download's path without its suffix, which is not known yet."""
    pages = (page for page in site.pages if page.is_notebook)
    pages = (page for page in pages if site.documents[page.path].is_read)
    return {_beside(page, PurePosixPath(page.path).stem): page for page in pages}


def _beside(page: Page, name: str) -> str:
    return posixpath.join(posixpath.dirname(page.file), name)


def notebook_download(site: Site, page: Page) -> Download:
    downloads = site.derived(_downloads)
    if page not in downloads:
        downloads[page] = _build_download(site, page)
    return downloads[page]


def _downloads(site: Site) -> dict[Page, Download]:
    """An empty memo for `notebook_download`, of which `site.derived` keeps one for each site."""
    return {}


def _build_download(site: Site, page: Page) -> Download:
    document, writer = site.documents[page.path], JupyterWriter(site, page)
    notebook, cells = document.notebook, site.rendered[page.path].cells
    written = {
        cell.number: str(writer.write(stub + parts))
        for cell, (stub, parts) in zip(document.outer_cells, cells, strict=True)
        if cell.kind == "markdown"
    }
    if references := site.citations.style.references(site.citations.keys_on(page)):
        written[0] = str(writer.html.references(references))
    markdown = site.cache.remember(digest("markdown", repr(written)), lambda: _convert(written))

    folder, attachments, unattached = posixpath.dirname(page.path), {}, {}
    for name, data in writer.pictures.items():
        if media_type := attachment_type(name):
            attachments[name] = {media_type: base64.b64encode(data).decode()}
        else:
            unattached[f"{folder}/{writer.picture_url(name)}"] = data
    name, content = download(
        replace(notebook, cells=tuple(replace(c, attachments=attachments) for c in notebook.cells)),
        _without_private_inputs(site, document.run),
        markdown,
        site.project.root,
        visible=site.readers_see(page),
        shows_solutions_in=site.privacy.shows_solutions_in,
        extra_files=unattached,
    )
    return Download(_beside(page, name), content)


def _convert(written: dict[int, str]) -> dict[int, str]:
    from mkcourse.views.downloads.markdown import to_markdown

    return {number: text for number, html in written.items() if (text := to_markdown(html))}


def _without_private_inputs(site: Site, run: Run) -> Run:
    """The run without the input files that would leak: hidden pages, pages' sources, backups."""

    def is_public(path: str) -> bool:
        if page := site.course.pages.get(path):
            return page.is_notebook and site.privacy.is_shown(page)
        return path not in site.derived(_included) and not is_backup(path)

    return replace(run, inputs={n: frozenset(filter(is_public, p)) for n, p in run.inputs.items()})


def _included(site: Site) -> set[str]:
    paths = (path for document in site.documents.values() for path in document.includes)
    return {path for path in paths if path.endswith(MARKDOWN_SUFFIXES)}
