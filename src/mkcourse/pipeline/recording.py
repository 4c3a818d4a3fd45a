"""Finds the page or notebook that `mkcourse record` is given."""

from pathlib import Path

from mkcourse.execute.program import Program
from mkcourse.findings import CannotRun
from mkcourse.linking.site import Site
from mkcourse.notebooks.model import Notebook


def notebook_at(site: Site, file: Path) -> Notebook:
    """Raises `CannotRun` unless the file is a page or a notebook with code to run."""
    root = site.project.root
    path = next((p for p in site.documents if (root / p).exists() and file.samefile(root / p)), "")
    if not path:
        raise CannotRun(f"{file} is not a page or a notebook of this course.")
    document = site.documents[path]
    if not document.is_read:
        (finding,) = document.findings
        raise CannotRun(f"{finding.location}: {finding.message} {finding.hint}")
    if not Program.all_of(document.notebook):
        raise CannotRun(f"{file} has no code to run. A cell in a page starts with ```{{python}}.")
    return document.notebook
