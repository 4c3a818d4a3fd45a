"""Formulas, delimited as Pandoc, GitHub and Jupyter delimit them. Prices stay prose."""

import re

from mkcourse.findings import Rule
from mkcourse.markup.cells import VALUE, with_values
from mkcourse.markup.labels import ATTRIBUTE
from mkcourse.markup.math.numbering import read_formula
from mkcourse.markup.scanner import Scanner, syntax

UNCLOSED_MATH = Rule("unclosed-math", "error", "Display math is opened and never closed.")

_INLINE = re.compile(
    r"""
      \$(?!VALUE)`(?P<quoted>[^`]++)`\$
    | \$(?![\s),/])
      (?P<tight>(?:\\(?:text\w*|[mh]box)\{[^{}]{0,200}\}|\\.|VALUE|[^$\\`])++)
      (?<!\s)\$(?![0-9]|VALUE)
    | \$[ ](?P<loose>  # as Jupyter allows, where it cannot be prose between two prices:
        [^$\\`\n]*+\\[a-zA-Z][^$`\n]*+  # it has a command,
        | [a-zA-Z][^$`\n^_=]{0,9}[\^_=][^$`\n]*+  # or starts like an equation,
        | (?=[a-zA-Z])(?:(?![a-zA-Z]{2})[^$`\n])++  # or has no word
      )(?<=[ ])\$(?![0-9])
    """.replace("VALUE", VALUE),
    re.VERBOSE | re.DOTALL,
)
_SHELL_VARIABLES = re.compile(r"\$[A-Z][A-Z_]+[/:][\w/:.-]*\$[A-Z]{2}")  # "$HOME/$USER"
_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|(?<!\S)% .*")  # never published, even as TeX
_DOUBLE_DOLLAR = re.compile(r"(?<![\\$])\$\$(?!\$)")
_CLOSING_BRACKET = re.compile(r"\\\](?= *(?:$|\{:? *#|\\label\{))", re.MULTILINE)
_LABEL_AFTER = re.compile(rf"[ \t]*+\n?[ \t]*+(?:{ATTRIBUTE}|\\label\{{(?P<latex>[^{{}}]*+)\}})")
_CLOSING_PARENTHESIS = re.compile(r"\\\)")


def _formula(scanner: Scanner, start: int, end: int, tex: str, *, display: bool) -> int:
    tex = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), tex)
    tex = with_values(scanner.context, tex)
    after = _LABEL_AFTER.match(scanner.text, end, scanner.phrase_end(start)) if display else None
    label = after["label"] or after["latex"] if after else ""
    base = scanner.context.page_source.path
    formula = read_formula(tex, scanner.location(start), base, display=display, label=label)
    return scanner.hold(start, after.end() if after else end, node=formula)


@syntax("$", r"\$\$+")
def display(scanner: Scanner, found: re.Match[str]) -> int:
    start, end = found.span()
    if len(found[0]) == 2:
        closer = scanner.closer(_DOUBLE_DOLLAR, end, scanner.phrase_end(start))
        tex = scanner.text[end : closer.start()] if closer else ""
        if closer and tex.strip():
            return _formula(scanner, start, closer.end(), tex, display=True)
        if scanner.starts_line(start) and scanner.text[end : end + 1] in ("\n", "\\", ""):
            message = "This `$$` is never closed."
            hint = "End the formula with `$$`. For two dollar signs, write `\\$\\$`."
            scanner.context.report(UNCLOSED_MATH.at(scanner.location(start), message, hint))
    return end


@syntax("$", r"(?<![^\W_])\$|\$(?![0-9])")  # not the dollar of "US$5"
def inline(scanner: Scanner, found: re.Match[str]) -> int | None:
    whole = _INLINE.match(scanner.text, found.start(), scanner.phrase_end(found.start()))
    if not whole:
        return None
    tex = whole["quoted"] or whole["tight"] or whole["loose"]
    if "](" in tex and "\\" not in tex and tex[0].isdigit():
        return None  # from a price into a link's address
    if _SHELL_VARIABLES.match(scanner.text, found.start()):
        return None
    return _formula(scanner, *whole.span(), tex, display=False)


@syntax("\\", r"\\\(")
def tex_inline(scanner: Scanner, found: re.Match[str]) -> int | None:
    closer = scanner.closer(_CLOSING_PARENTHESIS, found.end(), scanner.phrase_end(found.start()))
    if not closer:
        return None
    tex = scanner.text[found.end() : closer.start()]
    return _formula(scanner, found.start(), closer.end(), tex, display=False)


@syntax("\\", r"\\\[(?=[\s\\])|\\begin\{([a-zA-Z]+\*?)\}")
def tex_display(scanner: Scanner, found: re.Match[str]) -> int | None:
    start, environment = found.start(), found[1]
    if not scanner.starts_line(start):
        return None
    closing = re.compile(re.escape(rf"\end{{{environment}}}")) if environment else _CLOSING_BRACKET
    closer = scanner.closer(closing, found.end(), scanner.phrase_end(start))
    if not closer:
        return None
    inside = slice(start, closer.end()) if environment else slice(found.end(), closer.start())
    return _formula(scanner, start, closer.end(), scanner.text[inside], display=True)


SYNTAXES = [display, inline, tex_inline, tex_display]
