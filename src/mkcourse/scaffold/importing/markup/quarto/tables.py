"""Pandoc's grid, simple and multiline tables, and the captions of tables."""

import re
import textwrap
from itertools import groupby, pairwise
from unicodedata import combining, east_asian_width

from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.blocks import Block
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.spans import Attributes, split_attributes
from mkcourse.scaffold.importing.report import UNKNOWN

KINDS = ("table", "grid_table", "dashed_table")


def table(c: Converter, block: Block) -> str:
    """With its caption, if that follows."""
    body = _body(c, block)
    if not c.following or c.following[0].kind != "definition":
        return body
    caption = c.following.popleft()
    block.end = caption.end
    return _captioned(c, body, caption)


def definition(c: Converter, block: Block) -> str | None:
    """A definition, or a caption that stands before its table."""
    is_caption = block.text[0] in "Tt" or not c.previous or "{#tbl-" in block.text
    if not (c.following and c.following[0].kind in KINDS and is_caption):
        return c.item(block, ":   " * (block.text[0] == "~"))
    below = c.following.popleft()
    block.end = below.end
    return _captioned(c, _body(c, below), block)


def _captioned(c: Converter, body: str, caption: Block) -> str:
    typed, attributes = split_attributes(" " + caption.text[len(caption.token.markup) :])
    c.note_unused("table", [*attributes.classes, *attributes.values])
    return with_caption(c, body, c.inline(typed.strip()), attributes)


def with_caption(c: Converter, body: str, caption: str, attributes: Attributes) -> str:
    anchor = c.label(attributes.id, kind="table", title=caption)
    return write.captioned("table", body, caption, anchor)


def _body(c: Converter, block: Block) -> str:
    if block.kind == "table":
        return c.inline(block.text)
    lines = (
        " " * block.slack + c.typed(block, block.margin.removesuffix(" " * block.slack))
    ).split("\n")
    rows, has_header, aligned = (_grid if block.kind == "grid_table" else _dashed)(lines)
    if not rows:
        c.note(UNKNOWN, "a table with merged cells")
        return write.fence("text", block.text)
    cells = [[c.blocks(cell, c.at) for cell in row] for row in rows]
    return write.table(cells, has_header=has_header, aligned=aligned)


def _columns(line: str) -> list[str]:
    """The line with one item for each column of a monospaced screen."""
    columns: list[str] = []
    for character in line:
        if columns and (combining(character) or character in "\ufe0f\u200d"):
            columns[-1] += character
        else:
            columns += [character, ""] if east_asian_width(character) in "WF" else [character]
    return columns


def _cut(lines: list[str], edges: list[int]) -> list[str]:
    split = list(map(_columns, lines))
    texts = (["".join(line[a:b]).rstrip() for line in split] for a, b in pairwise(edges))
    return [textwrap.dedent("\n".join(cell)) for cell in texts]


def _grid(lines: list[str]) -> tuple[list[list[str]], bool, list[str]]:
    lines = [line.strip() for line in lines]
    borders = [line for line in lines if line.startswith("+")]
    edges = [found.start() for found in re.finditer(r"\+", lines[0])]
    if any(border.count("+") != len(edges) for border in borders):
        return [], False, []
    rows = []
    for is_border, group in groupby(lines, lambda line: line.startswith("+")):
        if is_border:
            continue
        split = [_grid_cells(line, edges) for line in group]
        if not all(len(cells) == len(edges) - 1 for cells in split):
            return [], False, []
        rows.append([textwrap.dedent("\n".join(cell)) for cell in zip(*split, strict=True)])
    ruler = next((border for border in borders if "=" in border), borders[0])
    aligned = [re.sub(r"[-=]+", "---", part) for part in ruler.strip("+").split("+")]
    return rows, "=" in ruler, aligned


def _grid_cells(line: str, edges: list[int]) -> list[str]:
    """By its bars, unless a cell has a bar of its own."""
    cells = line[1:].removesuffix("|").split("|")
    if len(cells) >= len(edges):
        cells = ["".join(_columns(line)[a + 1 : b]) for a, b in pairwise(edges)]
    return [cell.rstrip() for cell in cells]


def _dashed(lines: list[str]) -> tuple[list[list[str]], bool, list[str]]:
    rules = [n for n, line in enumerate(lines) if re.fullmatch(r" *-{2}[- ]*", line)]
    ruler = next(n for n in rules if " " in lines[n].strip())
    edges = [0, *[found.start() for found in re.finditer(r"-+", lines[ruler])][1:], 10_000]
    header = [line for n, line in enumerate(lines[:ruler]) if n not in rules]
    body = [line for n, line in enumerate(lines) if n > ruler and n not in rules]
    groups = [
        list(group) for has_text, group in groupby(body, lambda x: bool(x.strip())) if has_text
    ]
    groups = groups if len(groups) > 1 else [[line] for line in body if line.strip()]
    rows = [_cut(group, edges) for group in [header] * bool(header) + groups]
    return [[write.one_line(cell) for cell in row] for row in rows], bool(header), []
