"""Table rows with more cells than the header, whose last ones Python-Markdown would drop."""

from collections.abc import Iterator, Sequence

from mkcourse.findings import Location, Rule
from mkcourse.markup.context import ParseContext

EXTRA_CELL = Rule("extra-table-cell", "warning", "A table's row has more cells than its header.")


def keep_every_cell(context: ParseContext, rows: Sequence[str], at: Location) -> Iterator[str]:
    """The rows have been scanned, so each bar that is left divides two cells."""
    width = len(_cells(rows[0]))
    for row in rows:
        cells = _cells(row)
        if len(cells) <= width or not "".join(cells[width:]).strip() or row is rows[1]:
            yield row
            continue
        text = context.stash.as_typed("|".join(cells[width:])).strip()
        message = f"This table's header has no column for `{text}`."
        context.report(EXTRA_CELL.at(at, message, "Add one. For a bar inside a cell, write `\\|`."))
        yield "|" + "|".join([*cells[: width - 1], "&#124;".join(cells[width - 1 :])]) + "|"


def _cells(row: str) -> list[str]:
    return row.strip().removeprefix("|").removesuffix("|").split("|")
