"""KaTeX, run in V8 at build time. Each formula becomes HTML that carries MathML."""

import atexit
import functools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import escape

from mkcourse.cache import Cache
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding, Rule
from mkcourse.markup.nodes import Formula, strip_tags
from mkcourse.web.templating import FOLDER

BAD_MATH = Rule("bad-math", "error", "A formula cannot be typeset.")

MAX_EXPANSIONS = 1000
MAX_CHARACTERS = 20_000
_MATHML = re.compile(r"<semantics>(.*?)<annotation", re.DOTALL)

# A page's formulas share one table of macros, so that \newcommand lasts, as it does in Jupyter.
_TYPESET = r"""
(request) => {
  const { formulas, macros, maxExpand } = JSON.parse(request);
  return JSON.stringify(formulas.map(([tex, displayMode]) => {
    const globalGroup = /\\((re)?newcommand|def)\b/.test(tex);
    try {
      const options = { displayMode, macros, globalGroup, maxExpand, maxSize: 100, strict: false };
      return { html: katex.renderToString(tex, options) };
    } catch (error) {
      return { error: error.rawMessage ?? "It is nested too deeply", at: error.position ?? 0 };
    }
  }));
}
"""


@functools.cache
def start_katex() -> Any:
    from concurrent.futures import ThreadPoolExecutor

    from py_mini_racer import DEFAULT_V8_FLAGS, MiniRacer, init_mini_racer

    # With protection keys, V8 crashes in any thread that is older than it, as at exit.
    flags = [*DEFAULT_V8_FLAGS, "--no-memory-protection-keys"]
    init_mini_racer(flags=flags, ignore_duplicate_init=True)
    # Made in this thread, it would adopt any event loop that runs here, and die with it.
    with ThreadPoolExecutor() as elsewhere:
        engine = elsewhere.submit(MiniRacer).result()
    atexit.register(engine.close)
    engine.eval((FOLDER / "vendor/katex/katex.min.js").read_text(encoding="utf-8"))
    return engine.eval(_TYPESET)


def typeset(
    formulas: Sequence[Formula], macros: Mapping[str, str], cache: Cache | None
) -> Iterator[Finding]:
    """Fills in each formula's `html` and `text`. With a cache, a prose edit needs no V8."""
    for formula in formulas:
        formula.html = escape(formula.tex)
        if len(formula.tex) > MAX_CHARACTERS:
            message = f"This formula is over the limit of {MAX_CHARACTERS:,} characters."
            yield OVER_LIMIT.at(formula.location, message, "Split it.")
    formulas = [formula for formula in formulas if len(formula.tex) <= MAX_CHARACTERS]
    if not formulas:
        return
    unique = list(dict.fromkeys((formula.tex, formula.display) for formula in formulas))
    request = json.dumps({"formulas": unique, "macros": macros, "maxExpand": MAX_EXPANSIONS})
    answer = (
        cache.remember(request, lambda: start_katex()(request)) if cache else start_katex()(request)
    )
    results = dict(zip(unique, json.loads(answer), strict=True))
    for formula in formulas:
        result = results[formula.tex, formula.display]
        if "html" in result:
            mathml = _MATHML.search(result["html"])
            formula.html, formula.text = result["html"], strip_tags(mathml[1] if mathml else "")
            continue
        line = (formula.location.line or 1) + formula.tex.count("\n", 0, result["at"])
        message = f"This formula cannot be typeset. {result['error'].rstrip('.')}."
        yield BAD_MATH.at(replace(formula.location, line=line), message, _hint(result["error"]))


def _hint(error: str) -> str:
    if re.search(r"sequence: \\(label|ref|eqref)$", error):
        return "KaTeX has no labels. Number a formula with `\\tag{1}`, and write (1) in the text."
    if error.startswith("Undefined control sequence"):
        return "Check its spelling, or define it in mkdocs.yml under `extra.course.macros`."
    return "Check that its braces and commands pair up. For a dollar sign, write `\\$`."
