"""Quarto's cross-references, shortcodes and inline code, and Pandoc's other inline syntax."""

import re
from collections.abc import Callable
from html import escape

from markdown.util import BLOCK_LEVEL_ELEMENTS

from mkcourse.scaffold.importing.markup import common, includes, references, write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.quarto import conditions
from mkcourse.scaffold.importing.markup.quarto.parser import CROSS_REFERENCE
from mkcourse.scaffold.importing.markup.spans import Span, read_attributes
from mkcourse.scaffold.importing.projects.model import as_text, get
from mkcourse.scaffold.importing.report import UNKNOWN

_PREFIX = re.compile(
    r"(?:fig|tbl|lst|eq|sec|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)-", re.I
)
_MARKDOWN = re.compile(r"[*_`$\[@^~]|^\s*[-#]", re.MULTILINE)


def _cross_reference(c: Converter, name: str, *, is_bare: bool) -> str:
    target = c.course.labels.find(name, c.page)
    if not target:
        return references.unresolved(c, name)
    if is_bare:
        return references.number(c, target)
    return (
        references.chapter(c, target) if target.kind == "page" else references.reference(c, target)
    )


def reference(c: Converter, span: Span) -> str | None:
    """`@fig-one`. Any other key is a citation, here too."""
    if not _PREFIX.match(span["name"]):
        return None
    return _cross_reference(c, span["name"], is_bare=bool(span["minus"]))


def bracketed_references(c: Converter, span: Span) -> str | None:
    """`[@fig-one; @fig-two]`, or `[Fig. @fig-one]` with a prefix of the author's."""
    pattern = rf"(?s)\s*(?P<prefix>.*?)(?P<minus>-?){CROSS_REFERENCE}(?P<suffix>.*)"
    parts = [re.fullmatch(pattern, part) for part in span["inside"].split(";")]
    found = [part for part in parts if part and _PREFIX.match(part["name"])]
    if len(found) < len(parts):
        return f"[{c.inline(span['inside'])}]"
    return ", ".join(
        part["prefix"]
        + _cross_reference(c, part["name"], is_bare=bool(part["prefix"] or part["minus"]))
        + part["suffix"]
        for part in found
    )


def code(c: Converter, span: Span) -> str | None:
    text, attributes, ticks = span["code"], span["attributes"], span["ticks"]
    if attributes.startswith("{="):
        is_shown = conditions.is_format(c, attributes[2:-1])
        return text if is_shown else c.hidden(span.text, f"for {attributes[2:-1]} only")
    if conditions.hides(c, read_attributes(attributes)):
        return c.hidden(span.text, attributes)
    if len(ticks) == 1 and (
        value := re.fullmatch(r"(?s)(?:(r)|\{(python|r|julia)\})\s+(.+)", text)
    ):
        c.cell_count += 1
        return f"`{{{value[1] or value[2]}}} {value[3]}`"
    return f"{ticks}{text}{ticks}" if attributes else None


def brackets(c: Converter, span: Span) -> str:
    parts = span.token.meta
    if parts["marker"] == "^":
        return c.footnote(c.inline(parts["text"]))
    attributes = read_attributes(parts.get("attributes", ""))
    if conditions.hides(c, attributes):
        return c.hidden(write.one_line(span.text), parts["attributes"])
    if "url" not in parts and not parts["marker"]:
        if {"aside", "column-margin"}.intersection(attributes.classes):
            return c.footnote(c.inline(parts["text"]))
        return common.styled(c, c.inline(parts["text"]), attributes)
    if parts["marker"] and attributes.id:
        return write.anchor(c.label(attributes.id, title=parts["text"])) + common.link(c, span)
    return common.link(c, span)


def html_tag(c: Converter, span: Span) -> str:
    """Pandoc reads the Markdown in any element, and we do where an attribute asks for it."""
    text = common.html(c, span.text)
    opening = re.fullmatch(r"(?s)<(?!hr\b)([a-zA-Z]\w*)(?!.*\smarkdown\b).*(?<!/)>", text)
    if not opening or opening[1].lower() not in BLOCK_LEVEL_ELEMENTS:
        return text
    inside = span.source[span.end :].partition(f"</{opening[1]}")[0]
    has_markdown = _MARKDOWN.search(re.sub(r"(?s)<!--.*?-->|<[^<>]*>", "", inside))
    return f"{text[:-1].rstrip()} markdown>" if has_markdown else text


def _looked_up(
    data: Callable[[Converter], object],
) -> Callable[[Converter, str, dict[str, str]], str | None]:
    def shortcode(c: Converter, name: str, values: dict[str, str]) -> str | None:
        value = get(data(c), *name.split("."))
        if value is None or name in c.including:
            return None
        c.including.append(name)
        text = c.inline(as_text(value) or str(value).lower())
        c.including.pop()
        return text

    return shortcode


def _embed(c: Converter, address: str, values: dict[str, str]) -> str | None:
    target = references.find_address(c, address)
    if not target or target.anchor not in target.page.cell_labels:
        return None
    return f"![[{target.page.id}#{target.anchor}]]"


# Each takes the first argument and the named ones. None means that it has no equivalent.
SHORTCODES: dict[str, Callable[[Converter, str, dict[str, str]], str | None]] = {
    "include": lambda c, name, values: includes.include(c, name),
    "video": lambda c, url, values: write.video(
        references.new_address(c, url), values.get("title", "")
    ),
    "embed": _embed,
    "var": _looked_up(lambda c: c.course.project.variables),
    "meta": _looked_up(lambda c: c.options),
    "kbd": lambda c, keys, values: f"<kbd>{escape(keys or ' / '.join(values.values()))}</kbd>",
    "pagebreak": lambda c, _, values: '<div style="break-after: page"></div>',
}
_ICONS = ("fa", "bi", "iconify", "ai")


def shortcode(c: Converter, span: Span) -> str:
    if span["escape"]:
        return write.code_span(span.text[1:-1])
    name, rest = span["name"], span["rest"].strip()
    first = re.match(r"""(?![\w-]+=)(?:"([^"]*)"|'([^']*)'|(\S+))""", rest)
    argument = "".join(first.groups("")) if first else ""
    values = read_attributes(rest[first.end() :] if first else rest).values
    text = SHORTCODES[name](c, argument, values) if name in SHORTCODES else None
    if text is not None:
        return text
    c.note(UNKNOWN, span.text)
    shown = f"{name} {rest}".strip()
    return write.comment(f"icon: {shown}") if name in _ICONS else write.code_span(shown)


SPANS: dict[str, Callable[[Converter, Span], str | None]] = {
    "reference": reference,
    "references": bracketed_references,
    "code": code,
    "brackets": brackets,
    "html_inline": html_tag,
    "shortcode": shortcode,
    "subscript": lambda c, span: f"<sub>{c.inline(span['text'])}</sub>",
    "superscript": lambda c, span: f"<sup>{c.inline(span['text'])}</sup>",
    "tex": lambda c, span: c.hidden(span.text, "for LaTeX only"),
    "hard_space": lambda c, span: "&nbsp;",
}
