"""Placeholders for what Markdown must not touch.

They are made of Unicode noncharacters, which are reserved for such use. One that turns out to
stand in code or in an attribute is put back as it was typed, and leaves no node behind.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Literal

from mkcourse.findings import Location
from mkcourse.markup.nodes import Node, Parts, Url, plain

OPEN, CLOSE = "\ufdd0", "\ufdd1"
IDLE_BRACKET, IDLE_PARENTHESIS = "\ufdd2", "\ufdd3"  # never closed, so not worth a search
RESERVED = re.compile("[\x00\x02\x03\ufdd0-\ufdd3]")
PLACEHOLDER = re.compile(f"{OPEN}([0-9]+){CLOSE}")
LINE_ATTRIBUTE = "data-typed-at"
NODE_ATTRIBUTE = "data-course-node"  # on an element that will be the content of the node it holds

Shape = Literal["inline", "block", "comment", "html", "mark", "value"]


@dataclass(slots=True)
class Placeholder:
    """In prose it becomes `node`, or else what `make` gives; in code, what was `typed`."""

    typed: str
    location: Location
    make: Callable[[], Parts] = tuple
    shape: Shape = "inline"
    node: Node | None = None


class Placeholders:
    def __init__(self) -> None:
        self._held: list[Placeholder] = []

    def hold(self, held: Placeholder) -> str:
        self._held.append(held)
        return f"{OPEN}{len(self._held) - 1}{CLOSE}"

    def mark(self, location: Location) -> str:
        """A placeholder that only says which line it is on."""
        return self.hold(Placeholder("", location, shape="mark"))

    def alone(self, text: str) -> Placeholder | None:
        """What `text` stands for, if it is one placeholder and no more."""
        found = PLACEHOLDER.fullmatch(text.strip())
        return self._held[int(found[1])] if found else None

    def inside(self, text: str) -> list[Placeholder]:
        return [self._held[int(number)] for number in PLACEHOLDER.findall(text)]

    def as_typed(self, text: str, convert: Callable[[str], str] = str) -> str:
        return PLACEHOLDER.sub(lambda m: convert(self._held[int(m[1])].typed), wake(text))

    def without_comments(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda m: m[0] * (self._held[int(m[1])].shape != "comment"), text)

    def with_raw_html(self, html: str) -> str:
        """Puts back the tags and elements that were typed as HTML, and values in attributes."""
        pieces = []
        for text, held, in_tag in self._split(wake(html)):
            if held and held.shape == "html":
                text = escape(held.typed) if in_tag else "".join(map(str, held.make()))
            elif held and held.shape == "value" and in_tag:
                text = escape(plain(held.make()))
            pieces.append(text)
        return "".join(pieces)

    def _split(self, html: str) -> Iterator[tuple[str, Placeholder | None, bool]]:
        """Each run of text and each placeholder, with what it holds and whether it is in a tag."""
        position, in_tag = 0, False
        for found in PLACEHOLDER.finditer(html):
            text, position = html[position : found.start()], found.end()
            opened, closed = text.rfind("<"), text.rfind(">")
            in_tag = in_tag if opened == closed else opened > closed
            yield text, None, False
            yield found[0], self._held[int(found[1])], in_tag
        yield html[position:], None, False

    def parts(self, html: str) -> Parts:
        parts: list[str | Node] = []
        text: list[str] = []
        for piece, held, in_tag in self._split(html):
            if not held:
                text.append(piece)
                continue
            if in_tag and not isinstance(held.node, Url):
                text.append(escape(held.typed) * (held.shape != "comment"))
                continue
            for part in (held.node,) if held.node else held.make():
                if isinstance(part, str):
                    text.append(part)
                else:
                    parts += ["".join(text), part]
                    text = []
        return tuple(part for part in (*parts, "".join(text)) if part != "")


def wake(text: str) -> str:
    return text.replace(IDLE_BRACKET, "[").replace(IDLE_PARENTHESIS, "(")
