"""One pass over the text of a block, left to right, that hands each construct to its syntax.

Whatever starts first wins, so a citation is never found in a code span, an address or a formula.
No syntax searches the same text twice, so the time is in proportion to the text.
"""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from typing import Any, TypeVar

from mkcourse.course.source import Line
from mkcourse.findings import Location
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import Node, Parts
from mkcourse.markup.placeholders import IDLE_BRACKET, Placeholder, Shape

T = TypeVar("T")


@dataclass(frozen=True)
class Syntax:
    """`read` is called where `start` matches. It gives the place to go on from, or None to pass."""

    first: str  # the characters that it can start with
    start: re.Pattern[str]
    read: "Callable[[Scanner, re.Match[str]], int | None]"


def syntax(
    first: str, start: str, flags: int = 0
) -> "Callable[[Callable[[Scanner, re.Match[str]], int | None]], Syntax]":
    return lambda read: Syntax(first, re.compile(start, flags | re.MULTILINE), read)


class Grammar:
    def __init__(self, syntaxes: Sequence[Syntax]) -> None:
        firsts = {character for one in syntaxes for character in one.first}
        self.by_first = {c: [one for one in syntaxes if c in one.first] for c in firsts}
        self.trigger = re.compile(f"[{re.escape(''.join(sorted(firsts)))}]")


class Source:
    """The whole text that a block is part of."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._derived: dict[object, Any] = {}

    def derived(self, derive: Callable[[str], T]) -> T:
        """`derive(text)`, computed once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self.text)
        found: T = self._derived[derive]
        return found


class Scanner:
    def __init__(
        self,
        context: ParseContext,
        lines: Sequence[Line],
        source: Source,
        *,
        inline: bool = False,
        is_table: bool = False,
        is_raw: bool = False,
    ) -> None:
        self.context, self.source = context, source
        self.inline, self.is_table = inline, is_table
        self.is_raw = is_raw  # HTML, in which there is math but no Markdown
        self.open_brackets: deque[int] = deque()
        self.links: Counter[int] = Counter()  # by the end of their phrase
        self.text = "\n".join(lines)
        self._lines = lines
        self._line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._edits: list[tuple[int, int, str]] = []
        self._missing: dict[re.Pattern[str], int] = {}

    def scan(self, grammar: Grammar) -> str:
        """The text, with a placeholder for each construct."""
        position = 0
        while trigger := grammar.trigger.search(self.text, position):
            position = trigger.end()
            for one in grammar.by_first[trigger[0]]:
                found = one.start.match(self.text, trigger.start())
                if found and (end := one.read(self, found)) is not None:
                    position = end
                    break
        for unclosed in self.open_brackets:
            self.replace(unclosed, unclosed + 1, IDLE_BRACKET)
        pieces, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self.text[position:start], text]
            position = end
        return "".join([*pieces, self.text[position:]])

    def location(self, position: int) -> Location:
        return self._lines[self._line_index(position)].location

    def line_start(self, position: int) -> int:
        return self._line_starts[self._line_index(position)]

    def starts_line(self, position: int) -> bool:
        start = self.line_start(position)
        return position - start < 200 and not self.text[start:position].strip()

    def phrase_end(self, position: int) -> int:
        """The end of the text or, in a table, of the row."""
        if not self.is_table:
            return len(self.text)
        return self._line_starts[min(self._line_index(position) + 1, len(self._lines))] - 1

    def closer(self, pattern: re.Pattern[str], start: int, end: int) -> re.Match[str] | None:
        """Searches, and remembers a failure so that the next opener need not search again."""
        if self._missing.get(pattern) == end:
            return None
        found = pattern.search(self.text, start, end)
        if not found:
            self._missing[pattern] = end
        return found

    def replace(self, start: int, end: int, text: str) -> int:
        self._edits.append((start, end, text))
        return end

    def hold(
        self,
        start: int,
        end: int,
        *,
        node: Node | None = None,
        make: Callable[[], Parts] = tuple,
        shape: Shape = "inline",
    ) -> int:
        """Puts a placeholder here, for `node` or else for what `make` gives."""
        held = Placeholder(self.text[start:end], self.location(start), make, shape, node)
        return self.replace(start, end, self.context.stash.hold(held))

    def hold_text(self, start: int, end: int) -> int:
        text = escape(self.text[start:end])
        return self.hold(start, end, make=lambda: (text,))

    def mark(self, position: int) -> str:
        return self.context.stash.mark(self.location(position))

    def _line_index(self, position: int) -> int:
        return bisect_right(self._line_starts, position) - 1
