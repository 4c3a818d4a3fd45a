"""Gives a document the cells and inline values that are nested in its Markdown."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mkcourse.cache import Cache, digest
from mkcourse.course.documents import Document, is_markdown
from mkcourse.course.settings import Settings
from mkcourse.course.source import SourceSpan
from mkcourse.findings import Finding
from mkcourse.notebooks.model import Cell, Notebook
from mkcourse.notebooks.nested import MAY_HAVE_CODE, nested_cell
from mkcourse.notebooks.options import check_labels
from mkcourse.notebooks.reading import with_execute_setting


def with_nested_code(document: Document, settings: Settings, cache: Cache) -> Document:
    """The document with that code among its cells, and numbered in its text."""
    if not any(map(_may_have_code, document.page_source.body)):
        return document
    notebook, faults = document.notebook, list[Finding]()
    if is_page := is_markdown(document.path):
        notebook, faults = _with_front_matter(document, settings)
    is_deck, defaults = document.front.kind == "deck", notebook.defaults
    key = digest("nested", document.fingerprint, repr((notebook.cells[-1].number, defaults)))
    body, nested, findings = cache.remember(key, lambda: _find(document, defaults, is_deck))

    cells = [each for cell in notebook.cells for each in (cell, *nested.get(cell.number, ()))]
    if code := [cell for cell in cells if cell.parent]:
        findings = [*findings, *faults, *check_labels(cells)]
        language = min(code, key=lambda cell: cell.is_inline).language
        notebook = replace(notebook, language=language) if is_page else notebook
    return replace(
        document,
        notebook=replace(notebook, cells=tuple(cells)),
        page_source=replace(document.page_source, body=tuple(body)),
        findings=(*document.findings, *findings),
    )


def _may_have_code(span: SourceSpan) -> bool:
    return span.form == "markdown" and bool(MAY_HAVE_CODE.search(span.text))


def _find(
    document: Document, defaults: Mapping[str, Any], is_deck: bool
) -> tuple[list[SourceSpan], dict[int, list[Cell]], list[Finding]]:
    """The page's body with its code numbered, and the cells by the number of their parent."""
    from mkcourse.markup.code_finder import find_code  # the parser is slow to import

    body, nested, findings = [], defaultdict(list), []
    unused = document.cells[-1].number + 1
    for parent, span in zip(document.cells, document.page_source.body, strict=True):
        if _may_have_code(span):
            span, found = find_code(span, unused, is_deck=is_deck)
            unused += len(found)
            for number, code in found.items():
                cell, faults = nested_cell(code, number, parent, defaults)
                nested[parent.number].append(cell)
                findings += faults
        body.append(span)
    return body, nested, findings


def _with_front_matter(document: Document, settings: Settings) -> tuple[Notebook, list[Finding]]:
    """Reads whether a page runs, its cells' default options and its kernel."""
    front = document.front
    at = front.locations.get("execute")
    notebook, findings = with_execute_setting(document.notebook, front.given("execute"), at)
    kernel = {"name": name} if isinstance(name := front.given("jupyter"), str) else {}
    runs = notebook.execute and not settings.saved_outputs(document.path)
    return replace(notebook, kernelspec=kernel, execute=runs), findings
