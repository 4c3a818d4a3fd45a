"""A learner's copy of a helper, a script or a notebook file, with stubs for its solutions."""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from mkcourse.findings import Finding, InputError, Location
from mkcourse.notebooks.model import Notebook
from mkcourse.notebooks.reading import parse_ipynb
from mkcourse.solution_regions import LearnerText, learner_code, learner_prose, may_have_markers

_LANGUAGES = {".py": "python", ".pyx": "python", ".r": "r"} | dict.fromkeys(
    ".c .cc .cpp .cs .cu .go .h .hpp .hs .java .jl .js .kt .m .rb .rs .scala .sh .sql .ts".split(),  # noqa: SIM905
    "",
)
_DATA = (".csv", ".tsv", ".json", ".jsonl", ".svg", ".map", ".min.js")  # which may quote markers
_SOLUTION_BLOCK = re.compile(r"(?:\?\?\?|!!!)\+? *solution\b|class=\W?solution\b", re.IGNORECASE)
_LARGEST_TEXT = 50_000_000  # bytes, as for a notebook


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
