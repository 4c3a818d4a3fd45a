"""Which cells and outputs the `remove-…` tags leave off the page."""

from mkcourse.notebooks.model import Cell, Output


def is_removed(cell: Cell) -> bool:
    has_only_input = cell.kind != "code"
    return "remove-cell" in cell.tags or (has_only_input and "remove-input" in cell.tags)


def is_output_removed(cell: Cell, output: Output) -> bool:
    return f"remove-{output.get('name')}" in cell.tags
