"""Reads a project's configuration, with a reader for each tool."""

from pathlib import Path

from mkcourse.findings import CannotRun
from mkcourse.scaffold.importing.projects import jupyter_book, myst, quarto
from mkcourse.scaffold.importing.projects.model import SourceProject
from mkcourse.scaffold.importing.report import Report
from mkcourse.scaffold.importing.source_tree import SourceTree
from mkcourse.scaffold.other_projects import find_projects

_READERS = {"_quarto": quarto.read, "myst": myst.read, "_toc": jupyter_book.read}


def read_project(source: Path, report: Report) -> tuple[SourceTree, SourceProject]:
    """Raises `CannotRun` unless `source` holds just one project."""
    found = find_projects(source, levels=4)
    if not found:
        raise CannotRun(
            f"{source} has no _toc.yml, myst.yml or _quarto.yml. Give the folder of a Jupyter "
            "Book, MyST or Quarto project. For an MkDocs site, run `mkcourse init` in it."
        )
    if found[1:]:
        folders = ", ".join(str(config.parent) for config in found)
        raise CannotRun(f"{source} holds several projects. Give one of them: {folders}.")
    tree = SourceTree(source, found[0].parent.relative_to(source).as_posix(), report)
    return tree, _READERS[found[0].stem](tree, found[0].name)
