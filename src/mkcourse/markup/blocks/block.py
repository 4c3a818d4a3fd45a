"""A node of the tree that the parser gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Block:
    """`kind` is markdown-it's name for it, or that of one of our rules."""

    kind: str
    start: int  # the index of its first line
    end: int  # and of the line after its last
    text: str = ""  # of a leaf, without the indentation and marks of what holds it
    info: str = ""  # a fence's language, a heading's tag, a container's or an item's marker
    markup: str = ""  # a fence's backticks
    children: "list[Block]" = field(default_factory=list)

    def walk(self) -> "Iterator[Block]":
        yield self
        for child in self.children:
            yield from child.walk()
