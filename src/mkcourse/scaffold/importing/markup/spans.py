"""Finds the inline syntax of a paragraph, with markdown-it-py, and says where each piece stands."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

InlineRule = Callable[[StateInline, bool], bool]

_VALUE = r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|[^\s"'{}]++)"""
_ATTRIBUTE = re.compile(rf"([#.])([^\s{{}}]+)|([\w:.-]+)\s*=\s*({_VALUE})|(-)(?=[\s}}]|$)")
ATTRIBUTES = rf"\{{\s*+(?:(?:[#.][^\s{{}}\\$]++|[\w:.-]++\s*=\s*{_VALUE}|-)[\s,]*+)++\}}"
_ATTRIBUTES = re.compile(ATTRIBUTES)


@dataclass
class Attributes:
    """Pandoc's `{#id .class key=value}`."""

    id: str = ""
    classes: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)


def read_attributes(text: str) -> Attributes:
    found = Attributes()
    for sign, name, key, value, dash in _ATTRIBUTE.findall(text):
        value = value[1:-1].replace('\\"', '"') if value[:1] in ("'", '"') else value
        if sign == "#" or key == "id":
            found.id = name or value
        elif sign or dash or key == "class":
            found.classes += ["unnumbered"] if dash else (name or value).split()
        else:
            found.values[key] = value
    return found


def split_attributes(text: str) -> tuple[str, Attributes]:
    """A heading or a caption, and the attributes at its end."""
    found = re.search(rf"(?<![\\\]){{_^}}]){ATTRIBUTES}\s*$", text)
    return (
        (text[: found.start()].rstrip(), read_attributes(found[0]))
        if found
        else (text, Attributes())
    )


@dataclass(frozen=True)
class Span:
    kind: str  # the name of the rule that found it
    start: int
    end: int
    source: str  # the whole paragraph
    token: Token

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def __getitem__(self, name: str) -> Any:
        return self.token.meta[name]


def pattern_rule(pattern: str, closer: str = "") -> InlineRule:
    """A rule whose token holds the pattern's named groups.

    Past the last `closer` it is not tried, or each unclosed opener would search all the rest.
    """
    compiled = re.compile(pattern, re.DOTALL)

    def rule(state: StateInline, silent: bool) -> bool:
        last = state.env["closers"]
        if closer not in last:
            last[closer] = state.src.rfind(closer)
        if state.pos > last[closer]:
            return False
        found = compiled.match(state.src, state.pos, state.posMax)
        if found:
            _add(state, found.end(), silent, found.groupdict(""))
        return bool(found)

    return rule


def _add(state: StateInline, end: int, silent: bool, parts: dict[str, str]) -> None:
    if not silent:
        state.push("span", "", 0).meta = parts
    state.pos = end


def _brackets(state: StateInline, silent: bool) -> bool:
    """A link, an image, `[text]{attributes}` or `^[a note]`. Its text is kept as typed."""
    source, helpers = state.src, state.md.helpers
    marker = source[state.pos] if source[state.pos] in "!^" else ""
    opening = state.pos + len(marker)
    if (
        not source.startswith("[", opening)
        or (closing := helpers.parseLinkLabel(state, opening)) < 0
    ):
        return False
    parts, end = {"marker": marker, "text": source[opening + 1 : closing]}, closing + 1
    if marker != "^" and (target := _TARGET.match(source, end, state.posMax)):
        parts |= {"url": target["bracketed"] or target["url"] or "", "title": target["title"] or ""}
        end = target.end()
    if marker != "^" and (attributes := _ATTRIBUTES.match(source, end, state.posMax)):
        parts["attributes"], end = attributes[0], attributes.end()
    if end == closing + 1 and marker != "^":
        return False
    _add(state, end, silent, parts)
    return True


# Pandoc, unlike CommonMark, allows spaces in an address.
_TARGET = re.compile(
    r"""\(\s*+(?:<(?P<bracketed>[^<>\n]*+)>|(?P<url>(?:\\.|[^()\s]|\([^()\n]*+\)|[ ]++(?!["')]))*+))
    (?P<title>\s++(?:"(?:\\.|[^"\\])*+"|'[^']*+'))?\s*+\)""",
    re.VERBOSE,
)
_DISPLAY_MATH = (
    r"\$\$(?P<tex>(?:\\.|[^$\\]|\$(?!\$))++)\$\$"
    rf"(?:[ \t]*\((?P<label>[^()$\n]+)\)(?=[ \t]*(?:\n|$))|\s*(?P<attributes>{ATTRIBUTES}))?"
)
_ENVIRONMENT = r"\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\}"


def add_spans(parser: MarkdownIt, rules: dict[str, InlineRule]) -> None:
    """Sets the inline rules: a dialect's own `rules`, then those that both have."""
    rules = {
        "display_math": pattern_rule(_DISPLAY_MATH),
        **rules,
        "environment": pattern_rule(_ENVIRONMENT, r"\end{"),
        "comment": pattern_rule(r"<!--.*?-->", "-->"),
        "brackets": _brackets,
        "footnote_call": pattern_rule(r"\[\^[^\[\]\s]+\]"),
        "double_bracket": pattern_rule(
            r"(?<![A-Za-z0-9])\[(?=\[[^\[\],\n]*[^\W\d][^\[\],\n]*\]\])"
        ),
    }
    ruler = parser.inline.ruler
    parser.disable(["link", "image", "emphasis"])
    for name, rule in rules.items():
        ruler.before("escape", name, rule)
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in ("text", "newline", "escape", "backticks", "entity"):
            ruler.at(name, _noting_position(name, rule))


def _noting_position(name: str, rule: InlineRule) -> InlineRule:
    def noting(state: StateInline, silent: bool) -> bool:
        start = state.pos
        is_found = rule(state, silent)
        if is_found and not silent:
            span = Span(name, start, state.pos, state.src, state.tokens[-1])
            state.env["spans"].append(span)
        return is_found

    return noting


def find_spans(parser: MarkdownIt, text: str) -> list[Span]:
    spans: list[Span] = []
    parser.inline.tokenize(StateInline(text, parser, {"spans": spans, "closers": {}}, []))
    return spans
