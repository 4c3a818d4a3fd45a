"""The `table`, `list-table` and `csv-table` directives."""

import csv

from mkcourse.scaffold.importing.markup import common, includes, write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.list_tables import table_of_lists
from mkcourse.scaffold.importing.markup.myst.directive import Directive


def table(c: Converter, d: Directive) -> str:
    return _captioned(c, d, c.blocks(d.body, d.at))


def list_table(c: Converter, d: Directive) -> str:
    has_header = d.text("header-rows") not in ("", "0")
    return _captioned(c, d, table_of_lists(c, d.body, d.at, has_header=has_header))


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
