"""Renders a page's Markdown as other plugins have left it.

Plugins get only the text that the build's audience sees. What the page's private text links to,
and what is wrong with it, is carried over from the page as it was typed.
"""

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from mkcourse.course.documents import Document, make_document
from mkcourse.course.source import Line, SourceSpan
from mkcourse.findings import Finding, Location
from mkcourse.linking.private_text import split_markdown
from mkcourse.linking.site import Site
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.notebooks.model import Cell

Render = Callable[[Document], RenderedPage]


class EditedPage(NamedTuple):
    rendered: RenderedPage
    markdown: str  # less any private text that a plugin added


def render_edited(
    site: Site, path: str, markdown: str, plainly: Render, with_extensions: Render
) -> EditedPage:
    """`with_extensions` renders with the Markdown extensions that plugins add."""
    document, typed = site.documents[path], site.rendered[path]
    typed_lines = [line for span in document.page_source.body for line in span.lines()]
    visible = site.readers_see(site.course.pages[path])
    given_lines = _located(split_markdown(site, path, visible).visible, typed_lines)
    edited = _with_body(site, document, _located(markdown, given_lines))
    rendered = with_extensions(edited)
    found = [*rendered.findings, *(f for f in edited.findings if f not in document.findings)]
    if found or typed.findings:
        given = plainly(_with_body(site, document, given_lines))
        found = _merged(typed.findings, given.findings, found)
    hidden = [pair for pair in typed.all_nodes if pair[1] not in visible]
    anchors = {name: seen for name, seen in typed.anchors.items() if seen not in visible}
    merged = replace(
        rendered,
        all_nodes=(*rendered.all_nodes, *hidden),
        anchors={**anchors, **rendered.anchors},
        aliases={**{a: to for a, to in typed.aliases.items() if to in anchors}, **rendered.aliases},
        private_lines=typed.private_lines,
        findings=tuple(found),
    )
    if markdown != "\n".join(given_lines):
        markdown = _visible(site, edited, rendered)
    return EditedPage(merged, markdown)


def _merged(
    typed: Sequence[Finding], given: Sequence[Finding], edited: Sequence[Finding]
) -> list[Finding]:
    """The findings of the page as typed, less those that plugins mended, plus those they caused."""
    kept = [finding for finding in typed if finding in edited or finding not in given]
    return kept + [finding for finding in edited if finding not in given]


def _located(text: str, before: Sequence[Line]) -> list[Line]:
    """Each line of an edited text, with the location of the line that it was made from."""
    texts = text.split("\n")
    return [
        Line(texts[index], before[max(min(start + index - first, end - 1), 0)].location)
        for _, start, end, first, last in SequenceMatcher(None, before, texts).get_opcodes()
        for index in range(first, last)
    ]


def _with_body(site: Site, document: Document, lines: Sequence[Line]) -> Document:
    """Its lines are numbered afresh while includes are expanded, then traced back to `lines`."""
    cell = Cell(1, "markdown", "\n".join(lines), Location(document.path, 1))
    made = make_document(
        site.project, document.uri, document.front, replace(document.notebook, cells=(cell,))
    )

    def traced(at: Location) -> Location:
        is_own = at.path == document.path and at.line
        return lines[min(at.line or 1, len(lines)) - 1].location if is_own else at

    (span,) = made.page_source.body
    origins = tuple(traced(line.location) for line in span.lines())
    source = replace(
        document.page_source, body=(SourceSpan(span.text, origins[0], origins=origins),)
    )
    new = (f for f in made.findings if f not in document.findings)
    findings = tuple(replace(f, location=traced(f.location)) for f in new)
    return replace(made, page_source=source, findings=findings)


def _visible(site: Site, document: Document, rendered: RenderedPage) -> str:
    path = document.path
    edited = replace(
        site,
        documents=ChainMap({path: document}, site.documents),  # type: ignore[arg-type]
        rendered=ChainMap({path: rendered}, site.rendered),  # type: ignore[arg-type]
    )
    return split_markdown(edited, path, site.readers_see(site.course.pages[path])).visible
