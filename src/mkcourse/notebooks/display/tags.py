"""What a cell's tags and options leave off the page, or show in another form."""

from mkcourse.notebooks.model import Cell, Output


def is_removed(cell: Cell) -> bool:
    has_only_input = cell.kind != "code"
    return "remove-cell" in cell.tags or (has_only_input and "remove-input" in cell.tags)


def is_output_removed(cell: Cell, output: Output) -> bool:
    return f"remove-{output.get('name')}" in cell.tags


def as_asked(cell: Cell, output: Output) -> Output:
    """With Quarto's `output: asis`, what the cell prints is Markdown."""
    if output.get("name") == "stdout" and str(cell.options.get("output")).lower() == "asis":
        return {"output_type": "display_data", "data": {"text/markdown": output["text"]}}
    return output
