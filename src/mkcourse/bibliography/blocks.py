"""Cutting a .bib file at its `@` commands, so that each is parsed, and can fail, by itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkcourse.bibliography.model import BibEntry
from mkcourse.findings import Finding

# Outside a block everything is a comment, but `% @misc{…` and `staff@example.org` open nothing.
_START = re.compile(
    r"%.*|(?<![\w.])@[ \t]*(?P<type>[A-Za-z]++)"
    r"(?:\s*[{(]|(?=[^\n{@,]*,\s*[\w-]+\s*=))"  # the second is an entry that lacks its `{`
)
_BETWEEN_FIELDS = re.compile(r"\{|\n(?=[ \t]*@[ \t]*[A-Za-z]+\s*[{(])|\)(?=[ \t]*@)")
_KEY = re.compile(r"\s*([^\s,{}]{1,300})")
_STRAY_FIELD = re.compile(r"[\s,]*[\w-]+\s*=\s*[{\"\w]")
_BRACE = re.compile(r"[{}]")


class BibBlock(NamedTuple):
    """The unparsed text of one `@type{…}` command."""

    type: str
    key: str
    line: int
    text: str
    closed_early: bool  # a spare `}` ended it, and more fields follow


Parsed = tuple[BibEntry | dict[str, str] | None, list[Finding]]
"""A block's entry, its `@string`, or None if it is broken; and what is wrong with it."""


def split_blocks(text: str) -> Iterator[BibBlock]:
    closing = _closing_braces(text)
    position, line, counted = 0, 1, 0
    while match := _START.search(text, position):
        position = match.end()
        if not match["type"]:
            continue
        start, kind = match.start(), match["type"].lower()
        key = _KEY.match(text, position)
        is_comment = kind == "comment" and position - 1 in closing
        end = closing[position - 1] if is_comment else _end_of_block(text, position, closing)
        line += text.count("\n", counted, start)
        position, counted = end, start
        if kind not in ("comment", "preamble"):
            closed_early = bool(_STRAY_FIELD.match(text, end))
            yield BibBlock(kind, key[1] if key else "", line, text[start:end], closed_early)


def _closing_braces(text: str) -> dict[int, int]:
    """Maps the offset of each `{` to the offset just after its matching `}`."""
    closing, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.end()
    return closing


def _end_of_block(text: str, position: int, closing: dict[int, int]) -> int:
    """The offset after a block's closing brace, or where another starts between its fields."""
    end = closing.get(position - 1, len(text))
    while match := _BETWEEN_FIELDS.search(text, position, end):
        if match[0] != "{":
            return match.end()
        position = closing.get(match.start(), match.end())
    return end
