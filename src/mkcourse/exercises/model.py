"""An `Exercise`: the code that a learner starts from, the solution, and the checks."""

from dataclasses import dataclass

from mkcourse.findings import Location


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    lines: tuple[Location, ...]  # where each was typed

    def at(self, line: int | None = None) -> Location:
        """The place of a line of `text`, counted from 1."""
        return self.lines[min(line or 1, len(self.lines)) - 1]


@dataclass(frozen=True, slots=True)
class Exercise:
    """`solution` and `checks` are private. A learner may have all the rest."""

    id: str  # unique in its page, and the same whatever its prose says
    setup: tuple[Code, ...]  # runs first
    stub: Code
    solution: Code
    checks: tuple[Code, ...]  # whole, with their hidden tests
    visible_checks: tuple[Code, ...]  # less their hidden tests, and those with nothing else
    # The numbers of the cells that those come from.
    setup_cells: tuple[int, ...] = ()
    editor_cells: tuple[int, ...] = ()
    check_cells: tuple[int, ...] = ()

    @property
    def cells(self) -> set[int]:
        """Its own, which its page shows as one editor."""
        return {*self.editor_cells, *self.check_cells}
