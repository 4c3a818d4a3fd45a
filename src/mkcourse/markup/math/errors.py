"""KaTeX's errors as findings, each with a hint about its cause."""

import re
from dataclasses import replace

from mkcourse.findings import Finding, Rule
from mkcourse.markup.nodes import Formula

BAD_MATH = Rule("bad-math", "error", "A formula cannot be typeset.")

_SUPPORTED = "https://katex.org/docs/supported.html"

# The first pattern that KaTeX's message matches gives the hint.
_HINTS = {
    r"sequence: \\label$": "Write `\\label{name}` in a formula between `$$`, and not in a macro.",
    r"sequence: \\(eq)?ref$": "Write `\\eqref{name}` in the formula itself, and not in a macro.",
    r"sequence: \\(usepackage|documentclass)$": "Remove it: formulas need no packages.",
    r"sequence: \\(short)?intertext$": "End the formula, and write the text as a paragraph.",
    r"sequence: \\cite": "Cite outside the formula, with `[@key]`.",
    r"sequence: \\[()\[\]]$|function '(\$|\\\()' in math|got '\\[)\]]'|^Mismatched \\\]": (
        "This is math already, so remove the inner delimiter. For a dollar sign, write `\\$`."
    ),
    r"sequence: \\(bbox|class|cssId|style|multicolumn|sideset|textsc|SI|si|qty|xymatrix)$": (
        f"KaTeX lacks this command. Use one from {_SUPPORTED}, or define it with `\\newcommand`."
    ),
    r"^Undefined control sequence": (
        "Check its spelling, or define it with `\\newcommand` earlier in the page, "
        "or in mkdocs.yml under `extra.course.macros`."
    ),
    r"^No such environment: (tabular|table)": "Use `array`, or a Markdown table.",
    r"^No such environment: (itemize|enumerate|description)": "Write a Markdown list.",
    r"^No such environment: (tikz|figure|picture)": "Export it as SVG, and show it as a picture.",
    r"^No such environment: (theorem|lemma|prop|cor|def|proof|remark|example|exercise)": (
        'Write `!!! theorem "Title" {#label}`, or `proof` and so on, and indent its content.'
    ),
    r"^No such environment": f"Check its spelling. The math environments are at {_SUPPORTED}.",
    r"^Mismatch: |^Expected & or|got '\\end'|^Expected '\\end'": (
        "Close each `\\begin{…}` with an `\\end{…}` of the same name, after all that opens in it."
    ),
    r"^Expected '\\right'|got '\\right'|^\\middle": (
        "Pair `\\left` and `\\right` within one row and column. `\\right.` is an invisible one."
    ),
    r"^Invalid delimiter": "Follow it with a bracket, a bar or `.`. A brace is `\\{` or `\\}`.",
    r"^Too many (tab|math)": "This environment has fewer columns. Use `align` or `aligned`.",
    r"got '&'": "`&` aligns rows in `\\begin{aligned}…\\end{aligned}`. For the sign, write `\\&`.",
    r"got '#'|argument number": (
        "`#1` is a macro's argument, as in `\\newcommand{\\f}[1]{#1}`. For the sign, write `\\#`."
    ),
    r"^Double (sub|super)script": "Group with braces: `x_{i_j}`, `{x^a}^b` or `{x^a}'`.",
    r"^Expected group after": "Put what is raised or lowered in braces after it, as in `x^{2}`.",
    r"^Unknown column alignment": "An array's columns are `l`, `c` and `r`, with `|` for a rule.",
    r"^Multiple \\tag": "Give a formula one `\\tag`, or each row of an `align` its own.",
    r"^Too many expansions": "A macro uses itself. To keep its old meaning, `\\let\\old\\name`.",
    r"^Not a command's name": "Name it with a backslash and letters only, as in `\\myname`.",
    r"^Not allowed: \\(href|url)": "Give an address that starts with `https://` or `http://`.",
    r"^Not allowed": "Put pictures and HTML outside the formula.",
    r"in text mode": "Within `\\text{…}`, put math between dollar signs.",
    r"^Invalid (size|unit)": "Give a length such as `2em`. For `[` after `\\\\`, add a space.",
    r"^Unexpected character: '\\'": "Remove the backslash at the end, or write `\\backslash`.",
    r"^Unexpected character": "Delete it and type it again: it may be invisible.",
    r"nested too deeply": "Split it into smaller formulas.",
    r"[{}]'|^Extra \}": "Check that its braces pair up, and that each command has its arguments.",
    r"": f"Compare it with the examples at {_SUPPORTED}.",
}
_COMMENT = re.compile(r"(?<!\\)%")
_BARE_BRACE = re.compile(r"\\left\{|\\right\}")
_UNCLOSED = re.compile(r"EOF'$|end of input")
_UNDEFINED = re.compile(r"^Undefined control sequence: (.*)")


def explain(formula: Formula, error: str, position: int) -> Finding:
    line = (formula.location.line or 1) + formula.tex.count("\n", 0, position)
    message = f"This formula cannot be typeset. {error.rstrip('.')}."
    return BAD_MATH.at(replace(formula.location, line=line), message, _hint(error, formula.tex))


def _hint(error: str, tex: str) -> str:
    if _UNCLOSED.search(error) and _COMMENT.search(tex):
        return "`%` starts a comment, which hides the rest of its line. For the sign, write `\\%`."
    if _BARE_BRACE.search(tex):
        return "After `\\left` and `\\right`, a brace is `\\{` or `\\}`."
    if (undefined := _UNDEFINED.match(error)) and undefined[1] not in tex:
        return "A macro that this formula uses has it. Correct that macro's definition."
    return next(hint for pattern, hint in _HINTS.items() if re.search(pattern, error))
