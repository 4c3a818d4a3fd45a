"""Other tools' ways to hide a cell. Quarto's become our tags, and the rest are errors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mkcourse.findings import Finding, Rule, near_miss
from mkcourse.notebooks.model import Cell
from mkcourse.notebooks.options import plain_tag

IGNORED_HIDING = Rule(
    "ignored-hiding", "error", "A cell's option or tag is meant to hide it, and would not."
)

# Each of Quarto's options, and the tag that its `false` stands for.
_TAG_IF_FALSE = {
    "echo": "remove-input",
    "output": "remove-output",
    "include": "remove-cell",
    "eval": "skip-execution",
    "warning": "remove-stderr",
    "message": "remove-stderr",
}
_SHOWING = ("true", "fenced", "asis", "all")
_HIDING_NAME = re.compile(
    r"(?:hide|remove)(?:-(?:code|source|line|cells?|inputs?|outputs?))?|hidden(?:-\w+)?"
    r"|(?:solution|answer|instructor|teacher)s?(?:-(?:only|cell|key|\d+))?"
    r"|private|secret|soln?|filter-stream"
)
_HIDING_VALUE = re.compile(r"(?:results|fig-show) hide|fig-keep (?:false|none)")
_OPTION = re.compile(r"(?:^|(?<=\s))(?:#|//) ?\| ?([\w.-]+)[ :=]*(.*)")
_HINT = (
    "Tag the cell `solution` to keep it for instructors, or `remove-cell` to leave it off the page."
)


def quarto_tags(options: Mapping[str, Any]) -> frozenset[str]:
    values = {plain_tag(str(key)): str(value).lower() for key, value in options.items()}
    tags = {tag for key, tag in _TAG_IF_FALSE.items() if values.get(key) == "false"}
    return frozenset(tags | ({"hide-input"} if values.get("code-fold") == "true" else set()))


def with_quarto_tags(cell: Cell, defaults: Mapping[str, Any]) -> Cell:
    """`defaults` has the options under `execute:`, which the cell's own override."""
    options = {**defaults, **cell.options} if cell.kind == "code" else {}
    return replace(cell, tags=cell.tags | quarto_tags(options), options=options)


def is_code_withheld(cell: Cell) -> bool:
    """Quarto publishes such code nowhere, while our own tags leave it in the download."""
    is_for_an_exercise = bool(cell.tags & {"setup", "check"})  # which a learner must be able to run
    is_hidden = bool(quarto_tags(cell.options) & {"remove-input", "remove-cell"})
    return is_hidden and not is_for_an_exercise


def ignored_hiding(cell: Cell, known_tags: set[str]) -> Iterator[Finding]:
    if cell.visibility != "public" and not cell.stub:
        return
    for tag in sorted(cell.tags - known_tags):
        if _HIDING_NAME.fullmatch(tag) and not near_miss(tag, known_tags):
            yield IGNORED_HIDING.at(cell.at(), f"The tag `{tag}` hides nothing here.", _HINT)
    lines = cell.source.split("\n") if cell.kind == "code" and "|" in cell.source else []
    leading = len(lines) - (cell.code.count("\n") + 1 if cell.code else 0)
    for number, line in enumerate(lines, 1):
        if (option := _OPTION.search(line)) and (fault := _fault(cell, option, number <= leading)):
            yield IGNORED_HIDING.at(cell.at(number), *fault)


def _fault(cell: Cell, option: re.Match[str], is_leading: bool) -> tuple[str, str] | None:
    typed, key = option[0].strip(), plain_tag(option[1].replace(".", "-"))
    value = option[2].partition("#")[0].strip(" '\"").lower()
    hides = key in _TAG_IF_FALSE and value not in _SHOWING and "|" not in value  # not a table
    if not is_leading and (hides or (key == "tags" and re.search("solution|remove", value))):
        return f"`{typed}` has no effect below other code.", "Move it to the top of the cell."
    if hides and _TAG_IF_FALSE[key] not in cell.tags:
        return f"`{typed}` hides nothing here.", f"Write `#| {key}: false`."
    if value == "false" and not hides and (meant := near_miss(key, _TAG_IF_FALSE)):
        return f"There is no option `{key}`.", f"Did you mean `{meant}`?"
    is_hiding = _HIDING_NAME.fullmatch(key) and value != "false"
    if is_hiding or _HIDING_VALUE.fullmatch(f"{key} {value}"):
        return f"`{typed}` hides nothing here.", _HINT
    return None
