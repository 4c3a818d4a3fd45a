"""Reads a page's source, which is Markdown, a notebook or a script, and gives its new text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mkcourse.findings import CannotRun, Location
from mkcourse.notebooks.learner_copies import learner_text
from mkcourse.scaffold.importing.course import Course, Page
from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst import Myst
from mkcourse.scaffold.importing.markup.quarto.deck import Deck
from mkcourse.scaffold.importing.markup.quarto.page import SLIDES, Quarto, format_of, options_of
from mkcourse.scaffold.importing.projects.model import MARKDOWN_SUFFIXES, get
from mkcourse.scaffold.importing.report import SETTING
from mkcourse.scaffold.importing.source_tree import below, load_yaml
from mkcourse.scaffold.yaml_text import dump

_FRONT_MATTER = re.compile(
    r"\A(\s*---[ \t]*\n)(?![ \t]*\n)(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M
)
_OF_A_NOTEBOOK = ("kernelspec", "mystnb")


def convert_page(course: Course, page: Page) -> str:
    text = course.tree.read(page.source)
    if page.source.endswith(MARKDOWN_SUFFIXES):
        return _markdown(course, page, text)
    return _notebook(course, page, text)


def _split(text: str, at: Location) -> tuple[dict[str, Any], str, Location]:
    """The front matter, the rest, and where that starts."""
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text, at
    meta = load_yaml(found[2], below(at, found[1].count("\n")))
    return meta, text[found.end() :], below(at, found[0].count("\n"))


def _converter(course: Course, page: Page, meta: dict[str, Any]) -> Converter:
    if course.project.tool != "Quarto":
        return Myst(course, page, meta)
    page.is_draft |= str(options_of(course, page, meta).get("draft")).lower() == "true"
    if page.path.endswith(".md") and SLIDES.fullmatch(format_of(course, page, meta)):
        page.kind, page.is_numbered = "deck", False
        return Deck(course, page, meta)
    return Quarto(course, page, meta)


def _header(c: Converter, front: dict[str, Any]) -> str:
    """Our front matter. The keys that mean nothing here are kept in it, as comments."""
    page = c.page
    keys = {"kind": page.kind, **front, "id": page.id * page.has_own_id}
    keys |= {"status": "draft" * page.is_draft, "execute": c.execute if c.cell_count else {}}
    keys = {key: value for key, value in keys.items() if value}
    if page.kind in ("module", "lesson", "deck") and not page.is_numbered:
        keys["number"] = False
    unused = {key: value for key, value in c.meta.items() if key not in c.keys}
    for key in unused:
        c.course.tree.report.add(SETTING, c.course.tree.at_key(page.source, key), key)
    lines = [dump(keys, flow=False)] if keys else []
    lines += [write.indent(dump(unused, flow=False), "# ")] if unused else []
    return "\n".join(["---", *lines, "---"]) if lines else ""


def _notice_marked_solutions(c: Converter, text: str) -> None:
    """nbgrader's and otter's marks hid nothing in the source, and would here."""
    shown = re.sub(r"(?s)<!--(?! *(?:BEGIN|END) ).*?-->", "", text)
    shown = re.sub(r"(?m)^( *)\?\?\? solution$(?:\n(?:\1 .*)?$)*", "", shown)
    if learner_text("page.py", shown).withheld:
        c.found_solution_mark()


def _markdown(course: Course, page: Page, text: str) -> str:
    meta, body, at = _split(text, course.tree.at(page.source, 1))
    c = _converter(course, page, meta)
    front, opening = c.front_matter()
    new = c.convert(body, at)
    _notice_marked_solutions(c, new)
    return write.paragraphs(_header(c, front), opening, new) + "\n"


def _notebook(course: Course, page: Page, text: str) -> str:
    notebook = _read_notebook(text, course.tree.at(page.source))
    path, cells = course.tree.at(page.source).path, notebook["cells"]
    metadata = notebook["metadata"]
    meta: dict[str, Any] = {}
    places = [Location(path, 1, number) for number in range(1, len(cells) + 1)]
    if cells and cells[0]["cell_type"] != "code":
        meta, cells[0]["source"], places[0] = _split(cells[0]["source"], places[0])
        if meta and not cells[0]["source"].strip():
            del cells[0], places[0]
    c = _converter(course, page, {k: metadata[k] for k in _OF_A_NOTEBOOK if k in metadata} | meta)
    front, opening = c.front_matter()
    new = [_text_cell("markdown", opening)] if opening else []
    for cell, at in zip(cells, places, strict=True):
        new += _converted_cell(c, cell, at)
    code = [cell for cell in cells if cell["cell_type"] == "code" and cell["source"].strip()]
    has_run = [bool(cell.get("outputs") or cell.get("execution_count")) for cell in code]
    # mystmd runs nothing unless it is asked to, and Jupyter Book runs a notebook that has a gap.
    is_complete = any(has_run) if course.project.tool == "MyST" else all(has_run)
    is_saved = bool(code) and c.uses_saved_outputs(is_complete=is_complete)
    page.has_saved_outputs = is_saved and page.source.endswith(".ipynb")
    if header := _header(c, front):
        new.insert(0, _text_cell("raw", header))
    return _written(notebook | {"cells": new}, page.path)


def _converted_cell(c: Converter, cell: dict[str, Any], at: Location) -> list[dict[str, Any]]:
    c.at, metadata = at, cell["metadata"]
    is_html = "text/html" in (metadata.get("raw_mimetype"), metadata.get("format"))
    if cell["cell_type"] == "raw" and is_html:  # the source showed it, and we show no raw cell
        cell = cell | {"cell_type": "markdown", "source": write.raw_html(cell["source"])}
    converted = c.notebook_cell(cell, at)
    if get(metadata, "nbgrader", "solution"):
        c.found_solution_mark()
    _notice_marked_solutions(c, converted[0]["source"])
    return converted


def _text_cell(kind: str, source: str) -> dict[str, Any]:
    return {"cell_type": kind, "metadata": {}, "source": source}


def _read_notebook(text: str, at: Location) -> dict[str, Any]:
    import jupytext

    try:
        if not at.path.endswith(".ipynb"):
            text = json.dumps(jupytext.reads(text, at.path.rpartition(".")[2]), default=str)
        notebook: dict[str, Any] = {"metadata": {}} | json.loads(text)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            cell["metadata"], cell["cell_type"] = (
                dict(cell.get("metadata", {})),
                str(cell["cell_type"]),
            )
    except Exception as error:  # jupytext passes on whatever its parsers raise
        hint = "Open it in Jupyter and save it again."
        raise CannotRun(f"{at}: This notebook cannot be read ({error!r:.100}). {hint}") from None
    return notebook


def _written(notebook: dict[str, Any], path: str) -> str:
    cells = list(_complete(notebook))
    if path.endswith(".ipynb"):
        cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells]
        return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n"

    import jupytext
    import nbformat

    metadata = {"jupytext": {"notebook_metadata_filter": "-all"}}
    node = nbformat.from_dict(notebook | {"cells": cells, "metadata": metadata})  # type: ignore[no-untyped-call]
    return str(jupytext.writes(node, "py:percent"))


def _complete(notebook: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The cells, with the keys that Jupyter wants in those that we have added."""
    has_ids = notebook.get("nbformat_minor", 0) >= 5
    for number, cell in enumerate(notebook["cells"]):
        unrun: dict[str, Any] = (
            {"execution_count": None, "outputs": []} if cell["cell_type"] == "code" else {}
        )
        missing = unrun | ({"id": f"imported-{number}"} if has_ids else {})
        yield cell | {key: value for key, value in missing.items() if key not in cell}
