"""Code that is nested in Markdown, as a fenced cell or an inline value, read into `Cell`s."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from mkcourse.findings import Finding, Location
from mkcourse.notebooks.hiding import ignored_hiding, with_quarto_tags
from mkcourse.notebooks.model import Cell, ExerciseBlock
from mkcourse.notebooks.options import TAGS, check_tags, split_options, tags_of
from mkcourse.notebooks.private_cells import with_visibility

# A fixed list, so that a page means the same whichever kernels are installed.
LANGUAGE = (
    r"(?i:python|r|julia|bash|octave|matlab|sage|stata|sas|sql|scala|java|kotlin|javascript"
    r"|typescript|ruby|rust|go|haskell|ocaml|scheme|c\+\+|c)"
)
MAY_HAVE_CODE = re.compile(rf"[`~][ \t]*\{{ *{LANGUAGE}[\s,}}]")  # a quick first test


@dataclass(frozen=True, slots=True)
class NestedCode:
    """The code as it was found, and what the blocks around it say of it."""

    language: str
    source: str
    origins: tuple[Location, ...]  # of each line
    is_inline: bool = False
    visibility: str = "public"
    exercise: ExerciseBlock | None = None


def nested_cell(
    code: NestedCode, number: int, parent: Cell, defaults: Mapping[str, Any]
) -> tuple[Cell, list[Finding]]:
    """`defaults` has the options under `execute:` in the page's front matter."""
    language, start = code.language.lower(), code.origins[0]
    cell = Cell(
        number,
        "code",
        code.source,
        start,
        code=code.source,
        parent=parent.number,
        language=language,
        origins=code.origins,
        is_inline=code.is_inline,
        exercise=code.exercise,
    )
    findings: list[Finding] = []
    if code.is_inline:
        cell = with_quarto_tags(cell, {"eval": defaults.get("eval", True)})
    else:
        options, rest, findings = split_options(code.source, start)
        cell = replace(cell, options=options, code=rest, tags=tags_of(options))
        (cell,), faults = with_visibility([with_quarto_tags(cell, defaults)], [{}], language)
        findings += faults
    around = parent.visibility if code.visibility == "public" else code.visibility
    if around != "public":
        cell = replace(cell, visibility="notes" if around == "notes" else "solution", stub="")
    if not code.is_inline:
        findings += [*check_tags(cell), *ignored_hiding(cell, TAGS)]
    return cell, findings
