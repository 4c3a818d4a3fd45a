"""The `table`, `list-table` and `csv-table` directives."""

import csv
import re
from itertools import pairwise

from mkcourse.scaffold.importing.markup import common, includes, write
from mkcourse.scaffold.importing.markup.blocks import tokens, without_margin
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst.directive import Directive
from mkcourse.scaffold.importing.source_tree import below


def table(c: Converter, d: Directive) -> str:
    return _captioned(c, d, c.blocks(d.body, d.at))


def list_table(c: Converter, d: Directive) -> str:
    rows = [
        [c.blocks(cell, below(d.at, first + line)) for line, cell in _items(c, row)]
        for first, row in _items(c, d.body)
    ]
    has_header = d.text("header-rows") not in ("", "0")
    return _captioned(c, d, write.table(rows, has_header=has_header) if rows else d.body)


def _items(c: Converter, text: str) -> list[tuple[int, str]]:
    """The first line and the content of each item of the list in `text`."""
    lines = text.split("\n")
    items = (token for token in tokens(c.parser, lines)[0] if token.type == "list_item_open")
    starts = [item.map[0] for item in items if item.map and item.level == 1]
    found = []
    for start, end in pairwise([*starts, len(lines)]):
        first = re.sub(r"^\s*\S+ ?", "", lines[start])
        margin = " " * max(len(lines[start]) - len(first), 2)
        rest = (without_margin(line, margin) for line in lines[start + 1 : end])
        found.append((start, "\n".join([first, *rest])))
    return found


def csv_table(c: Converter, d: Directive) -> str:
    text, header = d.body, d.text("header")
    if (name := d.text("file")) and (path := includes.find_file(c, name)):
        text = c.course.tree.read(path)
    typed = d.text("delim")
    delimiter = {"tab": "\t", "space": " ", "": ","}.get(typed, typed[:1])
    lines = f"{header}\n{text}".strip().split("\n")
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    has_header = d.text("header-rows") not in ("", "0") or bool(header)
    cells = [[c.inline(cell) for cell in row] for row in rows if row]
    return _captioned(c, d, write.table(cells, has_header=has_header))


def _captioned(c: Converter, d: Directive, body: str) -> str:
    caption, name = c.inline(d.argument), d.label()
    if caption and not name and not c.pending:
        name = common.unnamed(c, "tbl", "")
    return write.captioned("table", body, caption, c.label(name, kind="table", title=caption))
