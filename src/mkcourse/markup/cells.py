"""Puts the outputs of nested cells and inline values where their code stands.

`code_finder.py` has numbered that code, and the page's source has the outputs by those numbers.
"""

import re

from mkcourse.course.source import SourceSpan
from mkcourse.findings import Finding, Location
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import CodeCell, Parts, Private, strip_tags
from mkcourse.notebooks.inline_values import NOT_RUN
from mkcourse.notebooks.nested import LANGUAGE

FENCE_INFO = re.compile(rf"\s*\{{{LANGUAGE}(?::(?P<number>[0-9]{{1,9}})(?= *\}})|[\s,}}])")
VALUE = rf"`\{{{LANGUAGE}:[0-9]{{1,9}}\}}[^`]++`"
_VALUE = re.compile(rf"`\{{{LANGUAGE}:(?P<number>[0-9]{{1,9}})\}}[^`]++`")
_NUMBER = re.compile(r"[-+]?[0-9.]+")
_TEX_NAMES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def not_run(at: Location) -> Finding:
    message = "This code is not run, since it is not typed in the body of a page."
    hint = "Move it there. To show it, leave out the braces, or double a value's backticks."
    return NOT_RUN.at(at, message, hint)


def cell_parts(context: ParseContext, number: int, *, is_enclosed: bool) -> Parts:
    """A cell that is private by its own marks is folded under its stub, as in a notebook."""
    span = context.page_source.nested[number]
    content = _parts(context, span)
    if span.visibility != "public" and content:
        content = (Private(span.visibility, content, is_folded=not is_enclosed),)
    return (CodeCell(number, (_parts(context, span.stub) if span.stub else ()) + content),)


def value_parts(context: ParseContext, span: SourceSpan) -> Parts:
    content = _parts(context, span)
    return content if span.visibility == "public" else (Private(span.visibility, content),)


def _parts(context: ParseContext, span: SourceSpan) -> Parts:
    convert = context.inline if span.form == "inline" else context.html
    return context.parts(convert(span.text, span.start)) if span.text else ()


def with_values(context: ParseContext, tex: str) -> str:
    """A formula, with each inline value in it as TeX."""

    def as_tex(found: re.Match[str]) -> str:
        span = context.page_source.nested.get(int(found["number"]))
        return f"{{{_tex(span)}}}" if span else found[0]

    return _VALUE.sub(as_tex, tex) if "`{" in tex else tex


def _tex(value: SourceSpan) -> str:
    if value.form == "inline":
        return value.text.strip().strip("$")
    text = " ".join(strip_tags(value.text).split())
    escaped = re.sub(r"[\\^~{}$&#%_]", lambda mark: _TEX_NAMES.get(mark[0], f"\\{mark[0]}"), text)
    return text if _NUMBER.fullmatch(text) else rf"\text{{{escaped}}}"
