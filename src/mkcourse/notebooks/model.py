"""A `Notebook` is what the author wrote. A `Run` is what its code gave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mkcourse.findings import Finding, Location

Output = dict[str, Any]
"""One nbformat output, with its text as whole strings."""


@dataclass(frozen=True, slots=True)
class ExerciseBlock:
    """An `!!! exercise` in Markdown."""

    location: Location
    label: str


@dataclass(frozen=True, slots=True)
class Cell:
    """A notebook's cell, a page's Markdown, or code that is nested in either.

    Nested code follows its `parent` among the cells, and is numbered after all the outer ones.
    """

    number: int  # from 1
    kind: Literal["code", "markdown", "raw"]
    source: str
    start: Location
    tags: frozenset[str] = frozenset()  # in lower case, with hyphens
    options: Mapping[str, Any] = field(default_factory=dict)  # the leading `#| key: value` lines
    code: str = ""  # the source less those lines
    attachments: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by name and type
    saved_outputs: Sequence[Output] = ()
    ids: tuple[str, ...] = ()  # as Jupyter and Colab know it
    nbgrader: Mapping[str, Any] = field(default_factory=dict)  # its own metadata for that tool
    visibility: Literal["public", "solution", "notes"] = "public"  # of its source and outputs
    stub: str = ""  # what a learner gets in place of a private cell
    parent: int = 0  # the number of the Markdown cell that it is nested in
    is_inline: bool = False  # a value in a sentence
    language: str = ""  # of nested code; any other cell has its notebook's
    origins: tuple[Location, ...] = ()  # of each line of nested code, which may be included
    exercise: ExerciseBlock | None = None  # the one around it

    @property
    def option_lines(self) -> int:
        """How many lines of `source` come before `code`."""
        return self.source.count("\n") - self.code.count("\n")

    def at(self, line: int = 1) -> Location:
        """The place of a line of `source`."""
        if self.origins:
            return self.origins[min(line, len(self.origins)) - 1]
        return replace(self.start, line=(self.start.line or 1) + line - 1)


@dataclass(frozen=True, slots=True)
class Notebook:
    path: str  # from the course's root
    cells: tuple[Cell, ...]
    kernelspec: Mapping[str, Any] = field(default_factory=dict)
    paired_suffixes: frozenset[str] = frozenset()  # of the other files that jupytext saves it as
    language: str = "python"
    execute: bool = True
    defaults: Mapping[str, Any] = field(default_factory=dict)  # options for all its code cells
    front_matter: str = ""  # YAML, without the `---` lines
    front_matter_start: Location | None = None  # of the first line of that YAML
    metadata_keys: tuple[tuple[str, Location], ...] = ()  # `status` and the like, each as YAML
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    """Cells go by their numbers, and paths are from the course's root.

    `inputs` holds the course's files that each cell read and the notebook did not write, with
    those of no one cell under 0. It also has the files that a cell named and looked for, and, with
    a final slash, the folders that it listed. `watched` holds every path whose change makes the
    run stale: files, folders, and paths that do not exist yet.
    """

    outputs: Mapping[int, Sequence[Output]] = field(default_factory=dict)
    inputs: Mapping[int, frozenset[str]] = field(default_factory=dict)
    proof_inputs: frozenset[str] = frozenset()  # read while exercises were proved, by any cell
    watched: frozenset[str] = frozenset()
    written: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()
    fingerprint: str = ""  # of the outputs
    state: Literal["ran", "recorded", "saved", "failed", "waiting"] = "ran"

    @property
    def is_complete(self) -> bool:
        """Whether a cell with no outputs here will never have any."""
        return self.state not in ("waiting", "failed")


def read_output(raw: Output) -> Output:
    """An output as it is saved, with its text as whole strings. Raises `ValueError`."""
    match raw:
        case {"output_type": "stream", "name": str(), "text": text}:
            return raw | {"text": "".join(text)}
        case {"output_type": "display_data" | "execute_result", "data": data}:
            metadata = raw["metadata"] if isinstance(raw.get("metadata"), dict) else {}
            return raw | {"data": whole_strings(data), "metadata": metadata}
        case {"output_type": "error", "ename": str(), "evalue": str(), "traceback": list()}:
            return raw
    raise ValueError(raw)


def whole_strings(bundle: dict[str, Any]) -> dict[str, Any]:
    """On disk, a text may be a list of lines."""
    return {kind: data if kind.endswith("json") else "".join(data) for kind, data in bundle.items()}
