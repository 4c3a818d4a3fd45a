"""What our block rules share while one text is parsed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it.rules_block import StateBlock

from mkcourse.course.source import Line

_LANDMARKS = re.compile(
    r"""
    (?=[\n$\\<-]) (?:  # so that the search skips other characters quickly
      (?P<closer>(?<![\\$])\$\$(?!\$)|\\\](?=[ \t]*$)|\\end\{[a-zA-Z]+\*?\}|</[a-zA-Z]+(?=\s*>))
    | (?P<comment>--!?>)
    | (?P<blank>\n(?=[ \t>]*+$))
    | (?P<barrier>\n(?=[ \t>]*+(?:```|~~~|\#{1,6}[ ]|\?\?\?|!!!)))
    )
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass
class ParserState:
    lines: Sequence[Line]
    floor: int = 0  # a line that is indented less than this never continues a paragraph
    open_containers: int = 0  # of ours, around the line that is being read
    open_tags: list[tuple[str, str]] = field(default_factory=list)  # name and `markdown` mode

    def find(self, landmark: str, start: int) -> int | None:
        """The next position of a closing delimiter, or of "comment", "blank" or "barrier"."""
        positions = self._landmarks.get(landmark.lower(), [])
        index = bisect_left(positions, start)
        return positions[index] if index < len(positions) else None

    @cached_property
    def _landmarks(self) -> dict[str, list[int]]:
        """Indexed once, so that many unclosed delimiters do not each search the whole text."""
        positions = defaultdict(list)
        for found in _LANDMARKS.finditer("\n".join(self.lines)):
            positions[(found["closer"] or found.lastgroup or "").lower()].append(found.start())
        return positions


def parser_state(state: StateBlock) -> ParserState:
    found: ParserState = state.env["context"]
    return found


def line_text(state: StateBlock, line: int) -> str:
    """Without its indentation and the marks of the quotes and list items around it."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def add_leaf(state: StateBlock, kind: str, start: int, end: int, info: str = "") -> bool:
    token = state.push(kind, "", 0)
    token.content = state.getLines(start, end, state.blkIndent, False).lstrip(" \t")
    token.map, token.info, state.line = [start, end], info, end
    return True
