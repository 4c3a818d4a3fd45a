"""Any page as the flat list of cells that Jupyter opens, with the prose that its reader gets."""

import base64
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.findings import Location
from mkcourse.linking.site import Site
from mkcourse.notebooks.hiding import is_code_withheld
from mkcourse.notebooks.model import Cell, Notebook
from mkcourse.views.writers.portable import CELL_MARK, JupyterWriter, attachment_type

_MARKED_LINE = re.compile(rf"^(.*){CELL_MARK.format('([0-9]+)')}.*", re.MULTILINE)
_FOLD = re.compile(r"^[ >]*<(/?)details>$")


class FlatNotebook(NamedTuple):
    """`notebook` still has its private cells, and as nested ones those that the page does not
    show as cells. `download` leaves both out, with the data that only they read.
    """

    notebook: Notebook
    markdown: Mapping[int, str]  # the text of each Markdown cell, and under 0 of a closing one
    files: Mapping[str, bytes]  # the pictures that cannot be attachments, by path from the root
    metadata: Mapping[int, Mapping[str, Any]]  # more of it for some cells, by their numbers


def has_download(site: Site, page: Page) -> bool:
    """A notebook has one, and so has a page that shows this audience a cell's code."""
    document = site.documents[page.path]
    if page.is_notebook or not document.is_read:
        return document.is_read
    cells = (cell for cell in document.cells if cell.parent and not cell.is_inline)
    visible = (cell for cell in cells if cell.visibility in site.readers_see(page) or cell.stub)
    return not all(map(is_code_withheld, visible))


def as_notebook(writer: JupyterWriter) -> FlatNotebook:
    """Markdown is cut at each nested cell. The pieces after the first get new numbers."""
    page, document = writer.page, writer.site.documents[writer.page.path]
    markdown = dict(_markdown(writer))
    nested = {cell.number: cell for cell in document.cells if cell.parent}
    blank = Cell(0, "markdown", "", Location(page.path), language=document.notebook.language)
    nested |= {number: replace(blank, number=number) for number in writer.set_apart}
    unused = count(max((cell.number for cell in document.cells), default=0) + 1)
    cells = []
    for outer in document.outer_cells:
        for number, text in _pieces(markdown.pop(outer.number, "")):
            if cell := nested.pop(number, None):
                if cell.language != document.notebook.language:  # a notebook has one kernel
                    code = cell.code if cell.visibility in writer.visible else cell.stub
                    markdown[number] = f"````{cell.language}\n{code}\n````"
                    cell = replace(cell, kind="markdown")
                cells.append(replace(cell, parent=0))
            cells.append(replace(outer, number=next(unused)) if number else outer)
            markdown |= {cells[-1].number: text} if text else {}
    cells += nested.values()

    folder, attachments, files = posixpath.dirname(page.path), {}, {}
    for name, data in writer.pictures.items():
        if media_type := attachment_type(name):
            attachments[name] = {media_type: base64.b64encode(data).decode()}
        else:
            files[f"{folder}/{writer.picture_url(name)}"] = data
    attached: tuple[Cell, ...] = tuple(replace(cell, attachments=attachments) for cell in cells)
    return FlatNotebook(replace(document.notebook, cells=attached), markdown, files, {})


def _markdown(writer: JupyterWriter) -> Mapping[int, str]:
    """The text of each outer cell, with a mark where each nested one stands."""
    site, page = writer.site, writer.page
    cells, rendered = site.documents[page.path].outer_cells, site.rendered[page.path]
    written = {
        cell.number: str(writer.write(stub + parts))
        for cell, (stub, parts) in zip(cells, rendered.cells, strict=True)
        if cell.kind == "markdown"
    }
    written |= writer.set_apart
    if not page.is_notebook and not rendered.title:
        written[1] = str(writer.html.title(page.full_title)) + written[1]
    if references := site.citations.style.references(site.citations.keys_on(page)):
        written[0] = str(writer.html.references(references))
    return site.cache.remember(digest("markdown", repr(written)), lambda: _convert(written))


def _convert(written: dict[int, str]) -> dict[int, str]:
    from mkcourse.views.downloads.markdown import to_markdown

    return {number: text for number, html in written.items() if (text := to_markdown(html))}


def _pieces(markdown: str) -> Iterator[tuple[int, str]]:
    """The text before the first mark, under 0, and then each mark's number and what follows it."""
    first, *others = _MARKED_LINE.split(markdown)
    yield 0, _whole(first) if others else first
    for margin, number, text in zip(others[::3], others[1::3], others[2::3], strict=True):
        # What is left of a list's item would be read as code, with no item above it.
        indent = re.sub(r"[^>]", " ", margin).partition(">")[0]
        rest_of_item = re.match(rf"(?:\n{indent}.*|\n(?=\n))*", text)
        assert rest_of_item
        item = rest_of_item[0].replace(f"\n{indent}", "\n")
        yield int(number), _whole(item + text[rest_of_item.end() :])


def _whole(piece: str) -> str:
    """Less the blank lines at its ends, and with the folds closed that a cut went through."""
    lines, depth = [], 0
    for line in piece.split("\n"):
        step = 0 if not (fold := _FOLD.match(line)) else -1 if fold[1] else 1
        if depth + step >= 0:
            lines.append(line)
            depth += step
    text = re.sub(r"\A(?:[ >]*\n)+|(?:\n[ >]*)+\Z|\A[ >]*\Z", "", "\n".join(lines))
    return text.strip(" >\n") and text + "\n\n</details>" * depth
