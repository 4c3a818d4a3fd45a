"""Comments, display math and verbatim elements, inside which no line starts a block."""

import re
from bisect import bisect_left

from markdown_it.rules_block import StateBlock

from mkcourse.markup.blocks.state import line_text, parser_state

_OPENER = re.compile(
    r"""
    (?=[\\`<$]) (?:  # so that the search skips other characters quickly
      \\[\\$<`]
    | (?P<ticks>`++)(?:.{1,500}?(?<!`)(?P=ticks)(?!`))?
    | (?P<comment><!--)
    | <(?P<element>(?i:pre|script|style|textarea|svg|math))(?=[\s>]|$)
    | (?P<dollars>(?<!\$)\$\$(?!\$))
    | (?P<bracket>\\\[(?=[\s\\]|$))
    | \\begin(?P<environment>\{[a-zA-Z]+\*?\})
    )
    """,
    re.VERBOSE,
)
_LIST_ITEM = re.compile(r"(?:[-+*]|[0-9]+[.)]) ")


def last_line(state: StateBlock, line: int, end: int) -> int:
    """The line on which all that opens on `line` is closed; `line` itself if nothing runs on."""
    position = state.bMarks[line] + state.tShift[line]
    while opener := _OPENER.search(state.src, position, state.eMarks[line]):
        position = opener.end()
        if opener.lastgroup in (None, "ticks"):
            continue
        closer = _closer(state, opener, line)
        if closer is not None and closer < state.eMarks[end - 1]:
            position, line = closer + 2, bisect_left(state.eMarks, closer)
    return line


def is_comment(state: StateBlock, line: int, end: int) -> bool:
    """Whether a comment starts this line, and no text follows it."""
    if not line_text(state, line).startswith("<!--"):
        return False
    closer = parser_state(state).find("comment", state.bMarks[line] + state.tShift[line])
    if closer is None or closer >= state.eMarks[end - 1]:
        return False
    rest = state.src[closer : state.eMarks[bisect_left(state.eMarks, closer)]]
    return not rest.partition(">")[2].strip()


def _closer(state: StateBlock, opener: re.Match[str], line: int) -> int | None:
    find, start = parser_state(state).find, opener.end()
    if opener["comment"]:
        return find("comment", start - 2)
    if opener["element"]:
        starts_line = opener.start() == state.bMarks[line] + state.tShift[line]
        closer = find(f"</{opener['element']}", start)
        return closer if starts_line or not _crosses(state, "blank", start, closer) else None
    return _math_closer(state, opener, line)


def _math_closer(state: StateBlock, opener: re.Match[str], line: int) -> int | None:
    start, text = opener.end(), line_text(state, line).rstrip()
    starts_line = opener.start() == state.bMarks[line] + state.tShift[line]
    if not opener["dollars"] and not starts_line:
        return None
    environment = opener["environment"] and rf"\end{opener['environment']}"
    closer = parser_state(state).find(opener["dollars"] or environment or r"\]", start)
    if closer is None or _crosses(state, "barrier", start, closer):
        return None
    last = bisect_left(state.eMarks, closer)
    if last == line:
        return closer
    if state.sCount[last] < state.blkIndent and _LIST_ITEM.match(line_text(state, last)):
        return None  # prices, in two items of a list
    if opener["dollars"] and _crosses(state, "blank", start, closer):
        opens_next = line_text(state, last).startswith("$$") and (
            state.isEmpty(last - 1) and not state.isEmpty(last + 1) and not state.isEmpty(line + 1)
        )
        if opens_next or not (starts_line or text.endswith("$$")):
            return None
    return closer


def _crosses(state: StateBlock, landmark: str, start: int, end: int | None) -> bool:
    position = parser_state(state).find(landmark, start)
    return position is not None and end is not None and position < end
