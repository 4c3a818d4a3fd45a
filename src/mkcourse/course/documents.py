"""The page model: whatever its file's format, a page is front matter and a list of cells.

A Markdown file is one prose cell, in which code cells may be nested. `readers.py` makes documents
from files.
"""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

from mkcourse.cache import digest
from mkcourse.course.front_matter import FrontMatter
from mkcourse.course.includes import expand_includes
from mkcourse.course.project import Project
from mkcourse.course.prose_regions import with_solution_blocks
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.exercises.discovery import find_exercises
from mkcourse.exercises.model import Exercise
from mkcourse.exercises.proof import proof_findings
from mkcourse.findings import Finding, Location
from mkcourse.notebooks.display import RenderedCells, is_removed
from mkcourse.notebooks.inline_values import value_of
from mkcourse.notebooks.model import Cell, Notebook, Run

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_ATTACHMENT = re.compile(r"(?<=[(\"'<])attachment:([^)\"'>]+?)(?=[)\"'>]| \")")


@dataclass(frozen=True)
class Document:
    uri: str  # its path in the site, as if it were in the docs folder
    front: FrontMatter
    notebook: Notebook  # its cells, and the kernel that runs them
    page_source: PageSource  # what the renderer takes, with one span for each outer cell
    run: Run = Run()  # noqa: RUF009 - it is frozen
    display: RenderedCells = RenderedCells()  # noqa: RUF009
    includes: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()
    is_read: bool = True  # false if the file could not be read, and this only keeps its place

    @property
    def path(self) -> str:
        return self.notebook.path

    @property
    def cells(self) -> Sequence[Cell]:
        return self.notebook.cells

    @property
    def outer_cells(self) -> Sequence[Cell]:
        return [cell for cell in self.cells if not cell.parent]

    @property
    def has_code(self) -> bool:
        return any(cell.kind == "code" for cell in self.cells)

    @cached_property
    def exercises(self) -> tuple[Exercise, ...]:
        return find_exercises(self.notebook)

    @cached_property
    def fingerprint(self) -> str:
        return digest(repr(self.page_source))


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def make_document(project: Project, uri: str, front: FrontMatter, notebook: Notebook) -> Document:
    """Prose has its includes expanded. Code shows nothing until `with_outputs`."""
    path = notebook.path
    front = replace(front, status="draft") if project.is_draft(uri) else front
    findings = [*notebook.findings, *front.findings]
    body, includes = [], set[str]()
    for cell in notebook.cells:
        span = SourceSpan("", cell.start, "html")
        if cell.kind == "markdown" and not is_removed(cell):
            typed = SourceSpan(cell.source, cell.start)
            expansion = expand_includes(typed, project, is_page=is_markdown(path))
            span, faults = with_solution_blocks(expansion.span)
            stub = SourceSpan(cell.stub, Location(path))  # the cell's own lines are private
            span = replace(span, stub=stub if stub.text else None)
            includes |= expansion.files
            findings += [*expansion.findings, *faults]
        body.append(replace(span, visibility=cell.visibility))

    options = None
    if front.kind == "deck" and notebook.front_matter_start:
        options = SourceSpan(notebook.front_matter, notebook.front_matter_start)
    source = PageSource(
        path,
        front.kind,
        tuple(body),
        front.spans(),
        options,
        has_solutions_date=bool(front.solutions),
    )
    return Document(
        uri, front, notebook, source, includes=frozenset(includes), findings=(*findings,)
    )


def with_outputs(document: Document, run: Run, display: RenderedCells) -> Document:
    """The document with the HTML that `display` has for its code, and its inline values."""
    findings = [*document.findings, *display.findings, *run.findings]
    findings += proof_findings(document.notebook, document.exercises, run)

    def shown(cell: Cell) -> SourceSpan:
        span = SourceSpan(display.cells.get(cell.number, ""), cell.start, "html")
        stub = replace(span, text=display.stubs.get(cell.number, ""))
        if cell.is_inline:
            value, faults = value_of(cell, run)
            span = replace(span, text=value.text, form=value.form)
            findings.extend(faults)
        return replace(span, visibility=cell.visibility, stub=stub if stub.text else None)

    body = tuple(
        shown(cell) if cell.kind == "code" else _with_attachments(span, cell, display)
        for cell, span in zip(document.outer_cells, document.page_source.body, strict=True)
    )
    nested = {cell.number: shown(cell) for cell in document.cells if cell.parent}
    starts = {cell.number: cell.start for cell in document.cells}
    embeds = {
        label: (
            SourceSpan(embed.html, starts[embed.cell], "html"),
            SourceSpan(embed.caption, starts[embed.cell], "inline"),
        )
        for label, embed in display.embeds.items()
    }
    own = {number for exercise in document.exercises for number in exercise.cells}
    places = {n: cell.number for n, cell in enumerate(document.outer_cells) if cell.number in own}
    source = replace(
        document.page_source, body=body, embeds=embeds, nested=nested, exercise_cells=places
    )
    return replace(document, page_source=source, run=run, display=display, findings=(*findings,))


def _with_attachments(span: SourceSpan, cell: Cell, display: RenderedCells) -> SourceSpan:
    """The cell's text, with each attachment's name replaced by its path in the site."""
    uris = display.attachments

    def place(found: re.Match[str]) -> str:
        uri = uris.get((cell.number, found[1])) or uris.get((cell.number, unquote(found[1])))
        return posixpath.join("/", uri) if uri else found[0]

    return replace(span, text=_ATTACHMENT.sub(place, span.text)) if cell.attachments else span
