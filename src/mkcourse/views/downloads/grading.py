"""What nbgrader needs to know of an assignment's cells: their roles, ids, points and markers."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from mkcourse.exercises.discovery import is_check
from mkcourse.exercises.model import Exercise
from mkcourse.notebooks.model import Cell
from mkcourse.solution_regions import boundary, learner_code

SCHEMA_VERSION = 3
_DELIMITER = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def is_test(cell: Cell) -> bool:
    """Whether it is graded by running it: by our tag, nbgrader's metadata or its hidden tests."""
    if cell.kind != "code" or cell.is_inline:
        return False
    marked = {m["kind"][:3].lower() for m in map(boundary, cell.code.split("\n")) if m}
    is_graded = cell.nbgrader.get("grade") or ("hid" in marked and "sol" not in marked)
    return is_check(cell) or bool(is_graded and not cell.nbgrader.get("solution"))


def stated_points(cell: Cell) -> Any:
    """From `#| points: 5` or nbgrader's own metadata, as typed; None if it has none."""
    return cell.options.get("points", cell.nbgrader.get("points"))


def valid_points(cell: Cell) -> float | None:
    points = stated_points(cell)
    return points if type(points) in (int, float) and 0 <= points < math.inf else None


def nbgrader_metadata(
    cells: Sequence[Cell],
    written: Collection[int],
    exercises: Sequence[Exercise],
    total: float | None,
) -> dict[int, dict[str, Any]]:
    """Each graded or private cell's, by its number. `written` has the answers in prose."""
    tests = list(filter(is_test, cells))
    answers = [cell for cell in cells if cell.number in written]
    # A cell to fill in is marked by hand too if it has points of its own.
    by_hand = [c for c in cells if c.kind == "code" and c.stub and valid_points(c) is not None]
    points = _shared_out(total, tests, answers, [c for c in by_hand if not is_test(c)])
    private = {cell.number for cell in cells if cell.visibility != "public" and not cell.is_inline}
    marked = [cell for cell in cells if cell.number in private or cell.number in points]
    return {
        cell.number: {
            "schema_version": SCHEMA_VERSION,
            "grade_id": grade_id,
            "grade": cell.number in points,
            "solution": not is_test(cell),
            "locked": is_test(cell),
            **({"points": points[cell.number]} if cell.number in points else {}),
        }
        for cell, grade_id in zip(marked, _grade_ids(marked, written, exercises), strict=True)
    }


def _shared_out(
    total: float | None, tests: list[Cell], answers: list[Cell], by_hand: list[Cell]
) -> dict[int, float]:
    """The tests that state no points share what is left; failing those, the written answers."""
    points = {cell.number: valid_points(cell) or 0 for cell in (*tests, *answers, *by_hand)}
    unstated = (
        [cell for cell in group if valid_points(cell) is None] for group in (tests, answers)
    )
    sharing = next(filter(None, unstated), [])
    left = len(sharing) if total is None else max(total - sum(points.values()), 0)
    for place, cell in enumerate(sharing):  # in hundredths, so that they add up
        before, after = (round(100 * left * n / len(sharing)) for n in (place, place + 1))
        points[cell.number] = (after - before) / 100
    return points


def _grade_ids(
    cells: Sequence[Cell], written: Collection[int], exercises: Sequence[Exercise]
) -> Iterator[str]:
    """An exercise's cells are named after it, so that a new one takes no other's id."""
    owners = {n: each.id for each in exercises for n in (*each.editor_cells, *each.check_cells)}
    seen = Counter[str]()
    for cell in cells:
        role = "answer" if cell.stub or cell.number in written else "solution"
        parts = [owners.get(cell.number), "check" if is_test(cell) else role]
        own = str(cell.nbgrader.get("grade_id") or "")
        name = re.sub(r"[^A-Za-z0-9_-]", "_", own or "-".join(filter(None, parts)))
        seen[name] += 1
        yield name if own and seen[name] == 1 else f"{name}-{seen[name]}"


def with_markers(cell: Cell, language: str) -> str:
    """Its code, with nbgrader's own markers around each run of lines that learners do not get.

    nbgrader knows none of the other marks, and would hand out what they hide.
    """
    lines = cell.code.split("\n")
    learner = learner_code(cell.code, language, cell.at)
    hidden: Collection[int] = learner.withheld
    if cell.visibility != "public" and cell.stub != learner.text.strip("\n"):
        hidden = range(len(lines))
    region, marked = "HIDDEN TESTS" if is_test(cell) else "SOLUTION", []
    for is_hidden, indexes in groupby(range(len(lines)), lambda index: index in hidden):
        run = [lines[index] for index in indexes]
        code = [without_delimiters(line) for line in run if not _is_only_a_marker(line)]
        start = run[0].removesuffix(run[0].lstrip()) + "###"
        marked += [f"{start} BEGIN {region}", *code, f"{start} END {region}"] if is_hidden else code
    return "\n".join(marked)


def without_delimiters(text: str) -> str:
    """nbgrader takes these words for markers wherever they stand, but only in capitals."""
    return _DELIMITER.sub(lambda found: found[0].lower(), text)


def _is_only_a_marker(line: str) -> bool:
    marker = boundary(line)
    return bool(marker and not line[: marker.start()].strip(" \t#"))
