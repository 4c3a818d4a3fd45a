"""What `mkcourse record` stores: a run's outputs, with digests of its code and its inputs.

Unlike the cache, a recording is committed. So it depends on no machine and no installed software.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from pathlib import Path
from shlex import quote
from typing import Any, NamedTuple

from mkcourse.cache import digest
from mkcourse.execute.dependencies import Dependencies
from mkcourse.execute.fingerprints import Fingerprinter
from mkcourse.execute.program import Program, Step
from mkcourse.execute.recorded_inputs import RecordedInputs
from mkcourse.files import read_text
from mkcourse.findings import CannotRun, Finding, InputError, Location, Rule
from mkcourse.notebooks.model import Cell, Notebook, Output, Run, read_output

STALE = Rule(
    "stale-recording", "error", "Code or its inputs have changed since they were recorded."
)
DAMAGED = Rule("bad-recording", "error", "A file of recorded outputs cannot be read.")
UNUSED = Rule("unused-recording", "warning", "Recorded outputs belong to no page that has code.")

RECORDED = ".recorded"  # no site and no download holds a hidden folder
FORMAT = 1
MEGABYTES = 100
CHANGES_SHOWN = 3


class _RecordedCell(NamedTuple):
    digest: str
    reads: frozenset[str]
    outputs: list[Output]


def recording_of(path: str) -> str:
    """Where a page's recording is, if it has one."""
    return f"{RECORDED}/{path}.json"


def write_recording(
    notebook: Notebook, run: Run, found: Sequence[tuple[Program, Dependencies]], root: Path
) -> None:
    """The same run gives the same bytes, and each line of an output is a line of the file."""
    cells = [
        {
            "starts": step.cell.code.strip().partition("\n")[0][:80],  # for whoever reads a diff
            "digest": _digest(step),
            "reads": sorted(run.inputs.get(step.cell.number, ())),
            "outputs": list(map(_in_lines, run.outputs[step.cell.number])),
        }
        for step in _steps(notebook)
    ]
    document = {
        "format": FORMAT,
        "inputs": asdict(RecordedInputs.of(found, root)),
        "reads": sorted(run.inputs.get(0, ())),
        "cells": cells,
    }
    text = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    file = root / recording_of(notebook.path)
    draft = file.with_suffix(".tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode(errors="backslashreplace"))
        draft.replace(file)
    except OSError as error:
        raise CannotRun(f"{file} cannot be written: {error.strerror}.") from None


def recorded_run(notebook: Notebook, fingerprinter: Fingerprinter) -> Run:
    """If it is stale, it has an error, and the outputs of the cells whose code is the same."""
    path = recording_of(notebook.path)
    hint = (
        f"Run `mkcourse record {quote(notebook.path)}`, and commit `{path}`. "
        "To run the code in every build instead, delete that file."
    )
    try:
        text = read_text(fingerprinter.root, path, MEGABYTES)
        inputs, reads, recorded = _parse(path, text, hint)
    except InputError as error:
        return Run(watched=frozenset([path]), findings=(error.finding,), state="failed")

    steps = _steps(notebook)
    cells = [step.cell for step in steps]
    matcher = SequenceMatcher(None, [c.digest for c in recorded], [*map(_digest, steps)], False)
    kept = {
        cells[new + offset].number: recorded[old + offset]
        for old, new, size in matcher.get_matching_blocks()
        for offset in range(size)
    }
    changes = [
        *_code_changes(notebook, cells, matcher, inputs),
        *_input_changes(notebook, cells, kept, inputs, fingerprinter),
    ]
    return Run(
        outputs={number: each.outputs for number, each in kept.items()},
        inputs={0: reads} | {number: each.reads for number, each in kept.items()},
        proof_inputs=frozenset(inputs.files),  # which withholds only those that no cell reads
        watched=frozenset([path, *inputs.files, *inputs.folders]),
        written=frozenset(inputs.written),
        findings=tuple(STALE.at(at, message, hint) for at, message in changes[:CHANGES_SHOWN]),
        fingerprint=digest(text, repr([(number, each.digest) for number, each in kept.items()])),
        state="failed" if changes else "recorded",
    )


def unused_recordings(root: Path, paths: Collection[str]) -> Iterator[Finding]:
    """`paths` are those of the pages that have code."""
    used = set(map(recording_of, paths))
    for file in sorted((root / RECORDED).rglob("*.json")):
        if (path := file.relative_to(root).as_posix()) not in used:
            page = path.removeprefix(f"{RECORDED}/").removesuffix(".json")
            message = f"These are the outputs of `{page}`, which is gone or has no code."
            hint = "If the page was renamed, rename this file to match. If not, delete it."
            yield UNUSED.at(Location(path), message, hint)


def _steps(notebook: Notebook) -> list[Step]:
    """One for each cell that runs, in reading order."""
    steps = (step for each in Program.all_of(notebook) for step in each.steps)
    by_number = {step.cell.number: step for step in steps if not step.is_probe}
    return [by_number[cell.number] for cell in notebook.cells if cell.number in by_number]


def _digest(step: Step) -> str:
    """Of all that decides a cell's outputs. Its label, caption and most of its tags do not."""
    cell = step.cell
    how = [cell.language, cell.is_inline, step.may_raise, str(cell.options.get("slider", ""))]
    if cell.exercise or "setup" in cell.tags:  # an exercise's proof depends on each cell's part
        how += [cell.visibility, "setup" in cell.tags]
    return digest(json.dumps(how), cell.code.strip())


def _in_lines(output: Output) -> Output:
    """Splits its text into lines, as an .ipynb file does. `read_output` joins them."""
    if "text" in output:
        return output | {"text": output["text"].splitlines(keepends=True)}
    data = {
        kind: each.splitlines(keepends=True)
        for kind, each in output.get("data", {}).items()
        if isinstance(each, str) and "\n" in each and not kind.endswith("json")
    }
    return output | {"data": output["data"] | data} if data else output


def _parse(
    path: str, text: str, hint: str
) -> tuple[RecordedInputs, frozenset[str], list[_RecordedCell]]:
    def names(listed: Any) -> frozenset[str]:
        return frozenset(map(str, listed))

    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            message = "Another version of mkcourse recorded these outputs."
            raise InputError(DAMAGED.at(Location(path), message, hint))
        given = document["inputs"]
        inputs = RecordedInputs(
            str(given["folder"]),
            {name: str(content) for name, content in given["files"].items()},
            {name: sorted(names(listed)) for name, listed in given["folders"].items()},
            sorted(names(given["written"])),
        )
        cells = [
            _RecordedCell(str(c["digest"]), names(c["reads"]), [*map(read_output, c["outputs"])])
            for c in document["cells"]
        ]
        return inputs, names(document["reads"]), cells
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        at = Location(path, getattr(error, "lineno", None))
        cause = "hold a merge conflict" if "\n<<<<<<< " in text else "are damaged"
        raise InputError(DAMAGED.at(at, f"These recorded outputs {cause}.", hint)) from None


def _code_changes(
    notebook: Notebook, cells: Sequence[Cell], matcher: SequenceMatcher[str], inputs: RecordedInputs
) -> Iterator[tuple[Location, str]]:
    if Path(notebook.path).parent.as_posix() != inputs.folder:
        yield Location(notebook.path), f"This was recorded in another folder, `{inputs.folder}`."
    for change, _, _, first, _ in matcher.get_opcodes():
        at = cells[min(first, len(cells) - 1)].at() if cells else Location(notebook.path)
        if change == "delete":
            side = "above" if first < len(cells) else "below"
            yield at, f"Code {side} this has been removed since the outputs were recorded."
        elif change != "equal":
            how = "is new" if change == "insert" else "has changed"
            yield at, f"This code {how} since the outputs were recorded."


def _input_changes(
    notebook: Notebook,
    cells: Sequence[Cell],
    kept: dict[int, _RecordedCell],
    inputs: RecordedInputs,
    fingerprinter: Fingerprinter,
) -> Iterator[tuple[Location, str]]:
    """The changed inputs, each at the first cell that read the file or listed its folder."""
    readers = {
        name: cell.at()
        for cell in reversed(cells)
        if cell.number in kept
        for name in kept[cell.number].reads
    }
    for name, change in inputs.changes(fingerprinter):
        at = readers.get(name) or readers.get(f"{Path(name).parent.as_posix()}/")
        message = f"The recorded outputs depend on `{name}`, which {change}."
        yield at or Location(notebook.path), message
