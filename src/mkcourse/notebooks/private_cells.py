"""Which of a notebook's cells are private, by our tag and by nbgrader's and otter's conventions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mkcourse.findings import Finding
from mkcourse.notebooks.model import Cell
from mkcourse.solution_regions import (
    TEXT_STUB,
    boundary,
    code_stub,
    learner_code,
    unclosed,
)
from mkcourse.solution_titles import names_a_solution

_SOLUTION_TAGS = {"solution", "otter-assign-solution-cell"}
_OTTER_FENCE = re.compile(r"^[ \t]*```otter[ \t]*\n(.*\n)(?:.*\n)*?[ \t]*```[ \t]*$", re.MULTILINE)
_TESTS_BOUNDARY = re.compile(r"^#\s+(begin|end)\s+tests\b", re.IGNORECASE | re.MULTILINE)
_HIDDEN_TEST = re.compile(
    r"#+ *(?:hidden tests?|(?-i:HIDDEN|IGNORE)|ignore|hidden(?=(?s:.*)(?:assert|test)))"
    r" *#* *(?:\n|\Z)"
    r"|.*# *begin *test *config(?s:.*)^hidden: *(?:true|yes)\b",
    re.IGNORECASE | re.MULTILINE,
)
_SOLUTION_PROSE = re.compile(r"\s*(?:\*\*SOLUTION:?\*\*|# ?\| *tags:.*\b(?i:solution)\b)")
# The learner's version of a graded cell, with nothing after nbgrader's stub.
_UNANSWERED = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*\Z")
_HIDDEN_AMONG_TESTS = re.compile(r"#.*\bhidden\b", re.IGNORECASE)


def with_visibility(
    cells: Sequence[Cell], metadata: Sequence[Mapping[str, Any]], language: str
) -> tuple[list[Cell], list[Finding]]:
    """The cells, each with its `visibility` and `stub`. otter's blocks span several cells."""
    marked, findings = [], []
    block: tuple[re.Match[str], Cell] | None = None
    is_among_tests = False
    for cell, own in zip(cells, metadata, strict=True):
        if cell.kind != "code" and (sides := _TESTS_BOUNDARY.findall(cell.source)):
            is_among_tests = sides[-1].lower() == "begin"
        cell = _without_otter_fences(cell)
        if marker := _lone_marker(cell):
            is_begin = marker["side"].lower() != "end"
            if is_begin == bool(block):
                findings.append(_unclosed(*(block or (marker, cell))))
            block = (marker, cell) if is_begin else None
            marked.append(replace(cell, kind="raw"))
            continue
        in_block = bool(block) and "otter-include" not in cell.tags
        is_graded = _setting(own, "nbgrader", "solution") == "true"
        is_answer = in_block or (is_graded and not _UNANSWERED.search(cell.source))
        cell, faults = _with_stub(cell, language, is_answer=is_answer)
        if _setting(own, "slideshow", "slide_type") == "notes":
            cell = replace(cell, visibility="notes", stub="")
        elif _is_solution(cell, own) or _is_hidden_test(cell, is_among_tests):
            cell = replace(cell, visibility="solution", stub="")
        elif in_block and cell.kind == "markdown":
            is_first = marked[-1].kind != "markdown"
            cell = replace(cell, visibility="solution", stub=TEXT_STUB * is_first)
        marked.append(cell)
        findings += faults
    return marked, findings + ([_unclosed(*block)] if block else [])


def _with_stub(cell: Cell, language: str, *, is_answer: bool) -> tuple[Cell, Sequence[Finding]]:
    """An answer that marks no solution inside it is a solution as a whole."""
    lines = cell.code.split("\n")
    has_region = any(m and m["kind"].lower() == "solution" for m in map(boundary, lines))
    if cell.kind != "code":  # the regions of prose become solution blocks, as in any page
        is_whole = is_answer and not has_region
        return replace(cell, visibility="solution", stub=TEXT_STUB) if is_whole else cell, ()
    options = cell.option_lines
    learner = learner_code(cell.code, language, lambda line: cell.at(options + line))
    has_solution = has_region or any("solution" in lines[n].lower() for n in learner.withheld)
    stub = code_stub(language) if is_answer and not has_solution else learner.text
    if is_answer or learner.withheld:
        cell = replace(cell, visibility="solution", stub=stub.strip("\n"))
    return cell, learner.findings


def _is_solution(cell: Cell, metadata: Mapping[str, Any]) -> bool:
    """By a tag, the exercise extensions' metadata, a script cell's title, or otter's prose."""
    is_folded = "hidden" in (_setting(metadata, "solution"), _setting(metadata, "solution2"))
    is_task = any(key.endswith("_first") for key in metadata)  # it has the button that unfolds them
    return bool(
        cell.tags & _SOLUTION_TAGS
        or (is_folded and not is_task)
        or names_a_solution(str(metadata.get("title", "")))
        or (cell.kind == "markdown" and _SOLUTION_PROSE.match(cell.source))
    )


def _is_hidden_test(cell: Cell, is_among_tests: bool) -> bool:
    code = cell.code.lstrip() if cell.kind == "code" else ""
    return bool(_HIDDEN_TEST.match(code) or (is_among_tests and _HIDDEN_AMONG_TESTS.match(code)))


def _lone_marker(cell: Cell) -> re.Match[str] | None:
    first, *others = cell.source.strip().split("\n")
    is_alone = not others or (cell.kind == "raw" and not any(map(boundary, others)))
    return boundary(first) if is_alone else None


def _unclosed(marker: re.Match[str], cell: Cell) -> Finding:
    return unclosed(marker, cell.at())


def _without_otter_fences(cell: Cell) -> Cell:
    """Such a fence stands for a raw cell, of which only a solution's marker matters here."""
    if cell.kind != "markdown" or "```otter" not in cell.source:
        return cell

    def marker_alone(fence: re.Match[str]) -> str:
        return (fence[1].strip() if boundary(fence[1]) else "") + "\n" * fence[0].count("\n")

    text = _OTTER_FENCE.sub(marker_alone, cell.source)
    return replace(cell, source=text, code=text)


def _setting(metadata: Any, *keys: str) -> str:
    """A nested value, with it and its keys in lower case."""
    for key in keys:
        entries = metadata.items() if isinstance(metadata, dict) else ()
        metadata = next((value for name, value in entries if name.lower() == key), None)
    return str(metadata).lower()
