"""A notebook as students take it away: it runs by itself, and holds nothing private."""

import io
import json
import posixpath
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from mkcourse.findings import Location
from mkcourse.notebooks.display.tags import is_removed
from mkcourse.notebooks.hiding import is_code_withheld
from mkcourse.notebooks.imports import HELPERS, imported
from mkcourse.notebooks.learner_copies import learner_copy
from mkcourse.notebooks.model import Cell, Notebook, Run
from mkcourse.notebooks.private_code import public_inputs

PYTHON_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
PROSE_CELL = re.compile(rb"# ?%%.*\[(markdown|md|raw)\]")
DEFINITION = re.compile(r"\b(?:def|class|import|function) (.*)|^(.*?)(?:=|<-)", re.MULTILINE)
UNIX = 3  # a zip file names the system that made it


def download(
    notebook: Notebook,
    run: Run,
    markdown: Mapping[int, str],
    root: Path,
    *,
    visible: Collection[str],
    shows_solutions_in: Callable[[str], bool],
    extra_files: Mapping[str, bytes],
    metadata: Mapping[int, Mapping[str, Any]],
) -> tuple[str, bytes]:
    """The name and content of an .ipynb file, or of a .zip file if it needs other files too.

    `markdown` has the text of each Markdown cell, and under 0 that of a closing cell.
    `visible` has the visibilities of the cells that the reader may see.
    `metadata` is added to that of the cells with those numbers.
    """
    cells = [cell if cell.visibility in visible else _stub(cell) for cell in notebook.cells]
    cells = [cell for cell in cells if cell.visibility in visible or cell.stub]
    cells = _without_unneeded([cell for cell in cells if not cell.parent])
    path = PurePosixPath(notebook.path).with_suffix(".ipynb")
    needed = public_inputs(notebook, run, root, visible) & _read_by(cells, run, root)
    document = _document(
        notebook, [*_finding_helpers(notebook, needed), *cells], markdown, metadata
    )
    files = {
        name: _code_alone(name, _content(name, file, shows_solutions_in(name)))
        for name, file in _files(root, needed - {notebook.path, str(path)})
    }
    # A folder wherever it will list or save files. What it merely listed may be private.
    folders = {PurePosixPath(name) for name in needed if name.endswith("/")}
    folders |= {PurePosixPath(name).parent for name in run.written}
    files |= {f"{folder}/": b"" for folder in folders - {path.parent}} | dict(extra_files)
    files = {name: content for name, content in files.items() if _is_public(PurePosixPath(name))}
    if not files:
        return path.name, document
    return f"{path.stem}.zip", _archive(path.stem, {**files, str(path): document})


def _stub(cell: Cell) -> Cell:
    return replace(cell, source=cell.stub, code=cell.stub)


def _without_unneeded(cells: list[Cell]) -> list[Cell]:
    """Code that Quarto's options hide comes along only if later code uses a name that it binds."""
    kept: list[Cell] = []
    used: set[str] = set()
    for cell in reversed(cells):
        if cell.kind == "code":
            bound = re.findall(r"\w+", " ".join(map("".join, DEFINITION.findall(cell.code))))
            if is_code_withheld(cell) and used.isdisjoint(bound):
                continue
            used.update(re.findall(r"\w+", cell.code))
        kept.append(cell)
    return kept[::-1]


def _read_by(cells: list[Cell], run: Run, root: Path) -> frozenset[str]:
    """Code that is left out leaves its data out too. Python reads a shared module only once."""
    code = "\n".join(cell.code for cell in cells if cell.kind == "code")
    own = (run.inputs.get(number, ()) for number in (0, *(cell.number for cell in cells)))
    return imported(root, code, frozenset[str]().union(*run.inputs.values())).union(*own)


def _finding_helpers(notebook: Notebook, needed: Collection[str]) -> list[Cell]:
    """A first cell that lets Python import from `notebooks/`, as it could in the build."""
    folder = posixpath.dirname(notebook.path)
    helpers = [name for name in needed if name.startswith(f"{HELPERS}/") and name.endswith(".py")]
    if notebook.language != "python" or all(name.startswith(f"{folder}/") for name in helpers):
        return []
    code = f'import sys\n\nsys.path.append("{posixpath.relpath(HELPERS, folder or ".")}")'
    return [Cell(-1, "code", code, Location(notebook.path), code=code)]


def _document(
    notebook: Notebook,
    cells: list[Cell],
    markdown: Mapping[int, str],
    added: Mapping[int, Mapping[str, Any]],
) -> bytes:
    # A removed code cell stays, since later cells may need what it defines.
    entries = [
        _entry(cell, markdown.get(cell.number, cell.source), added.get(cell.number, {}))
        for cell in cells
        if cell.kind == "code" or (cell.number in markdown and not is_removed(cell))
    ]
    if markdown.get(0):
        entries.append({"cell_type": "markdown", "metadata": {}, "source": markdown[0]})
    for number, entry in enumerate(entries, 1):
        entry |= {"id": f"cell-{number}", "source": entry["source"].splitlines(keepends=True)}
    metadata = {"kernelspec": _kernel(notebook), "language_info": {"name": notebook.language}}
    document = {"cells": entries, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    text = json.dumps(document, ensure_ascii=False, indent=1, sort_keys=True)
    return f"{text}\n".encode(errors="replace")


def _entry(cell: Cell, source: str, added: Mapping[str, Any]) -> dict[str, Any]:
    metadata = {**added, "tags": sorted(cell.tags)} if cell.tags else dict(added)
    entry: dict[str, Any] = {"cell_type": cell.kind, "metadata": metadata, "source": source}
    if cell.kind == "code":
        return entry | {"execution_count": None, "outputs": []}
    used = {name: data for name, data in cell.attachments.items() if _mentions(source, name)}
    return entry | ({"attachments": used} if used else {})


def _mentions(source: str, attachment: str) -> bool:
    return f"attachment:{attachment}" in unquote(source)


def _kernel(notebook: Notebook) -> Mapping[str, str]:
    """The name of an author's Python environment means nothing on a student's machine."""
    if notebook.language == "python":
        return PYTHON_KERNEL
    return {key: str(notebook.kernelspec.get(key, notebook.language)) for key in PYTHON_KERNEL}


def _is_public(path: PurePosixPath) -> bool:
    return not path.is_absolute() and not any(
        part.startswith(".") or part == "__pycache__" for part in path.parts
    )


def _files(root: Path, names: Collection[str]) -> Iterator[tuple[str, Path]]:
    root = root.resolve()
    for name in names:
        file = (root / name).resolve()  # a link may lead outside, or to a hidden file
        is_inside = file.is_relative_to(root) and file.is_file()
        if is_inside and _is_public(PurePosixPath(file.relative_to(root).as_posix())):
            yield name, file


def _content(name: str, file: Path, with_solutions: bool) -> bytes:
    copy = None if with_solutions else learner_copy(name, file)[0]
    return file.read_bytes() if copy is None else copy


def _code_alone(name: str, content: bytes) -> bytes:
    """A helper may itself be a notebook, whose prose may hold solutions and comments too."""
    if name.lower().endswith(".py"):
        parts = re.split(rb"(?m)^(?=# ?%%)", content)
        return b"".join(part for part in parts if not PROSE_CELL.match(part))
    if name.lower().endswith(".ipynb"):
        with suppress(ValueError, KeyError, TypeError):  # then it is no notebook
            document = json.loads(content)
            code = (cell for cell in document["cells"] if cell["cell_type"] == "code")
            document["cells"] = [cell | {"outputs": []} for cell in code]
            return json.dumps(document, indent=1).encode()
    return content


def _archive(folder: str, files: Mapping[str, bytes]) -> bytes:
    """Holds one folder, which stands for the deepest one that all the files share."""
    shared = posixpath.commonpath([posixpath.dirname(name) for name in files])

    def place(name: str) -> str:
        return f"{folder / PurePosixPath(name).relative_to(shared)}{'/' * name.endswith('/')}"

    return zipped({place(name): content for name, content in files.items()})


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. A name that ends in a slash is a folder."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            mode = 0o100755 if content.startswith(b"#!") else 0o100644
            entry.create_system = UNIX
            entry.external_attr = (0o40755 if entry.is_dir() else mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
