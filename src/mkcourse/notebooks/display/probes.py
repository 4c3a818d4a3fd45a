"""Probes: code that runs straight after a cell, to read its value or its slider's frames."""

import re
from functools import cache
from importlib.resources import files

from mkcourse.notebooks.display import kernel
from mkcourse.notebooks.model import Cell

SLIDER_LINE = re.compile(r"^# ?\| ?slider *:(.*)", re.MULTILINE)


def probe_for(cell: Cell) -> str | None:
    """The probe's source, if the cell needs one. It binds no name, and has at most one output."""
    if "slider" in cell.options:
        return _probe(
            ["shapes", "scales", "chart", "pictures", "slider"],
            code=cell.code,
            expression=_expression(cell),
        )
    if cell.is_inline:
        return _probe(["inline"])
    return _probe(["values"]) if "label" in cell.options else None


def _expression(cell: Cell) -> str:
    option, line = cell.options["slider"], SLIDER_LINE.search(cell.source)
    if isinstance(option, str):
        return option
    # YAML reads `[1e-3, 1e-2]` as two strings.
    return (line[1].strip() if line else "") or repr(option)


def _probe(names: list[str], **arguments: str) -> str:
    return probe([f"{kernel.__name__}.{name}" for name in names], **arguments)


def probe(modules: list[str], **arguments: object) -> str:
    """Code that calls `read` in the last of our `modules`, in a kernel that need not have them."""
    sources = {name: _source(name) for name in modules}
    script = f"{_source(f'{kernel.__name__}.report')}\nreport({sources!r}, {arguments!r})"
    return f"__import__('builtins').exec({script!r}, {{}})"


@cache
def _source(module: str) -> str:
    package, _, name = module.rpartition(".")
    return (files(package) / f"{name}.py").read_text(encoding="utf-8")
