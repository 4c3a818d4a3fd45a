"""Gives theorems, figures and tables their content, from the elements that stand for them."""

from collections.abc import Callable
from functools import partial

from selectolax.lexbor import LexborNode

from mkcourse.markup.labels import label_id
from mkcourse.markup.nodes import Figure, Statement
from mkcourse.markup.passes.fragment import Fragment
from mkcourse.markup.placeholders import NODE_ATTRIBUTE

_CELL_KIND = "data-numbered"


def readers(fragment: Fragment) -> dict[str, Callable[[LexborNode], None]]:
    return {
        f"[{NODE_ATTRIBUTE}]": partial(_read_marked, fragment),
        f"figure:is([{_CELL_KIND}=figure], [{_CELL_KIND}=table])": partial(_read_cell, fragment),
    }


def _read_marked(fragment: Fragment, element: LexborNode) -> None:
    """The builder has made the node, and left its placeholder in an attribute."""
    held = fragment.context.stash.alone(element.attrs[NODE_ATTRIBUTE] or "")
    node = held and held.node
    if isinstance(node, Statement):
        node.title = fragment.take_title(element)
        node.body = fragment.parts(element)
        fragment.swap(element, node, block=True)
    elif isinstance(node, Figure):
        node.label = node.label or label_id(element.id or "")
        _read_figure(fragment, element, node)


def _read_cell(fragment: Fragment, element: LexborNode) -> None:
    figure = Figure(
        kind=element.attrs[_CELL_KIND] or "",
        cell=element.attrs.get("data-cell") or "",
        location=fragment.lines[0].location,
        base=fragment.context.page_source.path,
    )
    _read_figure(fragment, element, figure)


def _read_figure(fragment: Fragment, element: LexborNode, figure: Figure) -> None:
    children = list(element.iter())
    for child in children:
        if child.tag == "figcaption":
            figure.is_caption_above = child.mem_id != children[-1].mem_id
            if (first := next(child.iter(), None)) and first.tag == "p":
                first.unwrap()  # it runs on from the number
            figure.caption = fragment.parts(child)
            child.decompose()
        elif child.tag == "p" and not child.attributes and not child.text(strip=True):
            child.unwrap()  # a slide shrinks a picture that stands right in its figure
    figure.content = fragment.parts(element)
    figure.attributes = fragment.attributes(element, "id", NODE_ATTRIBUTE, _CELL_KIND, "data-cell")
    inside = (part for part in figure.content if isinstance(part, Figure))
    for part in inside:
        if part.kind == figure.kind and not part.typed_number:
            part.typed_number = figure.next_part()
    fragment.swap(element, figure, block=True)
