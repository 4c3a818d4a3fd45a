"""Lines of Markdown to a tree of blocks."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkcourse.course.source import Line
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import InputError
from mkcourse.markup.blocks import containers, leaves, raw_html
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.blocks.state import ParserState, parser_state

MAX_DEPTH = 24
_ALERT = re.compile(r"\[!([a-zA-Z-]+)\]([+-]?)(?:[ \t]+(.*))?")
_ALERT_MARKERS = {"": "!!!", "-": "???", "+": "???+"}


def parse(lines: Sequence[Line], *, indented_code: bool = True) -> Block:
    """Raises `InputError` past the limit of nesting."""
    parser = _parser(indented_code)
    tokens: list[Token] = []
    text = "\n".join(lines).removesuffix("\n") + "\n"
    parser.block.parse(text, parser, {"context": ParserState(lines)}, tokens)
    path = [Block("document", 0, len(lines))]
    for token in tokens:
        if token.nesting < 0:
            _read_alert(path.pop())
            continue
        kind, (start, end) = token.type.removesuffix("_open"), token.map or (0, 0)
        block = Block(kind, start, end, token.content, token.info, token.markup)
        if kind == "code_block" and path[-1].kind == "list_item":
            block.text = _without_item_indent(block.text, lines[path[-1].start], lines[start])
        siblings = path[-1].children
        if (
            path[-1].kind == "admonition"
            and siblings
            and siblings[-1].kind == kind == "bullet_list"
        ):
            block = siblings.pop()  # a question's choices are one list, whatever their bullets
            block.end = end
        siblings.append(block)
        if token.nesting:
            path.append(block)
    return path[0]


def _read_alert(block: Block) -> None:
    """A quote that starts `> [!NOTE]` is an admonition."""
    if block.kind != "blockquote" or not block.children or block.children[0].kind != "paragraph":
        return
    first = block.children[0]
    line, _, rest = first.text.partition("\n")
    if alert := _ALERT.fullmatch(line.strip()):
        title = f' "{alert[3]}"' if alert[3] else ""
        block.kind, block.info = "admonition", f"{_ALERT_MARKERS[alert[2]]} {alert[1]}{title}"
        first.start, first.text = first.start + 1, rest.lstrip()
        del block.children[: int(not rest)]


def _without_item_indent(code: str, item: str, first: str) -> str:
    """In MkDocs an item's content is indented by four spaces, and so its code by eight."""
    indents = [len(text) - len(text.lstrip(" >")) for text in (item, first)]
    extra = len(code) - len(code.lstrip(" "))
    if (
        indents[1] - indents[0] != 8
        or not 0 < extra < 3
        or re.search(f"(?m)^ {{0,{extra - 1}}}\\S", code)
    ):
        return code
    return re.sub(f"(?m)^ {{{extra}}}", "", code)


def _check_depth(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level > 2 * MAX_DEPTH:  # a list and its item are a level each
        message = f"Lists, quotes and blocks are nested past the limit of {MAX_DEPTH} levels."
        raise InputError(
            OVER_LIMIT.at(parser_state(state).lines[start].location, message, "Flatten them.")
        )
    return False


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 4 * MAX_DEPTH})
    # Rules of our own stand in for these.
    parser.disable(["reference", "html_block", "lheading", *["code"] * (not indented_code)])
    ruler, ends = parser.block.ruler, ["paragraph", "blockquote"]
    ruler.before("code", "depth", _check_depth)
    ruler.before("code", "prose", leaves.prose)
    ruler.before("code", "overindented", containers.overindented)
    ruler.before("code", "html", raw_html.html, {"alt": ends})
    ruler.at("heading", leaves.heading, {"alt": ends})
    for rule in (
        *(containers.admonition, containers.tab, containers.definition, containers.footnote),
        *(leaves.comment, leaves.slashes, leaves.colons),
    ):
        ruler.before("paragraph", rule.__name__, rule, {"alt": ends})
    ruler.before("paragraph", "link_definition", leaves.link_definition)
    ruler.before("paragraph", "rows", leaves.table)
    ruler.at("paragraph", leaves.paragraph)
    return parser
