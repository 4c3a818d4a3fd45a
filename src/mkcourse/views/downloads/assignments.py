"""An assignment's two notebooks: the learner's, and the instructor's with the solutions.

Both have the same graded cells under the same ids, so nbgrader grades the one against the other.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from mkcourse.course.model import Page
from mkcourse.course.source import Visibility
from mkcourse.linking.site import Site
from mkcourse.markup import nodes
from mkcourse.notebooks.hiding import is_code_withheld
from mkcourse.notebooks.model import Cell
from mkcourse.solution_regions import TEXT_STUB
from mkcourse.views.downloads.as_notebook import FlatNotebook, as_notebook
from mkcourse.views.downloads.grading import (
    is_test,
    nbgrader_metadata,
    with_markers,
    without_delimiters,
)
from mkcourse.views.writers.portable import CELL_MARK, JupyterWriter

_CLOSING_STUB = re.compile(rf"(?:^|\n)(?:[ >]*\n){{0,3}}[ >]*{TEXT_STUB}\Z")
_FIRST_NUMBER = 1_000_000  # of the cells that are set apart: above any that a page has


class AssignmentWriter(JupyterWriter):
    """Sets private prose apart in cells of its own, since nbgrader hides and grades whole cells.

    A solution in prose is a written answer, for which the learner's notebook has a cell too. One
    that only explains a coding exercise is not.
    """

    def __init__(self, site: Site, page: Page, visible: frozenset[Visibility]) -> None:
        super().__init__(site, page)
        self.visible = visible
        self.written_answers: set[int] = set()
        self._is_in_coding_exercise = False
        self._held_code: list[str] | None = None  # the cells inside the prose being set apart

    def write_statement(self, node: nodes.Statement) -> str:
        was_inside = self._is_in_coding_exercise
        self._is_in_coding_exercise |= _has_cells(node.body)
        html = super().write_statement(node)
        self._is_in_coding_exercise = was_inside
        return html

    def write_code_cell(self, node: nodes.CodeCell) -> str:
        if self._held_code is None:
            return super().write_code_cell(node)
        self._held_code.append(super().write_code_cell(node))
        return ""

    def write_private(self, node: nodes.Private) -> str:
        if self._held_code is not None:
            return super().write_private(node)
        self._held_code = []
        is_visible = node.visibility in self.visible
        prose = self.write(node.body) if is_visible else TEXT_STUB
        # A hidden check keeps its place in the learner's notebook.
        held = self._held_code if is_visible else self._marks(node.body)
        self._held_code = None
        is_answer = node.visibility == "solution" and not self._is_in_coding_exercise
        if not _has_prose(node.body) or not (is_visible or is_answer):
            return "".join(held)
        number = _FIRST_NUMBER + len(self.set_apart)
        self.set_apart[number] = prose
        self.written_answers |= {number} if is_answer else set()
        return str(self.html.value(CELL_MARK.format(number), True)) + "".join(held)

    def _marks(self, parts: nodes.Parts) -> list[str]:
        cells = (part for part, _ in nodes.walk(parts) if isinstance(part, nodes.CodeCell))
        return [JupyterWriter.write_code_cell(self, cell) for cell in cells]


def _has_cells(parts: nodes.Parts) -> bool:
    return any(isinstance(part, nodes.CodeCell) for part, _ in nodes.walk(parts))


def _has_prose(parts: Iterable[str | nodes.Node]) -> bool:
    prose = (part for part in parts if not isinstance(part, nodes.CodeCell))
    return any(isinstance(part, nodes.Node) or nodes.strip_tags(part).strip() for part in prose)


def assignment_notebook(site: Site, page: Page, visible: frozenset[Visibility]) -> FlatNotebook:
    """The instructor's if solutions are `visible`, and else the learner's."""
    writer, document = AssignmentWriter(site, page, visible), site.documents[page.path]
    flat, answers = as_notebook(writer), writer.written_answers
    # An answer's own cell takes the place of the stub before it.
    texts = {n: t if n in answers else _CLOSING_STUB.sub("", t) for n, t in flat.markdown.items()}
    markdown = {number: without_delimiters(text) for number, text in texts.items() if text}
    # The first answer in a Markdown cell takes over that cell's id and points.
    typed = {cell.start: cell.nbgrader for cell in document.outer_cells}

    cells = list(flat.notebook.cells)
    for place, cell in enumerate(cells):
        is_private = cell.number in writer.set_apart or cell.visibility != "public"
        if cell.kind == "code":
            cells[place] = _for_grading(site, cell, document.notebook.language, visible)
        elif cell.number in answers:
            cells[place] = replace(cell, nbgrader=typed.pop(cells[place - 1].start, {}))
        elif cell.number in markdown and is_private and "solution" in visible:
            cells[place] = _as_comments(cell, markdown.pop(cell.number))
    graded = [cell for cell in cells if cell.kind == "code" or cell.number in answers]
    metadata = nbgrader_metadata(graded, answers, document.exercises, page.front.points)
    cells = [replace(cell, options={}) if is_test(cell) else cell for cell in cells]
    return flat._replace(
        notebook=replace(flat.notebook, cells=tuple(cells)),
        markdown=markdown,
        metadata={number: {"nbgrader": each} for number, each in metadata.items()},
    )


def _as_comments(cell: Cell, prose: str) -> Cell:
    """nbgrader keeps a cell from learners only if it is code, or is graded."""
    code = "\n".join(f"# {line}".rstrip() for line in prose.split("\n"))
    return Cell(cell.number, "code", code, cell.start, visibility="solution")


def _for_grading(site: Site, cell: Cell, language: str, visible: frozenset[Visibility]) -> Cell:
    if is_test(cell):
        cell = replace(cell, source=cell.code, tags=cell.tags - {"skip-execution"})
        if is_code_withheld(cell):
            cell = replace(cell, visibility="solution", stub="")
    if "solution" in visible and (cell.visibility != "public" or is_test(cell)):
        cell = replace(cell, source=with_markers(cell, language))
    if is_test(cell) and not cell.stub:  # nbgrader puts hidden tests back only into their own cell
        cell = replace(cell, stub=f"# {site.words['hidden_checks']}")
    return cell
