"""Block rules for what holds indented blocks: admonitions, tabs, definitions and footnotes."""

import re

from markdown_it.rules_block import StateBlock

from mkcourse.markup.blocks.openers import read_opener
from mkcourse.markup.blocks.spans import is_comment, last_line
from mkcourse.markup.blocks.state import line_text, parser_state

_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_TAB = re.compile(r"===[+!]{0,2} +\".*\"[ \t]*")
_DEFINITION = re.compile(r":[ \t]+(?=\S)")
_FOOTNOTE = re.compile(r"\[\^[^\[\]]+\]:[ \t]*")


def admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`!!! note`, `??? question "Why?"` and their like."""
    text = line_text(state, start)
    if not text.startswith(("!!!", "???")):
        return False
    opener = read_opener(text, has_body=_has_body(state, start, end))
    if opener and not silent:
        # A line that runs on from a solution stays private.
        _add_container(state, "admonition", start, end, len(text), is_lazy=opener.is_solution)
    return bool(opener)


def tab(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _TAB.fullmatch(line_text(state, start))
    if found and not silent:
        _add_container(state, "tab", start, end, found.end(), is_lazy=False)
    return bool(found)


def definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _DEFINITION.match(line_text(state, start))
    if not found or silent:
        return bool(found)
    if not state.tokens or state.tokens[-1].type not in ("paragraph", "definition_close"):
        return False
    _add_container(state, "definition", start, end, found.end(), is_lazy=True)
    return True


def footnote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _FOOTNOTE.match(text := line_text(state, start))
    if not found or (found.end() == len(text) and not _has_body(state, start, end)):
        return False
    if not silent:
        _add_container(state, "footnote", start, end, found.end(), is_lazy=True)
    return True


def overindented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What is indented under an HTML tag, or a fence or admonition under text, is not code."""
    if state.sCount[start] - state.blkIndent < 4 or not state.tokens:
        return False
    before, is_adjacent = state.tokens[-1].type, not state.isEmpty(start - 1)
    is_opener = starts_fence_or_admonition(state, start)
    is_in_element = (
        before == "html" and parser_state(state).open_tags and (is_adjacent or is_opener)
    )
    if not is_in_element and not (before in ("paragraph", "table") and is_adjacent and is_opener):
        return False
    outer, state.blkIndent = state.blkIndent, state.sCount[start]
    state.md.block.tokenize(state, start, end)
    state.blkIndent = outer
    return True


def starts_fence_or_admonition(state: StateBlock, line: int) -> bool:
    return bool(_FENCE.match(line_text(state, line))) or admonition(
        state, line, state.lineMax, True
    )


def _has_body(state: StateBlock, start: int, end: int) -> bool:
    below = state.skipEmptyLines(start + 1)
    return below < end and state.sCount[below] >= state.sCount[start] + 2


def _add_container(
    state: StateBlock, kind: str, start: int, end: int, marker_length: int, *, is_lazy: bool
) -> None:
    """Its content starts after the marker. If `is_lazy`, an unindented line may continue it."""
    shared = parser_state(state)
    token = state.push(f"{kind}_open", "", 1)
    token.info = line_text(state, start)[:marker_length]
    outer = state.blkIndent, shared.floor
    marks = state.bMarks[start], state.tShift[start], state.sCount[start]

    state.blkIndent = _content_indent(state, start, end)
    shared.floor = shared.floor if is_lazy else state.blkIndent
    state.bMarks[start] += state.tShift[start] + marker_length
    state.tShift[start], state.sCount[start] = 0, state.blkIndent
    shared.open_containers += 1
    state.md.block.tokenize(state, start, end)
    shared.open_containers -= 1

    state.bMarks[start], state.tShift[start], state.sCount[start] = marks
    state.blkIndent, shared.floor = outer
    state.line = min(state.line, end)
    token.map = [start, state.line]
    state.push(f"{kind}_close", "", -1)


def _content_indent(state: StateBlock, start: int, end: int) -> int:
    """Four spaces more than the marker, or as few as two. A comment at the margin stays inside."""
    margin = state.sCount[start]
    indent, inside = margin + 4, 0
    comments: list[int] = []
    line = state.skipEmptyLines(start + 1)
    while line < end:
        if state.sCount[line] >= margin + 2:
            indent, inside = min(indent, state.sCount[line]), len(comments)
        elif is_comment(state, line, end):
            comments.append(line)
            line = last_line(state, line, end)
        else:
            break
        line = state.skipEmptyLines(line + 1)
    for line in comments[:inside]:
        state.sCount[line] = indent
    return indent
