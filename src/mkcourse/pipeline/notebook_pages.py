"""A notebook as a document: its Markdown cells, with the HTML of its code cells between them."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from mkcourse.course.documents import Document, prepare_markdown
from mkcourse.course.front_matter import FrontMatter, read_front_matter
from mkcourse.course.project import Project
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.course.yaml_tree import BAD_YAML
from mkcourse.findings import Location
from mkcourse.linking.linked_course import Computation
from mkcourse.notebooks.display import is_removed
from mkcourse.notebooks.model import Cell, Notebook

_ATTACHMENT = re.compile(r"(?<=[(\"'<])attachment:([^)\"'>]+?)(?=[)\"'>]| \")")
_OPENING_SENTENCE = re.compile(r"\s*# .*\n\s*\n(?=\w)((?:.+\n?){1,4})(?:\n|\Z)")
_MAY_BE_PRIVATE = re.compile(r"<!--|<(?:details|div)\b|\n\s*(?:\?\?\?|!!!|///|```|~~~)")


def notebook_document(project: Project, uri: str, computation: Computation) -> Document:
    """Each cell has two passages, its stub and itself. Either is empty if it shows nothing."""
    notebook, display = computation.notebook, computation.display
    front = _front_matter(notebook)
    front = replace(
        front, kind="notebook", status="draft" if project.is_draft(uri) else front.status
    )
    findings = [*notebook.findings, *front.findings, *display.findings]
    findings += computation.run.findings if computation.run else ()

    body = []
    includes: set[str] = set()
    for cell in notebook.cells:
        stub = SourceSpan(display.stubs.get(cell.number, ""), cell.start, "html")
        span = SourceSpan(display.cells.get(cell.number, ""), cell.start, "html")
        if cell.kind == "markdown" and not is_removed(cell):
            expansion = prepare_markdown(
                SourceSpan(_markdown(cell, computation), cell.start), project
            )
            stub = SourceSpan(
                cell.stub, Location(notebook.path)
            )  # the cell's own lines are private
            span = expansion.span
            includes |= expansion.files
            findings += expansion.findings
        if cell.visibility == "notes" and project.audience == "learner":
            body += [stub, _commented_out(span)]  # `publish_solutions` must not publish it
        else:
            body += [stub, replace(span, is_solution=cell.visibility != "public")]

    fields = front.spans() | {"lead": _lead(body)}
    starts = {cell.number: cell.start for cell in notebook.cells}
    embeds = {
        label: (
            SourceSpan(embed.html, starts[embed.cell], "html"),
            SourceSpan(embed.caption, starts[embed.cell], "inline"),
        )
        for label, embed in display.embeds.items()
    }
    page_source = PageSource(notebook.path, "notebook", tuple(body), fields, embeds=embeds)
    return Document(uri, front, page_source, frozenset(includes), tuple(findings))


def _front_matter(notebook: Notebook) -> FrontMatter:
    """That of its first cell, with the `status` and `release` of its metadata."""
    start = notebook.front_matter_start
    front = read_front_matter(SourceSpan(notebook.front_matter, start) if start else None, None)
    for text, at in notebook.metadata_keys:
        more = read_front_matter(SourceSpan(text, at), None)
        findings = [*front.findings, *more.findings]
        for key in ("status", "release"):
            if getattr(front, key) and getattr(more, key) and key in front.locations:
                findings.append(BAD_YAML.at(at, f"`{key}` is given twice.", "Keep one of the two."))
        front = replace(
            front,
            status=more.status or front.status,
            release=more.release or front.release,
            locations={**front.locations, **more.locations},
            findings=tuple(findings),
        )
    return front


def _commented_out(span: SourceSpan) -> SourceSpan:
    text = span.text if span.form == "markdown" else ""
    return replace(span, text=text and f"<!-- (notes) {text.replace('--', '- -')} -->")


def _lead(body: Sequence[SourceSpan]) -> tuple[SourceSpan, ...]:
    """The short paragraph under the title, if there is one. It stands in for a summary."""
    first = next((span for span in body if span.text), None)
    if not first or first.is_solution or not (opening := _OPENING_SENTENCE.match(first.text)):
        return ()
    line = (first.start.line or 1) + first.text.count("\n", 0, opening.start(1))
    text = _MAY_BE_PRIVATE.split(opening[1])[0]
    return (SourceSpan(text, replace(first.start, line=line), "inline"),)


def _markdown(cell: Cell, computation: Computation) -> str:
    """Its source, with each attachment's name replaced by its place in the site."""
    uris = computation.display.attachments

    def place(found: re.Match[str]) -> str:
        uri = uris.get((cell.number, found[1])) or uris.get((cell.number, unquote(found[1])))
        return posixpath.join("/", uri) if uri else found[0]

    return _ATTACHMENT.sub(place, cell.source) if cell.attachments else cell.source
