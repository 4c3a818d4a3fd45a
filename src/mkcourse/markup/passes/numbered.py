"""Theorems, figures and tables, from the elements that the builder or a cell has marked."""

from collections.abc import Callable
from functools import partial

from selectolax.lexbor import LexborNode

from mkcourse.markup.blocks.statements import is_numbered
from mkcourse.markup.nodes import Statement
from mkcourse.markup.passes.fragment import Fragment


def readers(fragment: Fragment) -> dict[str, Callable[[LexborNode], None]]:
    return {"[data-statement]": partial(_read_statement, fragment)}


def _read_statement(fragment: Fragment, element: LexborNode) -> None:
    marks = {name: value or "" for name, value in element.attributes.items()}
    kind, label, number = marks["data-statement"], marks["data-label"], marks["data-number"]
    title = fragment.take_title(element)
    statement = Statement(
        kind=kind,
        label=label,
        location=fragment.marked_line(marks["data-at"]) or fragment.lines[0].location,
        base=fragment.context.page_source.path,
        is_counted=is_numbered(kind, label),
        typed_number=(number,) if number else (),
        title=title,
        body=fragment.parts(element),
        classes=tuple(name for name in marks["class"].split() if name not in ("admonition", kind)),
        is_folded=element.tag == "details",
        is_open="open" in marks,
    )
    fragment.swap(element, statement, block=True)
