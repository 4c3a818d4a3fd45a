"""Small operations on parsed HTML."""

from collections.abc import Iterator

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser, LexborNode

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def parsed(html: str) -> LexborNode:
    """A `<body>` that holds it. No tag that it leaves open can swallow what follows in the book."""
    body = LexborHTMLParser(f"<!doctype html><body>{html}").body
    assert body
    return body


def inside(element: LexborNode) -> Markup:
    return Markup(element.inner_html or "")


def classes(element: LexborNode) -> list[str]:
    return (element.attrs.get("class") or "").split()


def rank(element: LexborNode) -> int:
    """2 for an `<h2>`, and 0 for what is no heading."""
    return HEADINGS.index(element.tag) + 1 if element.tag in HEADINGS else 0


def walk(element: LexborNode, way: str) -> Iterator[LexborNode]:
    """The elements in one direction, nearest first. `way` is "prev", "next" or "parent"."""
    while element := getattr(element, way):
        if element.is_element_node:
            yield element


def replace(element: LexborNode, html: str) -> None:
    for child in parsed(html).iter(include_text=True):
        element.insert_before(child)
    element.decompose()


def quoted(element: LexborNode) -> Markup:
    """Its content without links or ids, to show in a second place."""
    copy = parsed(inside(element))
    copy.unwrap_tags(["a"])
    for each in copy.css("[id]"):
        del each.attrs["id"]
    return inside(copy)
