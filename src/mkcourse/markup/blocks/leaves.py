"""Block rules for text: paragraphs, tables, headings, comments and PyMdown's `///` lines."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from mkcourse.markup.blocks.captions import TABLE_CAPTION
from mkcourse.markup.blocks.containers import starts_fence_or_admonition
from mkcourse.markup.blocks.spans import is_comment, last_line
from mkcourse.markup.blocks.state import add_leaf, line_text, parser_state

_UNDERLINE = re.compile(r"(?:=+|-+)[ \t]*")
_TABLE_RULE = re.compile(r"(?=.*\|)[ \t|:]*+-[-|: \t]*")
_SLASHES = re.compile(r"/{3,} *(?:[\w-]+ *(?:\|.*)?)?")


def prose(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A shortcut past the other rules, since no other block starts with a letter."""
    if not line_text(state, start)[0].isalpha() or _is_indented(state, start):
        return False
    return table(state, start, end, silent) or paragraph(state, start, end, silent)


def paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's paragraph or underlined heading, except that math and comments stay whole."""
    outer, state.parentType = state.parentType, "paragraph"
    line = last_line(state, start, end) + 1
    while line < end and not state.isEmpty(line) and not _is_underline(state, line):
        if _starts_table(state, line, end) or _interrupts(state, line, end):
            break
        line = last_line(state, line, end) + 1
    state.parentType = outer
    if line < end and _is_underline(state, line):
        add_leaf(state, "heading", start, line, "h1" if "=" in line_text(state, line) else "h2")
        state.line += 1
        return True
    return add_leaf(state, "paragraph", start, line)


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only its extent: bars in math and code are known once the rows have been scanned."""
    if not _starts_table(state, start, end):
        return False
    line = start + 2
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        if not is_comment(state, line, end) and _interrupts(state, line, end):
            break
        text = line_text(state, line).rstrip()
        if TABLE_CAPTION.match(text) and ("|" not in text or text.endswith("}")):
            break
        line = last_line(state, line, end) + 1
    return add_leaf(state, "table", start, line)


def heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's, with all of a comment that starts on its line."""
    if not rules_block.heading(state, start, end, silent):
        return False
    if not silent:
        opening, inline, _ = (state.tokens.pop(index) for index in (-3, -2, -1))
        add_leaf(state, "heading", start, last_line(state, start, end) + 1, opening.tag)
        token = state.tokens[-1]
        token.content = "\n".join([inline.content, *token.content.split("\n")[1:]])
    return True


def link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only its extent: Python-Markdown reads it."""
    is_found = rules_block.reference(state, start, end, silent)
    return is_found and add_leaf(state, "link_definition", start, state.line)


def comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    # In a question, a choice that is commented out must not split the list.
    if (silent and parser_state(state).open_containers) or not is_comment(state, start, end):
        return False
    return silent or add_leaf(state, "comment", start, last_line(state, start, end) + 1)


def slashes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes one of PyMdown's blocks, with the options under it."""
    text = line_text(state, start).rstrip()
    if not _SLASHES.fullmatch(text):
        return False
    line = start + 1
    while text.strip("/") and line < end and _is_indented(state, line):
        line += 1
    return silent or add_leaf(state, "slashes", start, line)


def colons(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A `:::` line with all that is indented under it, which mkdocstrings reads as options."""
    if not line_text(state, start).startswith(":::"):
        return False
    line = start + 1
    while (below := state.skipEmptyLines(line)) < end and _is_indented(state, below):
        line = below + 1
    return silent or add_leaf(state, "colons", start, line)


def _is_indented(state: StateBlock, line: int) -> bool:
    return not state.isEmpty(line) and state.sCount[line] - state.blkIndent >= 4


def _is_underline(state: StateBlock, line: int) -> bool:
    is_level = 0 <= state.sCount[line] - state.blkIndent < 4
    return is_level and bool(_UNDERLINE.fullmatch(line_text(state, line)))


def _starts_table(state: StateBlock, line: int, end: int) -> bool:
    if "|" not in line_text(state, line) or line + 1 >= end:
        return False
    is_inside = state.sCount[line + 1] >= state.blkIndent
    return is_inside and bool(_TABLE_RULE.fullmatch(line_text(state, line + 1)))


def _interrupts(state: StateBlock, line: int, end: int) -> bool:
    indent = state.sCount[line]
    if indent < 0:  # the quote around it has already taken it as running on
        return False
    if indent < min(parser_state(state).floor, state.blkIndent):
        return True
    if line_text(state, line)[0].isalpha():
        return False
    if _is_indented(state, line):
        return starts_fence_or_admonition(state, line)
    return any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("paragraph"))
