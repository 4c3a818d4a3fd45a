"""Finds the exercises among a page's or a notebook's cells.

In a page, an exercise is an `!!! exercise` block with a cell to fill in and cells tagged `check`.
In a notebook, it is a cell with a solution region and the `check` cells after it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from mkcourse.cache import digest
from mkcourse.exercises.model import Code, Exercise
from mkcourse.findings import Location
from mkcourse.notebooks.model import Cell, ExerciseBlock, Notebook
from mkcourse.solution_regions import boundary

_DEFINED = re.compile(r"^(?:(?:async +)?def +|class +)(\w+)|^(\w+)[\w ,]*=(?!=)", re.MULTILINE)


def find_exercises(notebook: Notebook) -> tuple[Exercise, ...]:
    cells = _python_cells(notebook)
    if not any(map(is_check, cells)):
        return ()
    groups = [*_blocks(cells).values(), *_runs([cell for cell in cells if not cell.exercise])]
    found = [each for group in groups if (each := _exercise(group, cells))]
    uses = Counter(each.id for each in found)
    # Not by position, or an exercise put in above would inherit a learner's code.
    found = [each if uses[each.id] == 1 else _qualified(each) for each in found]
    return tuple(_numbered_if_alike(found))


def unchecked_blocks(notebook: Notebook) -> list[Location]:
    """The exercise blocks that have a cell to fill in, and no check."""
    return [
        block.location
        for block, cells in _blocks(_python_cells(notebook)).items()
        if any(map(is_to_fill_in, cells)) and not any(map(is_check, cells))
    ]


def stray_checks(notebook: Notebook, exercises: Sequence[Exercise]) -> list[Location]:
    """The checks that belong to no exercise, though there is a cell to fill in above them."""
    owned = {number for each in exercises for number in each.check_cells}
    below = dropwhile(lambda cell: not is_to_fill_in(cell), _python_cells(notebook))
    return [cell.at() for cell in below if is_check(cell) and cell.number not in owned]


def is_check(cell: Cell) -> bool:
    return "check" in cell.tags


def is_to_fill_in(cell: Cell) -> bool:
    return bool(cell.stub) and not is_check(cell)


def _python_cells(notebook: Notebook) -> list[Cell]:
    """Only Python runs in a browser, so other languages have no exercises."""
    cells = (cell for cell in notebook.cells if cell.kind == "code" and not cell.is_inline)
    return [cell for cell in cells if (cell.language or notebook.language) == "python"]


def _blocks(cells: Sequence[Cell]) -> dict[ExerciseBlock, list[Cell]]:
    blocks = defaultdict(list)
    for cell in cells:
        if cell.exercise:
            blocks[cell.exercise].append(cell)
    return blocks


def _runs(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Each cell to fill in, with the checks that follow it before any other code."""
    run: list[Cell] = []
    for cell in cells:
        if run and is_check(cell):
            run.append(cell)
        else:
            yield run
            run = [cell] if is_to_fill_in(cell) else []
    yield run


def _exercise(group: Sequence[Cell], page: Sequence[Cell]) -> Exercise | None:
    places = [place for place, cell in enumerate(group) if is_check(cell)]
    if not places:
        return None
    group, rest = group[: places[-1] + 1], group[places[-1] + 1 :]
    stubs = [place for place, cell in enumerate(group) if is_to_fill_in(cell)]
    # What is not a check goes to the learner's editor, from the first stub on.
    own = [cell for cell in group if _learner_text(cell) and not is_check(cell)]
    edited = own[own.index(group[stubs[0]]) :] if stubs else own[-1:]
    if not edited:
        return None
    # With no region, the solution may be a cell of its own, as in a `??? solution`.
    apart = [c for c in (*group, *rest) if not (stubs or _learner_text(c) or is_check(c))]
    given = {cell.number for cell in own} - {cell.number for cell in edited}
    given |= {cell.number for cell in page if "setup" in cell.tags and cell not in edited}
    setup = [cell for cell in page if cell.number in given and _learner_text(cell)]
    checks = list(filter(is_check, group))
    stub = _joined([_code(cell, _learner_text(cell)) for cell in edited])
    return Exercise(
        id=_label(edited[0]) or "-".join(_names(stub.text)) or "exercise",
        setup=tuple(_code(cell, _learner_text(cell)) for cell in setup),
        stub=stub,
        solution=_joined([_code(cell, _unmarked(cell)) for cell in apart or edited]),
        checks=tuple(_code(cell, cell.code) for cell in checks),
        visible_checks=tuple(_code(c, text) for c in checks if _has_code(text := _learner_text(c))),
        setup_cells=tuple(cell.number for cell in setup),
        editor_cells=tuple(cell.number for cell in edited),
        check_cells=tuple(cell.number for cell in checks),
    )


def _label(cell: Cell) -> str:
    return (cell.exercise.label if cell.exercise else "") or str(cell.options.get("label", ""))


def _names(code: str) -> list[str]:
    """What the code defines: its functions and classes, or failing those its variables."""
    found = _DEFINED.findall(code)
    return [name for name, _ in found if name] or [name for _, name in found][:3]


def _qualified(exercise: Exercise) -> Exercise:
    texts = (code.text for code in (exercise.stub, *exercise.visible_checks))
    return replace(exercise, id=f"{exercise.id}-{digest(*texts)[:6]}")


def _numbered_if_alike(exercises: Sequence[Exercise]) -> Iterator[Exercise]:
    seen = Counter[str]()
    for each in exercises:
        seen[each.id] += 1
        yield each if seen[each.id] == 1 else replace(each, id=f"{each.id}-{seen[each.id]}")


def _learner_text(cell: Cell) -> str:
    return (cell.code if cell.visibility == "public" else cell.stub).strip("\n")


def _has_code(text: str) -> bool:
    return any(line.partition("#")[0].strip() for line in text.split("\n"))


def _unmarked(cell: Cell) -> str:
    return "\n".join(line for line in cell.code.split("\n") if not boundary(line)).strip("\n")


def _code(cell: Cell, text: str) -> Code:
    """Text that was made from the cell. A line that it lacks stands after the one before."""
    typed = defaultdict(list)
    for number, line in reversed(list(enumerate(cell.source.split("\n"), 1))):
        typed[line].append(number)
    places, last = [], cell.option_lines
    for line in text.split("\n"):
        numbers = typed[line]
        while numbers and numbers[-1] <= last:
            numbers.pop()
        last = numbers.pop() if numbers else last
        places.append(cell.at(max(last, 1)))
    return Code(text, tuple(places))


def _joined(codes: Sequence[Code]) -> Code:
    lines = [place for code in codes for place in (*code.lines, *code.lines[-1:] * 2)]
    return Code("\n\n\n".join(code.text for code in codes), tuple(lines[:-2]))
