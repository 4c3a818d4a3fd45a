"""What a labelled cell gives to the pages that embed it."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from click import unstyle
from markupsafe import escape

from mkcourse.notebooks.display.kernel.values import plain_values
from mkcourse.notebooks.display.outputs import CellOutput
from mkcourse.notebooks.model import Cell


@dataclass(frozen=True, slots=True)
class Embeddable:
    """A cell's output in the form in which another page embeds it."""

    kind: Literal["value", "figure", "table"]
    html: str
    caption: str  # Markdown
    cell: int


def option_text(cell: Cell, *names: str) -> str:
    """The value of the first of these options that the cell has, or ""."""
    values = [cell.options[name] for name in names if cell.options.get(name) is not None]
    return str(values[0]).strip() if values else ""


def embeddables(
    cell: Cell,
    outputs: Sequence[CellOutput],
    values: Mapping[str, str] | None,
    render: Callable[[Sequence[CellOutput]], str],
) -> dict[str, Embeddable]:
    """What a cell offers for embedding, by the suffix after its label: "" or ".key".

    `values` comes from the probe, and is None for saved outputs.
    """

    def block(parts: Sequence[CellOutput]) -> Embeddable:
        is_figure = "fig-cap" in cell.options and "tbl-cap" not in cell.options
        caption = option_text(cell, "tbl-cap", "fig-cap")
        return Embeddable("figure" if is_figure else "table", render(parts), caption, cell.number)

    def text(plain: str) -> Embeddable:
        if "\n" in plain.strip():
            return block([CellOutput("text", plain.strip("\n"))])
        return Embeddable("value", str(escape(unstyle(plain).strip())), "", cell.number)

    result = next((output for output in outputs if output.is_result), None)
    if result and values is None and result.form == "text":
        values = _saved_values(result.text)
    found = {key: text(plain) for key, plain in (values or {}).items()} if result else {}

    if figure := "".join(output.text for output in outputs if output.form == "image"):
        return found | {"": Embeddable("figure", figure, option_text(cell, "fig-cap"), cell.number)}
    if rich := [output for output in outputs if output.form in ("html", "markdown", "controls")]:
        return {"": block(rich)} | found
    texts = [result] if result else [each for each in outputs if each.form in ("stdout", "text")]
    if texts:
        return {"": text("\n".join(output.text for output in texts))} | found
    return {"": block(outputs)} if any(output.form == "error" for output in outputs) else {}


def _saved_values(representation: str) -> dict[str, str]:
    """The values that the probe would have read, recovered from a saved result's `repr`."""
    try:
        return plain_values(ast.literal_eval(re.sub(r"np\.\w+\((.*?)\)", r"\1", representation)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return {}
