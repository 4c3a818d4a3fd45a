"""Inline values: the code that a kernel gets for one, and what its outputs put in the sentence."""

import re
from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple

from click import unstyle

from mkcourse.findings import Finding, Rule
from mkcourse.notebooks.display.kernel.report import MEDIA_TYPE
from mkcourse.notebooks.model import Cell, Output, Run

NO_VALUE = Rule(
    "no-inline-value", "error", "An inline value gives nothing that a sentence can hold."
)
NOT_RUN = Rule("code-not-run", "warning", "A `{python}` cell or value stands where it is not run.")

# Left to itself, R would answer `[1] 42`, and put quotes around a string.
_AS_TEXT = {"r": 'cat(format({{{}\n}}, trim = TRUE, justify = "none", scientific = 6), sep = ", ")'}
_NO_PHRASE = re.compile(r"<(?:div|iframe|script|style|table)\b", re.IGNORECASE)


class Value(NamedTuple):
    form: Literal["html", "inline"]  # the second is Markdown
    text: str


PENDING = Value("html", "…")


def code_for(cell: Cell) -> str:
    return _AS_TEXT.get(cell.language, "{}").format(cell.code)


def value_of(cell: Cell, run: Run) -> tuple[Value, list[Finding]]:
    if cell.number in run.outputs and (value := _value(run.outputs[cell.number], cell.language)):
        return value, []
    if not run.is_complete:
        return PENDING, []
    if run.state == "saved" or "skip-execution" in cell.tags:
        message = f"`{cell.code}` has no value, since this page's code is not run."
        hint = "Store its outputs with `mkcourse record`, or type the value."
        return PENDING, [NOT_RUN.at(cell.start, message, hint)]
    message = f"`{cell.code}` gives nothing that a sentence can hold."
    hint = "Write an expression that gives a number or a string. A figure or table needs a cell."
    return PENDING, [NO_VALUE.at(cell.start, message, hint)]


def _value(outputs: Sequence[Output], language: str) -> Value | None:
    """Text, unless the result offers Markdown, LaTeX or HTML."""
    data = {kind: each for output in outputs for kind, each in output.get("data", {}).items()}
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return Value("inline", markdown.replace("$$", "$").replace("$\\displaystyle ", "$"))
    if "text/html" in data:
        return None if _NO_PHRASE.search(data["text/html"]) else Value("html", data["text/html"])
    if any(kind.startswith("image/") for kind in data):
        return None
    text = data.get(MEDIA_TYPE, {}).get("text", data.get("text/plain"))
    if language in _AS_TEXT:
        text = "".join(each["text"] for each in outputs if each.get("name") == "stdout") or None
    return None if text is None else Value("html", escape(unstyle(text)))
