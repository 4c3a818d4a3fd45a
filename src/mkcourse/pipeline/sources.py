"""Reads a project's pages and notebooks, and says which files are its bibliography."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace

from mkcourse.cache import Cache
from mkcourse.course.documents import Document, is_markdown
from mkcourse.course.listing import Listing
from mkcourse.course.project import Project
from mkcourse.course.readers import read_markdown, unreadable_document
from mkcourse.course.settings import Settings
from mkcourse.findings import InputError
from mkcourse.notebooks.model import Notebook
from mkcourse.notebooks.reading import is_notebook, read_notebook


def read_pages(project: Project, settings: Settings, listing: Listing) -> dict[str, Document]:
    return {
        path: read_markdown(project, settings, path, uri)
        for path, uri in listing.docs.items()
        if is_markdown(path)
    }


def read_notebooks(
    project: Project, settings: Settings, listing: Listing, cache: Cache
) -> tuple[dict[str, Notebook], dict[str, Document]]:
    """The notebooks, and a stand-in page for each that cannot be read."""
    paths = [path for path in listing.docs if _is_ipynb(path) or settings.script_notebooks(path)]
    paths += listing.notebooks
    paths = [p for p in paths if not settings.ignore_notebooks(p) and is_notebook(project.root / p)]
    notebooks: dict[str, Notebook] = {}
    unreadable = {}
    for path in sorted(paths, key=lambda path: not _is_ipynb(path)):
        twin = notebooks.get(f"{posixpath.splitext(path)[0]}.ipynb")
        if twin and twin.paired_suffixes:
            continue  # a script that jupytext has paired with a notebook is that notebook
        try:
            notebooks[path] = settings.adapt_notebook(read_notebook(project.root, path, cache))
            if settings.saved_outputs(path):
                notebooks[path] = replace(notebooks[path], execute=False)
        except InputError as error:
            uri = listing.uris[path]
            unreadable[path] = unreadable_document(path, uri, "notebook", error.finding)
    return notebooks, unreadable


def _is_ipynb(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def without_included(documents: Mapping[str, Document], project: Project) -> dict[str, Document]:
    """Drops the files that pages include, unless `nav:` or their front matter makes them pages."""
    included = {path for d in documents.values() for path in d.includes if path != d.path}
    nav = repr(project.nav) if included else ""
    return {
        path: document
        for path, document in documents.items()
        if path not in included or _says_it_is_a_page(document) or repr(document.uri) in nav
    }


def _says_it_is_a_page(document: Document) -> bool:
    return bool(document.front.kind or document.front.status or document.front.release)


def bib_files(project: Project, settings: Settings, documents: Mapping[str, Document]) -> list[str]:
    paths = [posixpath.normpath(path) for path in settings.bib_file]
    if settings.bib_dir:
        paths += map(project.path_of, sorted((project.root / settings.bib_dir).rglob("*.bib")))
    if not paths and (project.root / "refs.bib").exists():
        paths = ["refs.bib"]
    for document in documents.values():  # a deck may name a file of its own, beside it
        if document.front.kind == "deck" and (name := document.front.given("bibliography")):
            beside = project.root / posixpath.dirname(document.path) / str(name)
            paths.append(project.path_of(beside if beside.exists() else project.root / str(name)))
    return list(dict.fromkeys(paths))
