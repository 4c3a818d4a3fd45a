"""A table that is typed as a list of rows, each a list of cells."""

import re
from itertools import pairwise

from mkcourse.findings import Location
from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.blocks import tokens, without_margin
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.source_tree import below


def table_of_lists(c: Converter, text: str, at: Location, *, has_header: bool) -> str:
    """Text that is not such a list is converted as it stands."""
    rows = [(first, _items(c, row)) for first, row in _items(c, text)]
    if not rows or not all(cells for _, cells in rows):
        return c.blocks(text, at)
    cells = [[c.blocks(cell, below(at, first + n)) for n, cell in row] for first, row in rows]
    return write.table(cells, has_header=has_header)


def _items(c: Converter, text: str) -> list[tuple[int, str]]:
    """The first line and the content of each item of the list in `text`."""
    lines = text.split("\n")
    items = (token for token in tokens(c.parser, lines)[0] if token.type == "list_item_open")
    starts = [item.map[0] for item in items if item.map and item.level == 1]
    if not starts or "".join(lines[: starts[0]]).strip():
        return []
    found = []
    for start, end in pairwise([*starts, len(lines)]):
        first = re.sub(r"^\s*\S+ ?", "", lines[start])
        margin = " " * max(len(lines[start]) - len(first), 2)
        rest = (without_margin(line, margin) for line in lines[start + 1 : end])
        found.append((start, "\n".join([first, *rest])))
    return found
