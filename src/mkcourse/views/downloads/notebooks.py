"""The download of a notebook, or of a page that has cells."""

import posixpath
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mkcourse.course.documents import MARKDOWN_SUFFIXES
from mkcourse.course.listing import is_backup
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.notebooks.display import download
from mkcourse.notebooks.model import Run
from mkcourse.views.downloads.as_notebook import as_notebook, has_download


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
    pages = (page for page in site.pages if has_download(site, page))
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
    flat = as_notebook(site, page)
    name, content = download(
        flat.notebook,
        _without_private_inputs(site, site.documents[page.path].run),
        flat.markdown,
        site.project.root,
        visible=site.readers_see(page),
        shows_solutions_in=site.privacy.shows_solutions_in,
        extra_files=flat.files,
    )
    return Download(_beside(page, name), content)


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
