"""Finds the blocks of a source text, with markdown-it-py, and says where each stands."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkcourse.course.source import Line
from mkcourse.findings import Location
from mkcourse.markup.blocks.spans import last_line
from mkcourse.markup.blocks.state import ParserState, line_text

BlockRule = Callable[[StateBlock, int, int, bool], bool]

_UNDERLINE = re.compile(r"(?:=+|-+)[ \t]*")
_CONTAINERS = ("bullet_list", "ordered_list", "list_item", "blockquote")
_INTERRUPTS = ["paragraph", "blockquote", "list"]


@dataclass
class Block:
    """A block that is no list or quote. `text` lacks the markers and indent of those around it."""

    kind: str
    start: int
    end: int
    text: str
    prefix: str  # what stands before it on its first line
    slack: int  # how much of that is indent that it does not need
    token: Token

    @property
    def margin(self) -> str:
        """What stands before its later lines."""
        return re.sub(r"[^>\t]", " ", self.prefix)


def make_parser() -> MarkdownIt:
    """The rules that both dialects have."""
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("lheading")
    parser.block.ruler.before("table", "position", _note_position)
    parser.block.ruler.before("table", "display_math", _display_math)
    parser.block.ruler.at("paragraph", _paragraph)
    add_rule(parser, "footnote", item_rule("footnote", r"\[\^[^\[\]\s]+\]:[ \t]*"), "reference")
    parser.block.ruler.at("reference", _link_definition)
    add_rule(parser, "definition", item_rule("definition", r"[:~][ \t]+(?=\S)"))
    return parser


def add_rule(parser: MarkdownIt, name: str, rule: BlockRule, before: str = "paragraph") -> None:
    """Adds a block that may follow a paragraph with no blank line."""
    parser.block.ruler.before(before, name, rule, {"alt": _INTERRUPTS})


def tokens(parser: MarkdownIt, lines: list[str]) -> tuple[list[Token], dict[int, tuple[int, int]]]:
    """The tokens and, for each line that starts a block, its length from there and its slack."""
    found: list[Token] = []
    positions: dict[int, tuple[int, int]] = {}
    context = ParserState([Line(line, Location("")) for line in lines])
    environment = {"context": context, "positions": positions}
    parser.block.parse("\n".join(lines) + "\n", parser, environment, found)
    return found, positions


def parse(parser: MarkdownIt, lines: list[str]) -> list[Block]:
    found, positions = tokens(parser, lines)
    blocks: list[Block] = []
    for token in found:
        kind = token.type.removesuffix("_open")
        if not token.map or kind in _CONTAINERS or (blocks and token.map[0] < blocks[-1].end):
            continue
        start, end = token.map[0], min(token.map[1], len(lines))
        length, slack = positions[start]
        column = len(lines[start]) - length
        block = Block(kind, start, end, "", lines[start][:column], slack, token)
        margin = block.margin
        rest = (without_margin(line, margin) for line in lines[start + 1 : end])
        block.text = "\n".join([lines[start][column:], *rest])
        blocks.append(block)
    return blocks


def without_margin(line: str, margin: str) -> str:
    """The line, less as much of `margin` as it starts with."""
    if line.startswith(margin):
        return line[len(margin) :]
    *quotes, indent = margin.expandtabs(4).split(">")
    for _ in quotes:
        line = re.sub(r"^[ \t]*>", "", line)
    column = 0
    while column < len(indent) and line[:1] in (" ", "\t"):
        column += 4 - column % 4 if line[0] == "\t" else 1
        line = line[1:]
    return " " * (column - len(indent)) + line


def add_block(state: StateBlock, kind: str, start: int, end: int) -> bool:
    state.push(kind, "", 0).map = [start, end]
    state.line = end
    return True


def item_rule(kind: str, marker: str, *, interrupts_text: bool = True) -> BlockRule:
    """A rule for a marker with indented blocks after it, such as a footnote."""
    pattern = re.compile(marker)

    def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        found = not state.is_code_block(start) and pattern.match(line_text(state, start))
        if not found or silent:
            return bool(found) and (interrupts_text or state.env.get("item") == kind)
        state.env["item"] = kind
        line = _paragraph_end(state, start, end)
        del state.env["item"]
        while (below := state.skipEmptyLines(line)) < end:
            if state.sCount[below] < state.sCount[start] + 2:
                break
            line = below + 1
        add_block(state, kind, start, line)
        state.tokens[-1].markup = found[0]
        return True

    return rule


def _note_position(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Tokens have lines but no columns. The last call for a line is for its innermost block."""
    slack = state.sCount[start] - state.blkIndent
    state.env["positions"][start] = len(line_text(state, start)), slack
    return False


def _display_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Comes before the other rules, which would take its bars for a table's."""
    is_math = not state.is_code_block(start) and line_text(state, start).startswith("$$")
    return is_math and _paragraph(state, start, end, silent)


def _link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_found = rules_block.reference(state, start, end, silent)
    return is_found and add_block(state, "link_definition", start, state.line)


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = _paragraph_end(state, start, end)
    if line < end and _is_underline(state, line):
        return add_block(state, "heading", start, line + 1)
    return add_block(state, "paragraph", start, line)


def _paragraph_end(state: StateBlock, start: int, end: int) -> int:
    """As in CommonMark, except that math and comments stay whole."""
    outer, state.parentType = state.parentType, "paragraph"
    interrupters = state.md.block.ruler.getRules("paragraph")
    line = last_line(state, start, end) + 1
    while line < end and not state.isEmpty(line) and not _is_underline(state, line):
        may_interrupt = state.sCount[line] >= 0 and not state.is_code_block(line)
        if may_interrupt and any(rule(state, line, end, True) for rule in interrupters):
            break
        line = last_line(state, line, end) + 1
    state.parentType = outer
    return line


def _is_underline(state: StateBlock, line: int) -> bool:
    is_level = 0 <= state.sCount[line] - state.blkIndent < 4
    return is_level and bool(_UNDERLINE.fullmatch(line_text(state, line)))
