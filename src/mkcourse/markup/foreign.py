"""Quarto's and MyST's syntax, which we do not read, and what to write instead."""

import re

from mkcourse.findings import Finding, Location, Rule
from mkcourse.markup.unmarked import unmarked_notes, unmarked_solution
from mkcourse.solution_titles import names_a_solution

FOREIGN_SYNTAX = Rule("foreign-syntax", "warning", "Quarto's or MyST's syntax is shown as typed.")

_CELL = "Write a ```{python} cell, a `{python} value`, or `![[name.ipynb#label]]` for an embed."
# By the name of a directive, a role, a shortcode or a div's class. The first that matches counts.
_INSTEAD = {
    r"cite.*|footcite.*": "Write `[@key]`, or `@key` within a sentence.",
    r"bibliography|refs": "Write `<!-- bibliography -->`, or leave it out for a list at the foot.",
    r"doc|ref|numref|eq|prf:ref|any": "Write `[[page]]`, `[[page#label]]` or `\\eqref{label}`.",
    r"term|glossary": "Define terms on a page with `kind: glossary`; their uses are then linked.",
    r"math": "Write the formula between `$` signs, or `$$` to display it.",
    r"code-cell|ojs|glue.*|eval|embed|i?py(thon|hton|odide)?[23]?|jupyter.*|webr.*": _CELL,
    r"code|code-block|sourcecode|mermaid|dot": "Name the language without braces, as in ```python.",
    r"include|literalinclude": 'Write `--8<-- "path"` on a line of its own.',
    r"figure.*|image|fig-.*": "Write `![Its caption](path){#label}`.",
    r"video|youtube|iframe": "Use an `iframe` block, or an HTML `<video>`.",
    r"(panel-)?tabset|tab-.*": 'Write `=== "Title"` for each tab, and indent its content.',
    r"dropdown|toggle": 'Write `??? note "Title"`, and indent its content.',
    r"(prf:)?proof": "Write `??? proof`, and indent its content.",
    r"prf:.*|(thm|lem|cor|prp|def|exm)-.*": (
        'Write `!!! theorem "Title" {#label}`, or `lemma` and so on, and indent its content.'
    ),
    r"exercise.*|exr-.*": 'Write `!!! exercise "Title" {#label}`, and indent its content.',
    r"contents|tableofcontents|toctree": "Write `[TOC]`, or `<!-- roadmap -->` for the course.",
    r"columns?": "On a slide, put a line of `|||` between the columns.",
    r"=?html|raw|only": "Write the HTML itself, with no fence around it.",
    r"index|meta|var|pagebreak": "Remove it, or write its text out.",
}
_HIDDEN = re.compile(r"notes|speaker-notes|content-hidden|hidden|instructor.*|only-instructor")
_ADMONITION = 'Write `!!! note "Title"`, and indent its content by four spaces.'


def foreign_inline(typed: str, name: str, at: Location) -> Finding:
    return _finding(typed, name, at, "Write it in Markdown or HTML.")


def foreign_block(line: str, below: list[str], at: Location) -> Finding:
    """`line` opens a `:::` div or a `{directive}` fence, and `below` has the next lines."""
    header = line.strip().lstrip(":`~ ")
    attributes, _, argument = header.lstrip("{").partition("}")
    quoted = re.findall(r"(?:title|summary)=[\"']([^\"']*)", attributes)
    bare = re.sub(r"[\w-]+=(?:\"[^\"]*\"|'[^']*'|\S*)", "", attributes)
    names = [name.lstrip(".#").lower() for name in re.findall(r"[^\s,]+", bare)] or [""]
    first = next(filter(str.strip, below), "").strip()
    titles = [argument, " ".join(names[1:]), *quoted, *[first] * first.startswith(("#", "**"))]
    if any(re.match(r"(?:callout-|prf:)?(?:solution|answer|sol-)", name) for name in names):
        return unmarked_solution(at)
    titles += [text for line in below for text in re.findall(r"^\s*:class:(.*)", line)]
    if any(map(names_a_solution, titles)):
        return unmarked_solution(at)
    if any(map(_HIDDEN.fullmatch, names)) or re.search(r"(?:when|unless)-(?:profile|meta)", header):
        return unmarked_notes(at)
    return _finding(line.strip(), names[0], at, _ADMONITION)


def _finding(typed: str, name: str, at: Location, otherwise: str) -> Finding:
    hint = next((h for names, h in _INSTEAD.items() if re.fullmatch(names, name)), otherwise)
    return foreign_syntax(typed, at, hint)


def foreign_syntax(typed: str, at: Location, hint: str) -> Finding:
    message = f"`{typed.strip('`~')[:60]}` is Quarto's or MyST's syntax, which is not read here."
    return FOREIGN_SYNTAX.at(at, message, hint)
