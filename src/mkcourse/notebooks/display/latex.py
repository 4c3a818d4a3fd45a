"""LaTeX in outputs: math is typeset, and the rest is shown as text."""

import re

_MATH_ENVIRONMENT = (
    r"(?:align|alignat|aligned|flalign|gather|gathered|equation|eqnarray|multline|split|cases"
    r"|array|CD|(?:small|[pbBvV])?matrix)\*?"
)
_ONE_FORMULA = re.compile(
    rf"\$\$?([^$]+)\$\$?|\\\[((?:(?!\\\]).)+)\\\]|(\\begin\{{{_MATH_ENVIRONMENT}\}}.+\}})",
    re.DOTALL,
)
_FORMULA = re.compile(
    rf"(\$\$.+?\$\$|(?<!\\)\$[^$]+\$|\\\(.+?\\\)|\\\[.+?\\\]"
    rf"|\\begin\{{(?P<name>{_MATH_ENVIRONMENT})\}}.+?\\end\{{(?P=name)\}})",
    re.DOTALL,
)
_LAYOUT = re.compile(r"\\begin\{(?:tabular|longtable|table|tikz|figure|document|verb|algorithm)")
_SCRIPT = re.compile(r"([_^])(\{[^{}]*\}|\\[a-zA-Z]+|[^{\\])")


def as_markdown(latex: str, has_text: bool) -> str:
    """A `text/latex` output as Markdown, or "" if it is better shown as text.

    `has_text` says whether the output has a plain form too.
    """
    latex = latex.strip()
    if _LAYOUT.search(latex):
        return ""
    if whole := _ONE_FORMULA.fullmatch(latex):
        formula = re.sub(r"\n\s*\n", "\n", whole[whole.lastindex or 0].strip())
        return f"$$\n{formula}\n$$"
    pieces = _FORMULA.split(latex)
    prose, formulas = pieces[::3], pieces[1::3]
    if has_text and not formulas:
        return ""
    blocks = (f"\n\n{f}\n\n" if f.startswith((r"\[", r"\begin")) else f for f in formulas)
    return "".join(_plain(text) + math for text, math in zip(prose, [*blocks, ""], strict=True))


def as_plotly_text(label: str) -> str:
    """A label that is one formula, in the few HTML tags that Plotly reads."""

    def tagged(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{{{found[2]}}}</{tag}>"

    whole = re.fullmatch(r"\s*\$\$?([^$]+)\$\$?\s*", label)
    return _plain(_SCRIPT.sub(tagged, whole[1])) if whole else label


def _plain(latex: str) -> str:
    if not re.search(r"[\\{]", latex):
        return latex
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        return str(LatexNodes2Text(keep_comments=True).latex_to_text(latex))
    except Exception:  # it has no one error for commands that lack their arguments
        return latex
