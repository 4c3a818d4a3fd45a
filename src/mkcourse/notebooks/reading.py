"""Reading an .ipynb file or a percent script into a `Notebook`."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkcourse.cache import Cache, digest
from mkcourse.files import MEGABYTE, read_text
from mkcourse.findings import Finding, InputError, Location, Rule
from mkcourse.notebooks.hiding import ignored_hiding, with_quarto_tags
from mkcourse.notebooks.model import Cell, Notebook, read_output, whole_strings
from mkcourse.notebooks.options import (
    TAGS,
    check_labels,
    check_tags,
    load_mapping,
    split_options,
    tags_of,
)
from mkcourse.notebooks.private_cells import with_visibility
from mkcourse.notebooks.widgets import with_saved_widgets

BAD_NOTEBOOK = Rule("bad-notebook", "error", "A notebook is damaged, or in an old format.")
BAD_SETTING = Rule("bad-notebook-setting", "error", "A notebook's `execute` is not true or false.")

NOTEBOOK_MEGABYTES = 50
SCRIPT_MEGABYTES = 1
CELL_MARKER = re.compile(r"^# ?%%(?:\s|$)", re.MULTILINE)
STRING_OR_COMMENT = re.compile(r"(#.*)|\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''")
FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n)(.*?)^(?:---|\.\.\.)\s*", re.DOTALL | re.MULTILINE)
PRIVACY_KEYS = ("status", "release", "draft", "published", "private")
SAVE_AGAIN = "Open it in Jupyter and save it again, or restore it from version control."


def is_notebook(file: Path) -> bool:
    """Whether this is an .ipynb file, or a Python script with `# %%` cells."""
    if file.suffix.lower() != ".py":
        return file.suffix.lower() == ".ipynb"
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            text = stream.read(SCRIPT_MEGABYTES * MEGABYTE)
    except OSError:
        return False
    return "%%" in text and bool(CELL_MARKER.search(STRING_OR_COMMENT.sub(r"\1", text)))


def read_notebook(root: Path, path: str, cache: Cache) -> Notebook:
    """Raises `InputError` if it cannot be read at all; lesser faults are in its `findings`."""
    is_script = path.lower().endswith(".py")
    text = read_text(root, path, SCRIPT_MEGABYTES if is_script else NOTEBOOK_MEGABYTES)
    parse = _parse_script if is_script else parse_ipynb
    return cache.remember(digest("notebook", path, text), lambda: parse(path, text))


def parse_ipynb(path: str, text: str) -> Notebook:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        conflict = re.search(r"^<{7} ", text, re.MULTILINE)
        hint = "It holds a merge conflict: keep one side." if conflict else SAVE_AGAIN
        message = f"This notebook is not valid JSON: {error.msg}."
        raise InputError(BAD_NOTEBOOK.at(Location(path, error.lineno), message, hint)) from None
    except (RecursionError, ValueError):
        raise _damaged(Location(path), "its JSON is past Python's limits") from None
    match document:
        case {"nbformat": int(version)} if version != 4:
            message = f"This notebook is in format {version}, and only format 4 can be read."
            hint = f"Convert it: `jupyter nbconvert --to notebook --inplace {path}`."
            raise InputError(BAD_NOTEBOOK.at(Location(path), message, hint))
        case {"cells": list(cells)}:
            starts = [Location(path, 1, index + 1) for index in range(len(cells))]
            return _notebook(path, text, document, starts)
    raise _damaged(Location(path), "it has no list of cells")


def _parse_script(path: str, text: str) -> Notebook:
    import jupytext

    try:
        document = json.loads(json.dumps(jupytext.reads(text, "py:percent"), default=str))
    except Exception as error:  # jupytext passes on whatever its parsers raise
        message = f"This script cannot be read as a notebook: {str(error).splitlines()[0]}."
        hint = "Check the header between its `# ---` lines, and its `# %%` lines."
        raise InputError(BAD_NOTEBOOK.at(Location(path, 1), message, hint)) from None

    # jupytext keeps no line numbers, but each line of a cell ends a line of the script.
    lines = text.split("\n")
    starts, position = [], 0
    for cell in document["cells"]:
        wanted = [line.strip() for line in cell["source"].split("\n")]
        first = next(
            (index for index in range(position, len(lines)) if _holds(lines, index, wanted)),
            position,
        )
        starts.append(Location(path, first + 1))
        position = first + len(wanted) if any(wanted) else position
    return _notebook(path, text, document, starts)


def _holds(lines: list[str], index: int, wanted: list[str]) -> bool:
    if wanted[0] == "---" and index < 3 and lines[index].rstrip() == "# ---":
        return True  # front matter, from which jupytext has taken its own part
    return not CELL_MARKER.match(lines[index]) and all(
        line.rstrip().removesuffix('"""').endswith(text.removesuffix('"""'))
        for line, text in zip(lines[index : index + len(wanted)], wanted, strict=False)
    )


def _notebook(path: str, text: str, document: dict[str, Any], starts: list[Location]) -> Notebook:
    findings: list[Finding] = []
    cells = []
    for number, (raw, start) in enumerate(zip(document["cells"], starts, strict=True), 1):
        try:
            cells.append(_cell(raw, number, start, findings))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise _damaged(start, "this cell is not as Jupyter saves one") from None

    metadata = _mapping(document, "metadata")
    kernelspec = _mapping(metadata, "kernelspec")
    language = kernelspec.get("language") or _mapping(metadata, "language_info").get("name")
    language = re.sub(r"^i?python\d*$", "python", str(language or "python").lower())
    own = [_mapping(raw, "metadata") for raw in document["cells"]]
    cells, faults = with_visibility(cells, own, language)
    cells = with_saved_widgets(cells, _mapping(metadata, "widgets"))
    settings = _mapping(metadata, "mkcourse")
    front_matter, front_matter_start = "", None
    if cells and (match := _front_matter(cells[0])):
        front_matter, front_matter_start = match[2], cells.pop(0).at(match[1].count("\n") + 1)
        settings = {**settings, **(load_mapping(front_matter) or {})}

    notebook = Notebook(
        path=path,
        cells=(),
        kernelspec=kernelspec,
        paired_suffixes=_paired_suffixes(str(_mapping(metadata, "jupytext").get("formats", ""))),
        language=language,
        front_matter=front_matter,
        front_matter_start=front_matter_start,
        metadata_keys=tuple(_metadata_keys(path, text, metadata)),
    )
    notebook, bad = with_execute_setting(notebook, settings.get("execute"), front_matter_start)
    cells = [with_quarto_tags(cell, notebook.defaults) for cell in cells]
    findings += [*faults, *check_labels(cells)]
    findings += [f for cell in cells for f in (*check_tags(cell), *ignored_hiding(cell, TAGS))]
    return replace(notebook, cells=tuple(cells), findings=(*findings, *bad))


def with_execute_setting(
    notebook: Notebook, execute: object, at: Location | None
) -> tuple[Notebook, list[Finding]]:
    """`execute` is true or false, or in Quarto's form, the options of every cell."""
    if isinstance(execute, dict):
        notebook, execute = replace(notebook, defaults=execute), execute.get("enabled")
    if execute is None or isinstance(execute, bool):
        return replace(notebook, execute=execute is not False), []
    message, hint = "`execute` must be true or false.", "Write `false` with no quotes."
    finding = BAD_SETTING.at(at or Location(notebook.path), message, hint)
    return replace(notebook, execute=False), [finding]


def _front_matter(cell: Cell) -> re.Match[str] | None:
    """In a raw cell, or in a Markdown cell where it is more than text between two rules."""
    match = FRONT_MATTER.fullmatch(cell.source) if cell.kind != "code" else None
    keys = match and cell.kind == "markdown" and load_mapping(match[2])
    is_yaml = keys and all(re.fullmatch(r"[a-z][\w-]*", str(key)) for key in keys)
    return match if cell.kind == "raw" or is_yaml else None


def _metadata_keys(
    path: str, text: str, metadata: Mapping[str, Any]
) -> Iterator[tuple[str, Location]]:
    general = {key: value for key, value in metadata.items() if key.lower() in PRIVACY_KEYS}
    for key, value in (general | _mapping(metadata, "mkcourse")).items():
        if key != "execute":
            place = max(text.rfind(f'"{key}":'), 0) or max(text.find(f" {key}:"), 0)
            line = text.count("\n", 0, place) + 1
            yield f"{json.dumps(key)}: {json.dumps(value)}", Location(path, line)


def _paired_suffixes(formats: str) -> frozenset[str]:
    """From a setting such as `ipynb,py:light`."""
    suffixes = (form.partition(":")[0].rpartition(".")[2] for form in formats.split(","))
    return frozenset(suffixes) - {"", "ipynb"}


def _cell(raw: dict[str, Any], number: int, start: Location, findings: list[Finding]) -> Cell:
    kind = raw["cell_type"]
    if kind not in ("code", "markdown", "raw"):
        raise ValueError(kind)
    source = re.sub(r"\r\n?", "\n", "".join(raw["source"]))
    options, code, faults = split_options(source, start) if kind == "code" else ({}, source, [])
    findings += faults
    tags = tags_of(_mapping(raw, "metadata")) | tags_of(options)
    attachments = {name: whole_strings(data) for name, data in _mapping(raw, "attachments").items()}
    outputs = tuple(map(read_output, raw.get("outputs") or ()))
    ids = tuple(str(holder["id"]) for holder in (raw, _mapping(raw, "metadata")) if "id" in holder)
    graded = _mapping(_mapping(raw, "metadata"), "nbgrader")
    return Cell(number, kind, source, start, tags, options, code, attachments, outputs, ids, graded)


def _mapping(holder: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def _damaged(location: Location, reason: str) -> InputError:
    return InputError(BAD_NOTEBOOK.at(location, f"This notebook is damaged: {reason}.", SAVE_AGAIN))
