"""Puts the outputs of nested cells and inline values where their code stands.

`code_finder.py` has numbered that code, and the page's source has the outputs by those numbers.
"""

import re
from collections.abc import Iterator

from mkcourse.course.source import SourceSpan
from mkcourse.findings import Finding, Location, Rule
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import CodeCell, Parts, Private, strip_tags
from mkcourse.notebooks.inline_values import NOT_RUN
from mkcourse.notebooks.nested import LANGUAGE

MISPLACED = Rule("misplaced-value", "error", "An inline value stands where it cannot be shown.")

FENCE_INFO = re.compile(rf"\s*\{{ *{LANGUAGE}(?::(?P<number>[0-9]{{1,9}})(?= *\}})|[\s,}}])")
VALUE = rf"`\{{{LANGUAGE}:[0-9]{{1,9}}\}}[^`]++`"
_VALUE = re.compile(rf"`\{{{LANGUAGE}:(?P<number>[0-9]{{1,9}})\}}[^`]++`")
_NUMBER = re.compile(r"[-+]?[0-9.]+")
_TEX_NAMES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def place(context: ParseContext, number: str | None) -> SourceSpan | None:
    """The output of the code with this number, if any. Notes that the page has shown it."""
    context.placed_code.add(int(number or 0))
    return context.page_source.nested.get(int(number or 0))


def misplaced_values(context: ParseContext) -> Iterator[Finding]:
    """Reports the values that ran but were never placed, as in a link's address."""
    message = "An inline value cannot stand in an address or inside a tag of HTML."
    hint = "Have the code give the whole link or element, as `Markdown(…)` or `HTML(…)`."
    source = context.page_source
    for found in (f for span in source.body if source.nested for f in _VALUE.finditer(span.text)):
        if (number := int(found["number"])) in source.nested and number not in context.placed_code:
            yield MISPLACED.at(source.nested[number].start, message, hint)


def not_run(at: Location) -> Finding:
    message = "This code is not run, since it is not typed in the body of a page."
    hint = "Move it there. To show it, leave out the braces, or double a value's backticks."
    return NOT_RUN.at(at, message, hint)


def cell_parts(context: ParseContext, number: int, span: SourceSpan, *, is_enclosed: bool) -> Parts:
    """A cell that is private by its own marks is folded under its stub, as in a notebook."""
    content = _parts(context, span)
    if span.visibility != "public" and content:
        content = (Private(span.visibility, content, is_folded=not is_enclosed),)
    return (CodeCell(number, (_parts(context, span.stub) if span.stub else ()) + content),)


def value_parts(context: ParseContext, span: SourceSpan) -> Parts:
    content = _parts(context, span)
    is_safe = span.visibility == "public" or span.start in context.private_lines
    return content if is_safe else (Private(span.visibility, content),)


def _parts(context: ParseContext, span: SourceSpan) -> Parts:
    convert = context.inline if span.form == "inline" else context.html
    return context.parts(convert(span.text, span.start)) if span.text else ()


def with_values(context: ParseContext, tex: str) -> str:
    """A formula, with each inline value in it as TeX."""

    def as_tex(found: re.Match[str]) -> str:
        span = place(context, found["number"])
        return f"{{{_tex(span)}}}" if span else found[0]

    return _VALUE.sub(as_tex, tex) if "`{" in tex else tex


def _tex(value: SourceSpan) -> str:
    if value.form == "inline":
        return value.text.strip().strip("$")
    text = " ".join(strip_tags(value.text).split())
    escaped = re.sub(r"[\\^~{}$&#%_]", lambda mark: _TEX_NAMES.get(mark[0], f"\\{mark[0]}"), text)
    return text if _NUMBER.fullmatch(text) else rf"\text{{{escaped}}}"
