"""Typesets a page's formulas at build time. Each becomes HTML that carries MathML, and text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markupsafe import escape

from mkcourse.cache import Cache
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding
from mkcourse.markup.math.definitions import DEFINES
from mkcourse.markup.math.engine import start_katex
from mkcourse.markup.math.errors import explain
from mkcourse.markup.math.numbering import MAX_CHARACTERS
from mkcourse.markup.math.plain import DRAWN, plain_text
from mkcourse.markup.nodes import Equation, Formula, slot


def typeset(
    formulas: Sequence[Formula], macros: Mapping[str, str], cache: Cache | None
) -> Iterator[Finding]:
    """Fills in each formula's `html` and `text`. With a cache, a prose edit needs no KaTeX."""
    for formula in formulas:
        formula.html = escape(formula.tex)
        if len(formula.tex) > MAX_CHARACTERS:
            message = f"This formula is over the limit of {MAX_CHARACTERS:,} characters."
            yield OVER_LIMIT.at(formula.location, message, "Split it.")
    groups = _identical_groups(
        [formula for formula in formulas if len(formula.tex) <= MAX_CHARACTERS]
    )
    if not groups:
        return
    unique = [(first.tex, first.display) for first, *_ in groups]
    request = json.dumps({"formulas": unique, "macros": macros})
    results = cache.remember(request, lambda: _run(request)) if cache else _run(request)
    for group, result in zip(groups, results, strict=True):
        for formula in group:
            if "html" in result:
                formula.html, formula.text = result["html"], result["text"]
                _drop_refused_numbers(formula)
            else:
                yield explain(formula, result["error"], result["at"])


def _drop_refused_numbers(formula: Formula) -> None:
    """Only KaTeX sees a `\\nonumber` that is inside a macro."""
    drawn = formula.html.partition(DRAWN)[2] if formula.slots else ""
    for index, node in enumerate(formula.slots):
        if isinstance(node, Equation) and slot(index) in formula.tex and slot(index) not in drawn:
            node.is_counted = False


def _identical_groups(formulas: Sequence[Formula]) -> list[list[Formula]]:
    """Groups identical formulas with no macro definition between them, to typeset them once."""
    groups: dict[tuple[int, str, bool], list[Formula]] = {}
    definitions = 0
    for formula in formulas:
        definitions += bool(DEFINES.search(formula.tex))
        groups.setdefault((definitions, formula.tex, formula.display), []).append(formula)
    return list(groups.values())


def _run(request: str) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = json.loads(start_katex()(request))
    for result in results:
        if "html" in result:  # with no text at all, a definition would be quoted as its TeX
            result["text"] = plain_text(result["html"]) or " "
    return results
