"""The block rule for HTML.

As on GitHub, a blank line ends a run of HTML, and Markdown goes on inside the element. As in
MkDocs, Markdown also goes on after the element, and after a tag with a `markdown` attribute.
"""

import re

from markdown.util import BLOCK_LEVEL_ELEMENTS
from markdown_it.rules_block import StateBlock

from mkcourse.markup.blocks.containers import starts_fence_or_admonition
from mkcourse.markup.blocks.spans import last_line
from mkcourse.markup.blocks.state import add_leaf, line_text, parser_state

MAX_OPEN_TAGS = 100
_NAME = rf"<(/?)({'|'.join(BLOCK_LEVEL_ELEMENTS)})(?=[\s/>]|$)"
_STARTS_RUN = re.compile(rf"(?!</(?:pre|script|style|textarea)\b){_NAME}", re.IGNORECASE)
_TAG = re.compile(rf"{_NAME}([^<>]*)", re.IGNORECASE)
MARKDOWN_ATTRIBUTE = re.compile(r"\smarkdown(?:=[\"']?(\w*)[\"']?)?(?=[\s/>]|$)")
_HOLD_PHRASES = re.compile(r"address|d[dt]|h[1-6]|legend|li|p|summary|t[dh]")
_NEED_NO_CLOSING = {"p", "li", "dd", "dt", "td", "th", "tr", "option"}


def html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The leaf's `info` says whether inline Markdown is read in it."""
    open_tags = parser_state(state).open_tags
    is_code = state.sCount[start] - state.blkIndent >= 4 and not open_tags
    if is_code or not _STARTS_RUN.match(line_text(state, start)):
        return False
    if silent:
        return True
    has_markdown, line = state.level > 0, start
    while True:
        after = last_line(state, line, end) + 1
        has_markdown |= _follow_tags(open_tags, state.getLines(line, after, 0, False))
        line = state.skipEmptyLines(after)
        is_raw = open_tags and open_tags[-1][1] != "block"
        least_indent = state.blkIndent + (4 if line > after else 0)
        if not is_raw or line >= end or state.sCount[line] < least_indent:
            break
        if starts_fence_or_admonition(state, line):
            break
    while open_tags and open_tags[-1][0] in _NEED_NO_CLOSING:
        open_tags.pop()
    return add_leaf(state, "html", start, after, "markdown" * has_markdown)


def _follow_tags(open_tags: list[tuple[str, str]], text: str) -> bool:
    """Updates `open_tags`, and says whether a tag in `text` asks for Markdown."""
    has_markdown = False
    for slash, typed, attributes in _TAG.findall(text):
        name, names = typed.lower(), [name for name, _ in open_tags]
        if slash and name in names:
            del open_tags[len(names) - 1 - names[::-1].index(name) :]
        elif not slash and name != "hr" and not attributes.endswith("/"):
            open_tags.append((name, mode := _markdown_mode(name, attributes)))
            del open_tags[:-MAX_OPEN_TAGS]
            has_markdown |= bool(mode)
    return has_markdown


def _markdown_mode(name: str, attributes: str) -> str:
    """ "block", "span" or "", as the md_in_html extension defines them."""
    found = MARKDOWN_ATTRIBUTE.search(attributes)
    if not found or found[1] == "0":
        return ""
    if found[1] in ("block", "span"):
        return found[1]
    return "span" if _HOLD_PHRASES.fullmatch(name) else "block"
