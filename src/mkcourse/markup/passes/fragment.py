"""A piece of HTML, parsed as a browser would parse it."""

from collections.abc import Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from mkcourse.course.source import Line
from mkcourse.findings import Location
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import Node, Parts


@dataclass
class Fragment:
    context: ParseContext
    root: LexborNode
    lines: Sequence[Line]  # its source

    def parts(self, element: LexborNode) -> Parts:
        return self.context.parts(element.inner_html)

    def take_title(self, element: LexborNode) -> Parts:
        """Takes an admonition's title out of it."""
        first = next(element.iter(), None)
        if not first or (first.tag != "summary" and first.attrs.get("class") != "admonition-title"):
            return ()
        title = self.parts(first)
        first.decompose()
        return title

    def typed(self, element: LexborNode) -> str:
        """The element's text, with formulas and references as they were typed."""
        stash = self.context.stash
        return " ".join(stash.as_typed(stash.without_comments(element.text())).split())

    def attributes(self, element: LexborNode, *without: str) -> dict[str, str]:
        found = element.attributes.items()
        return {
            name: self.context.stash.as_typed(v or "") for name, v in found if name not in without
        }

    def marked_line(self, text: str) -> Location | None:
        """The line of the last mark that the scanner left in `text`."""
        marks = [held for held in self.context.stash.inside(text) if held.shape == "mark"]
        return marks[-1].location if marks else None

    def swap(self, element: LexborNode, node: Node, *, block: bool = False) -> None:
        element.replace_with(str(self.context.hold(node, self.typed(element), block=block)))
