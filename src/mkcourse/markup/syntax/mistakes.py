"""What is reported and left as typed: other tools' syntax, merge conflicts and stray openers."""

import re

from mkcourse.course.front_matter import MISSPELT_PRIVACY
from mkcourse.findings import Rule
from mkcourse.markup.foreign import FOREIGN_SYNTAX, foreign_inline, foreign_syntax
from mkcourse.markup.scanner import Scanner, syntax
from mkcourse.markup.unmarked import unmarked_notes, unmarked_solution
from mkcourse.solution_titles import names_a_solution

MERGE_CONFLICT = Rule("merge-conflict", "error", "A page holds the markers of a merge conflict.")


@syntax("<", r"^<{7}(?: |$)")
def conflict(scanner: Scanner, found: re.Match[str]) -> None:
    hint = "Keep one side, and delete the lines of `<<<<<<<`, `=======` and `>>>>>>>`."
    at = scanner.location(found.start())
    scanner.context.report(MERGE_CONFLICT.at(at, "A merge conflict starts here.", hint))


@syntax("{", r"\{([a-z][\w:-]{1,30})\}(?=`)|\{\{< *([a-z][\w-]*)[^<>\n]{0,500}>\}\}")
def role_or_shortcode(scanner: Scanner, found: re.Match[str]) -> int:
    at = scanner.location(found.start())
    scanner.context.report(foreign_inline(found[0], found[1] or found[2], at))
    return scanner.hold_text(*found.span())


@syntax("`", r"`r [^`\n]{1,200}`(?!`)")
def knitr_value(scanner: Scanner, found: re.Match[str]) -> None:
    if scanner.source.derived(_has_r_cells):
        at, hint = scanner.location(found.start()), f"Write `{{r}}{found[0][2:]} to run it."
        scanner.context.report(foreign_syntax(found[0], at, hint))


def _has_r_cells(text: str) -> bool:
    return bool(re.search(r"\{ *[rR]:[0-9]", text))  # as `code_finder.py` has numbered them


@syntax("(", r"^\(([\w:.-]{1,100})\)= *$")
def target(scanner: Scanner, found: re.Match[str]) -> None:
    message = f"`{found[0].strip()}` is MyST's syntax, which is not read here."
    hint = f"Write `{{#{found[1]}}}` at the end of the heading."
    scanner.context.report(FOREIGN_SYNTAX.at(scanner.location(found.start()), message, hint))


@syntax("<", r"<summary\b[^<>]{0,500}>((?:(?!</?summary).){1,500})</summary", re.I | re.DOTALL)
def solution_summary(scanner: Scanner, found: re.Match[str]) -> None:
    if names_a_solution(found[1]) and not scanner.inline:
        scanner.context.report(unmarked_solution(scanner.location(found.start())))


@syntax(
    "<{",
    r"""<(?:(?:div|details)\b(?![^<>]*\bsolution\b)|(?!div\b|details\b)\w+)[^<>]{0,500}
        \bclass=["'](?:[^"'<>]*[ ])?(?:solution|answer)[ "']
    | ^\{:?[ ]*\.(?:solution|answer)\b
    | <div\b[^<>]{0,500}\balert[^<>]{0,500}>
        \s*<(?:b|strong|h[1-6])>\s*(?:solution|answer)\s*[:.<]""",
    re.IGNORECASE | re.VERBOSE,
)
def solution_element(scanner: Scanner, found: re.Match[str]) -> None:
    """Only a `<div>` or `<details>` with the class `solution` is withheld."""
    if not scanner.inline:
        scanner.context.report(unmarked_solution(scanner.location(found.start())))


@syntax("?", r"\?{2,}\+? *solution\b", re.IGNORECASE)
def stray_solution(scanner: Scanner, found: re.Match[str]) -> None:
    if scanner.starts_line(found.start()) and not scanner.inline:
        message = "This line is read as text, so the solution would be published."
        hint = "Write `??? solution` after a blank line, and close any `$$` or comment above."
        scanner.context.report(MISSPELT_PRIVACY.at(scanner.location(found.start()), message, hint))


@syntax("?:", r"(?:^\?\?\?|(?<=^note):|(?<=^notes):|(?<=^speaker notes):) *$", re.IGNORECASE)
def notes_separator(scanner: Scanner, found: re.Match[str]) -> None:
    """As remark and reveal.js start a slide's notes."""
    if scanner.context.page_source.kind == "deck" and not scanner.inline:
        scanner.context.report(unmarked_notes(scanner.location(found.start())))


SYNTAXES = [
    conflict,
    role_or_shortcode,
    knitr_value,
    target,
    solution_summary,
    solution_element,
    stray_solution,
    notes_separator,
]
