"""KaTeX and our scripts for it, in a JavaScript engine."""

from functools import cache
from pathlib import Path

from mkcourse.markup.javascript import Function, load_function
from mkcourse.web.templating import FOLDER


@cache
def start_katex() -> Function:
    ours = map(Path(__file__).with_name, ("latex.js", "derivations.js", "typeset.js"))
    return load_function("typeset", FOLDER / "vendor/katex/katex.min.js", *ours)
