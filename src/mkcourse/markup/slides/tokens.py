"""Finds what slides add to Markdown, and passes over code, formulas and folded answers."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_BRACKETED = r"(?:[^\[\]\n]|\n(?![\n|=-])|\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+\])++"
_TOKEN = re.compile(
    rf"""
      ^[ \t>]*+(?P<fence>`{{3,}}+(?![^`\n]*+`)|~{{3,}}+)[ ]*+(?P<language>\w*)
    | ^(?P<indent>[ ]*+)(?:\?\?\?|!!![ \w]{{0,40}}solution).*(?:\n(?:(?P=indent)[ \t].*|[ \t]*$))*+
    | ^(?:(?P<slide>-{{3,}}+)|(?P<row>={{3,}}+)|[ ]{{0,3}}(?P<column>\|\|\|))[ \t]*$
    | ^(?P<title>\#\#?)(?=[ \t]+\S)
    | <(?P<element>pre|script|style|textarea|details)(?=[\s>])
    | (?P<comment><!--)
    | \^\[(?P<footnote>{_BRACKETED})\]
    | \\.
    | (?P<ticks>`++)(?:[^\n]{{1,500}}?(?<!`)(?P=ticks)(?!`))?
    | \$\$(?:(?!<!--)[^$\n]|\n(?!\n|---))++\$\$
    | \$(?!\s)(?:(?!<!--)[^$\n])++(?<!\s)\$(?![0-9])
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_KINDS = ("slide", "row", "column", "title", "footnote")


class Token(NamedTuple):
    kind: str  # one of `_KINDS`, "comment" or "fence"
    start: int
    end: int
    text: str  # of a comment or footnote, what is inside; of a fence, its language


def tokens(text: str, is_code: Callable[[int], bool]) -> Iterator[Token]:
    """`is_code` says whether a position is in a block of indented code."""
    position = 0
    never_closed: set[str] = set()  # so that the rest of the text is searched once for each

    def closer(pattern: str) -> re.Match[str] | None:
        search = re.compile(pattern, re.MULTILINE | re.IGNORECASE).search
        closing = None if pattern in never_closed else search(text, position)
        never_closed.update(() if closing else [pattern])
        return closing

    while found := _TOKEN.search(text, position):
        position = found.end()
        if is_code(found.start()):
            position = found.start() + 1
        elif kind := next((kind for kind in _KINDS if found[kind]), None):
            yield Token(kind, *found.span(), found[kind])
        elif found["comment"] and (closing := closer("--!?>")):
            yield Token("comment", found.start(), closing.end(), text[position : closing.start()])
            position = closing.end()
        elif found["fence"] and (closing := closer(rf"\n[ \t>]*+{found['fence']}+[ \t]*$")):
            yield Token("fence", found.start(), closing.end(), found["language"])
            position = closing.end()
        elif found["element"] and (closing := closer(rf"</{found['element']}\s*>")):
            position = closing.end()
