"""The part of a notebook that decides its outputs. Prose and cell numbers are no part of it."""

import ast
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from mkcourse.cache import digest
from mkcourse.exercises.discovery import find_exercises
from mkcourse.exercises.proof import trial_code
from mkcourse.findings import Location
from mkcourse.notebooks.display.probes import probe_for
from mkcourse.notebooks.inline_values import code_for
from mkcourse.notebooks.model import Cell, Notebook

PROOF = "exercises"  # the `part` that proves them
PYPLOT = "matplotlib.pyplot"
INERT_PACKAGES = sys.stdlib_module_names | {"IPython", "matplotlib", "numpy"}
INERT_MAGIC = re.compile(r"^%matplotlib +inline *$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Step:
    """One piece of code for the kernel: a cell's, or that of the probe that follows the cell."""

    cell: Cell
    code: str
    is_probe: bool = False
    is_proved: bool = False  # an exercise's check, whose failure its proof reports better

    @property
    def must_raise(self) -> bool:
        return "raises-exception" in self.cell.tags and not self.is_probe

    @property
    def may_raise(self) -> bool:
        is_allowed = str(self.cell.options.get("error")).lower() == "true"  # Quarto's option
        return self.must_raise or self.is_proved or (is_allowed and not self.is_probe)

    def at(self, line: int | None) -> Location:
        """The location in the notebook of a line of `code`."""
        if line is None or self.is_probe or self.cell.is_inline:
            return self.cell.at()
        return self.cell.at(self.cell.source.count("\n") - self.code.count("\n") + line)


@dataclass(frozen=True, slots=True)
class Program:
    """The code for one kernel."""

    path: str
    kernel_name: str
    language: str
    steps: tuple[Step, ...]
    part: str = ""  # which of its page's programs it is, if it is not the main one

    @classmethod
    def all_of(cls, notebook: Notebook) -> list["Program"]:
        """One for each language in which the notebook has code to run, and one for exercises."""
        cells = {cell.number: cell for cell in notebook.cells if "skip-execution" not in cell.tags}
        exercises = [each for each in find_exercises(notebook) if cells.keys() >= each.cells]
        checks = {number for each in exercises for number in each.check_cells}
        steps: dict[str, list[Step]] = defaultdict(list)
        for cell in cells.values():
            if cell.kind == "code" and cell.code.strip():
                language = cell.language or notebook.language
                code = code_for(cell) if cell.is_inline else re.sub(r"\A\s*\n", "", cell.code)
                steps[language].append(Step(cell, code, is_proved=cell.number in checks))
                if language == "python" and (probe := probe_for(cell)):
                    steps[language].append(Step(cell, probe, is_probe=True))
        path, name = notebook.path, str(notebook.kernelspec.get("name") or "")
        programs = [
            cls(path, name, language, tuple(own))
            if language == notebook.language
            else cls(path, "", language, tuple(own), part=language)
            for language, own in steps.items()
        ]
        # In a kernel of their own, since a learner's browser will not have run the page.
        trials = (Step(cells[e.editor_cells[0]], trial_code(e), is_probe=True) for e in exercises)
        for python in [each for each in programs if each.is_python and exercises]:
            programs.append(replace(python, steps=tuple(trials), part=PROOF))
        return programs

    @property
    def name(self) -> str:
        """Unique in the course."""
        return f"{self.path} ({self.part})" if self.part else self.path

    @property
    def key(self) -> str:
        steps = (
            f"{step.may_raise} {step.must_raise} {step.is_probe} {step.code}" for step in self.steps
        )
        return digest(self.name, self.kernel_name, self.language, *steps)

    @property
    def folder(self) -> str:
        return str(PurePosixPath(self.path).parent)

    @property
    def is_python(self) -> bool:
        return self.language == "python"

    @property
    def first_imports(self) -> tuple[str, ...]:
        """The slow modules that it imports before it does anything else.

        Nothing in the notebook can have affected those imports, so they can be done beforehand.
        """
        imported = set()
        for statement in (each for step in self.steps for each in _statements(step.code)):
            match statement:
                case ast.Import(names=names):
                    modules = {alias.name for alias in names}
                case ast.ImportFrom(module=str(module), names=names, level=0):
                    modules = {module, *(f"{module}.{alias.name}" for alias in names)}
                case ast.Expr(value=ast.Constant()):
                    continue
                case _:
                    break
            if not {module.partition(".")[0] for module in modules} <= INERT_PACKAGES:
                break
            imported |= modules
        if PYPLOT in imported:
            return ("numpy.random", PYPLOT, "matplotlib.backends.backend_agg")
        return ("numpy.random",) if "numpy" in imported else ()


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(INERT_MAGIC.sub("", code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [ast.Pass()]  # a magic, which could do anything
