"""The rules for what Pandoc and Quarto add to CommonMark."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.dollarmath.index import math_inline_dollar

from mkcourse.markup.blocks.spans import last_line
from mkcourse.markup.blocks.state import line_text
from mkcourse.scaffold.importing.markup.blocks import add_block, add_rule, item_rule, make_parser
from mkcourse.scaffold.importing.markup.spans import ATTRIBUTES, add_spans, pattern_rule

CROSS_REFERENCE = r"@(?P<name>\w+(?:[:.-]\w+)*)"
_OPENS_DIV = re.compile(r":{3,}[ \t]*(?:\{.*\}|[^\s:{]\S*)[ \t:]*", re.DOTALL)
_CLOSES_DIV = re.compile(r":{3,}[ \t]*")
_MARKERS = re.compile(r"^(?:(?:[-+*]|\d+[.)])[ \t]+)+")  # of list items
_FENCE = re.compile(r"(`{3,}(?!.*`)|~{3,})")
_DASHES = re.compile(r"-{2,}(?: +-{2,})+ *")
_LONG_RULE = re.compile(r"-{4,} *")
_LONGEST_TABLE = 300  # lines
_LETTERED = (  # a) (ii) b. #. (@) (1) A)
    r"(?:\(?(?:[a-z]|[ivx]{1,4}|#|@[\w-]*)\)|(?:[a-z]|[ivx]{1,4}|#)\."
    r"|\((?:\d+|[A-Z])\)|[A-Z]\)|[A-Z]\. )[ \t]+(?=\S)"
)


def _opening_lines(state: StateBlock, text: str, start: int, end: int) -> int:
    """How many lines, from `text` on, open a div. Its attributes may run over several."""
    for line in range(start + 1, end):
        if not re.fullmatch(r":{3,}[ \t]*\{[^}]*", text) or state.isEmpty(line):
            break
        text += "\n" + line_text(state, line)
    return text.count("\n") + 1 if _OPENS_DIV.fullmatch(text) else 0


def _div(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`:::` blocks nest whatever their lengths. One that is never closed runs to the end."""
    text = line_text(state, start)
    is_stray, opening_lines = _CLOSES_DIV.fullmatch(text), _opening_lines(state, text, start, end)
    if state.is_code_block(start) or not (is_stray or opening_lines):
        return False
    if silent or is_stray:
        return silent or add_block(state, "stray", start, start + 1)
    depth, line, fence = 1, start + opening_lines, ""
    while depth and line < end:
        text = _MARKERS.sub("", line_text(state, line))
        if fence:
            fence = "" if text.startswith(fence) and not text.strip(fence[0] + " \t") else fence
        elif opening := _FENCE.match(text):
            fence = opening[1]
        else:
            depth += bool(_opening_lines(state, text, line, end))
            depth -= bool(_CLOSES_DIV.fullmatch(text))
            line = last_line(state, line, end) if "<!--" in text else line
        line += 1
    add_block(state, "div", start, line)
    state.tokens[-1].meta |= {"opening_lines": opening_lines, "left_open": depth}
    return True


def _grid_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not re.fullmatch(r"\+(?:[-=:]+\+)+\s*", line_text(state, start)):
        return False
    line = start + 1
    while line < end and line_text(state, line).startswith(("+", "|")):
        line += 1
    return line > start + 2 and add_block(state, "grid_table", start, line)


def _dashed_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pandoc's simple and multiline tables, whose columns a line of dashes marks."""

    def text(line: int) -> str:
        return line_text(state, line) if line < end else ""

    is_ruled = _LONG_RULE.fullmatch(text(start)) or _DASHES.fullmatch(text(start))
    if not text(start + 1) or not (is_ruled or _DASHES.fullmatch(text(start + 1))):
        return False
    line = start
    while text(line):
        line += 1
    if not any(_DASHES.fullmatch(text(each)) for each in range(start, line)):
        return False
    if is_ruled:  # it goes on to its closing rule
        reach = range(start + 2, min(start + _LONGEST_TABLE, end))
        closings = (n for n in reach if re.fullmatch(r"-{2}[- ]*", text(n)))
        line = next((n + 1 for n in closings if not text(n + 1)), line)
    return add_block(state, "dashed_table", start, line)


def quarto_parser() -> MarkdownIt:
    parser = make_parser().disable("html_block")  # Pandoc reads the Markdown inside HTML
    add_rule(parser, "div", _div, "fence")
    add_rule(parser, "definition_or_caption", item_rule("definition", r"[Tt]able:[ \t]+"))
    parser.block.ruler.before("code", "grid_table", _grid_table)
    parser.block.ruler.before("code", "dashed_table", _dashed_table)
    add_rule(parser, "lettered", item_rule("lettered", _LETTERED, interrupts_text=False))
    rules = {
        "math": math_inline_dollar(allow_space=False, allow_digits=False),
        "verbatim": pattern_rule(r"<(?P<tag>script|style|pre|textarea)\b.*?</(?P=tag)>", "</"),
        "shortcode": pattern_rule(
            r"\{\{(?P<escape>\{?)<\s*(?P<name>[\w-]+)(?P<rest>.*?)>\}\}\}?", ">}}"
        ),
        "code": pattern_rule(
            rf"(?<!`)(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)(?P<attributes>\{{=\w+\}}|{ATTRIBUTES})?"
        ),
        "references": pattern_rule(r"\[(?P<inside>[^\[\]@]*@[^\[\]]*)\](?![(\[{])", "]"),
        "reference": pattern_rule(rf"(?<![\w/])(?P<minus>-?){CROSS_REFERENCE}"),
        "strikeout": pattern_rule(r"~~"),
        "subscript": pattern_rule(r"(?<!/)~(?P<text>(?:\\ |[^\s~/])+)~"),
        "superscript": pattern_rule(r"(?<!\[)\^(?!\[)(?P<text>(?:\\ |[^\s^])+)\^"),
        "tex": pattern_rule(
            r"\\(?:newpage|pagebreak|clearpage|noindent|(?:big|med|small)skip|index\{[^{}]*\}|[vh]space\*?\{[^{}]*\})(?![a-zA-Z])"
        ),
        "hard_space": pattern_rule(r"\\ (?=\S)"),
    }
    add_spans(parser, rules)
    return parser
