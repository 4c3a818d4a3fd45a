"""The readers of Markdown files and notebooks. Both give a `Document`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch

from mkcourse.course.documents import Document, make_document
from mkcourse.course.front_matter import FrontMatter, read_front_matter, split_front_matter
from mkcourse.course.project import Project
from mkcourse.course.settings import Settings
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.files import PAGE_MEGABYTES, read_text
from mkcourse.findings import Finding, InputError
from mkcourse.notebooks.display import is_removed
from mkcourse.notebooks.model import Cell, Notebook
from mkcourse.notebooks.nested import MAY_HAVE_CODE
from mkcourse.solution_regions import learner_prose

_OPENING_SENTENCE = re.compile(r"\s*# .*\n\s*\n(?=\w)((?:.+\n?){1,4})(?:\n|\Z)")
_MAY_BE_PRIVATE = re.compile(r"<!--|<(?:details|div)\b|\n\s*(?:\?\?\?|!!!|///|```|~~~)")
_DISPLAY_MATH = re.compile(r"\$\$|\\begin\{|\\\[|\\tag")


def read_markdown(project: Project, settings: Settings, path: str, uri: str) -> Document:
    try:
        text = read_text(project.root, path, PAGE_MEGABYTES)
    except InputError as error:
        return unreadable_document(path, uri, None, error.finding)
    return parse_markdown(project, settings, path, uri, text)


def parse_markdown(
    project: Project, settings: Settings, path: str, uri: str, text: str
) -> Document:
    kind = _default_kind(settings, uri)
    try:
        head, body = split_front_matter(text, path)
    except InputError as error:
        return unreadable_document(path, uri, kind, error.finding)
    notebook = Notebook(path, (Cell(1, "markdown", body.text, body.start),))
    if head:
        notebook = replace(notebook, front_matter=head.text, front_matter_start=head.start)
    return make_document(project, uri, read_front_matter([head] if head else [], kind), notebook)


def notebook_document(
    project: Project, settings: Settings, uri: str, notebook: Notebook
) -> Document:
    """Its front matter is in its first cell, in its metadata, or in both."""
    start = notebook.front_matter_start
    spans = [SourceSpan(notebook.front_matter, start)] if start else []
    spans += [SourceSpan(text, at) for text, at in notebook.metadata_keys]
    is_assigned = _default_kind(settings, uri) == "assignment"
    front = read_front_matter(spans, "assignment" if is_assigned else None)
    kind = front.kind if front.kind in ("assignment", "lesson") else "notebook"
    front = replace(front, kind=kind, lead=_lead(notebook.cells))
    return make_document(project, uri, front, notebook)


def unreadable_document(path: str, uri: str, kind: str | None, finding: Finding) -> Document:
    """An empty page for a file that cannot be read, so that links to it are not errors too."""
    source = PageSource(path, kind, ())
    return Document(
        uri, FrontMatter(kind), Notebook(path, ()), source, findings=(finding,), is_read=False
    )


def _default_kind(settings: Settings, uri: str) -> str | None:
    return next((kind for glob, kind in settings.kinds.items() if fnmatch(uri, glob)), None)


def _lead(cells: Sequence[Cell]) -> SourceSpan | None:
    """The short paragraph under the title, if there is one. It stands in for a summary."""
    first = next((c for c in cells if c.source and c.kind != "raw" and not is_removed(c)), None)
    if not first or first.kind != "markdown" or first.visibility != "public":
        return None
    if not (opening := _OPENING_SENTENCE.match(first.source)):
        return None
    if _DISPLAY_MATH.search(opening[1]) or MAY_HAVE_CODE.search(opening[1]):
        return None  # a second copy would be numbered again, and would have no values
    start = first.at(first.source.count("\n", 0, opening.start(1)) + 1)
    prose = learner_prose(opening[1], first.at).text
    return SourceSpan(_MAY_BE_PRIVATE.split(prose)[0], start, "inline")
