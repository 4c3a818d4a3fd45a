"""The code and files of a notebook that only its solutions have, and learners' copies of files."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath

from mkcourse.findings import Finding, InputError, Location
from mkcourse.notebooks.imports import imported
from mkcourse.notebooks.model import Cell, Notebook, Run
from mkcourse.notebooks.reading import parse_ipynb
from mkcourse.solution_regions import LearnerText, learner_code, learner_prose, may_have_markers

_LANGUAGES = {".py": "python", ".pyx": "python", ".r": "r"} | dict.fromkeys(
    ".c .cc .cpp .cs .cu .go .h .hpp .hs .java .jl .js .kt .m .rb .rs .scala .sh .sql .ts".split(),  # noqa: SIM905
    "",
)
_DATA = (".csv", ".tsv", ".json", ".jsonl", ".svg", ".map", ".min.js")  # which may quote markers
_SOLUTION_BLOCK = re.compile(r"(?:\?\?\?|!!!)\+? *solution\b|class=\W?solution\b", re.IGNORECASE)
_FOLDED_SOLUTION = re.compile(
    r"^([ \t>]*+)(?:\?\?\?|!!!)\+? *solution\b.*(?:\n(?:\1[ \t].*|[ \t>]*$))*+", re.I | re.M
)
_NAME = re.compile(r"[\w.-]*\w")
_IN_A_FUNCTION = re.compile(r"^(?:[ \t]|.*\b(?:def|lambda|function)\b).*", re.MULTILINE)
_LARGEST_TEXT = 50_000_000  # bytes, as for a notebook


def public_inputs(
    notebook: Notebook, run: Run, root: Path, visible: Collection[str]
) -> frozenset[str]:
    """The files that the visible cells need, with those that a learner needs to fill in a stub."""
    read = frozenset[str]().union(*run.inputs.values())
    private = [cell for cell in notebook.cells if cell.visibility not in visible]
    if not private:
        return read
    numbers = {cell.number for cell in private}
    needed = {path for n, paths in run.inputs.items() if n not in numbers for path in paths}
    texts = [(c.kind, c.stub if c.number in numbers else c.source) for c in notebook.cells]
    code = "\n".join(text for kind, text in texts if kind == "code")
    # The code that is nested in Markdown is among its lines, but is no part of its prose.
    nested = {line for c in notebook.cells if c.origins for line in distinct_lines(c.source)}
    markdown = (_FOLDED_SOLUTION.sub("", text) for kind, text in texts if kind == "markdown")
    lines = distinct_lines("\n".join(learner_prose(text, _nowhere).text for text in markdown))
    prose = [line for line in lines if line.lstrip("> ") not in nested]
    names = set(_NAME.findall("\n".join([code, *prose])))
    for cell in (cell for cell in private if cell.stub):
        needed |= {p for p in run.inputs.get(cell.number, ()) if PurePosixPath(p).name in names}
    needed -= _read_by_solutions(private, needed, names, root)
    # Python reads a module once, so one that a solution imports first seems to be its own.
    return frozenset(needed | imported(root, code, read))


def _read_by_solutions(
    private: Collection[Cell], read: set[str], public_names: set[str], root: Path
) -> set[str]:
    """What a public cell reads by calling a solution's function, which alone names the file."""
    bodies = (line for cell in private for line in _IN_A_FUNCTION.findall(cell.code))
    names = set(_NAME.findall("\n".join(bodies))) - public_names
    found = {path for path in read if PurePosixPath(path).name in names and path[-1] != "/"}
    for helper in (path for path in read if found and path.endswith(".py")):
        with suppress(OSError):
            text = learner_text(helper, (root / helper).read_text("utf-8-sig", "replace")).text
            found = {path for path in found if PurePosixPath(path).name not in text}
    return {path for path in found if f"{PurePosixPath(path).parent}/" not in read}


def private_code(
    notebook: Notebook, run: Run, root: Path, visible: Collection[str]
) -> frozenset[str]:
    """The lines of code, in cells and helpers, that no learner gets. Spaces are collapsed."""
    pairs = [
        (cell.code, cell.code if cell.visibility in visible else cell.stub)
        for cell in notebook.cells
        if cell.kind == "code"
    ]
    needed = public_inputs(notebook, run, root, visible)
    for path in {path for paths in run.inputs.values() for path in paths if path.endswith(".py")}:
        with suppress(OSError):
            text = (root / path).read_text(encoding="utf-8-sig", errors="replace")
            shown = text if "solution" in visible else learner_text(path, text).text
            pairs.append((text, shown if path in needed else ""))
    private = {line for text, shown in pairs if text != shown for line in distinct_lines(text)}
    return frozenset(
        private and private - {line for _, shown in pairs for line in distinct_lines(shown)}
    )


def distinct_lines(text: str) -> set[str]:
    """The lines that are not blank, with their spaces collapsed."""
    return {" ".join(line.split()) for line in text.split("\n")} - {""}


def _nowhere(line: int) -> Location:
    return Location("")


def learner_text(path: str, text: str) -> LearnerText:
    """A text file with a stub for each solution that it marks."""

    def locate(line: int) -> Location:
        return Location(path, line)

    language = _LANGUAGES.get(PurePosixPath(path).suffix.lower())
    return learner_prose(text, locate) if language is None else learner_code(text, language, locate)


def learner_copy(path: str, file: Path) -> tuple[bytes | None, tuple[Finding, ...]]:
    """A file less its solutions, or None if it has none, and any faults in its markers."""
    if path.lower().endswith(_DATA):
        return None, ()
    try:
        with file.open("rb") as stream:
            content = stream.read(1000)
            if b"\0" in content or file.stat().st_size > _LARGEST_TEXT:
                return None, ()
            content += stream.read()
    except OSError:  # whoever copies it says so
        return None, ()
    text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    if not may_have_markers(text):
        return None, ()
    with suppress(InputError):  # then it is no notebook
        if path.lower().endswith(".ipynb"):
            return _learner_notebook(parse_ipynb(path, text), text)
    found = learner_text(path, text)
    return found.text.encode(errors="surrogateescape") if found.withheld else None, found.findings


def _learner_notebook(notebook: Notebook, text: str) -> tuple[bytes | None, tuple[Finding, ...]]:
    document = json.loads(text)
    findings = [finding for finding in notebook.findings if finding.rule == "unclosed-region"]
    entries, has_solutions = dict(enumerate(document["cells"], 1)), False
    for cell in notebook.cells:
        source = cell.source if cell.visibility == "public" else cell.stub
        if cell.kind == "markdown":
            prose = learner_prose(source, cell.at)
            source = "" if _SOLUTION_BLOCK.search(prose.text) else prose.text
            findings += prose.findings
        entry = entries[cell.number]
        entry |= {"outputs": []} if "outputs" in entry else {}  # a traceback may quote a solution
        if source != cell.source:
            has_solutions = True
            entry["source"] = source
            entry.pop("attachments", None)
            if not source:
                del entries[cell.number]
    document["cells"] = list(entries.values())
    document["metadata"] = {"kernelspec": notebook.kernelspec} if notebook.kernelspec else {}
    return json.dumps(document, indent=1).encode() if has_solutions else None, tuple(findings)
