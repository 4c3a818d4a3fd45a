"""Making outputs the same on every machine and in every run."""

import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from mkcourse.cache import digest
from mkcourse.notebooks.model import Output
from mkcourse.notebooks.terminal import as_on_a_terminal
from mkcourse.notebooks.widgets import SNAPSHOT

# A path starts after a space or punctuation, a colour code, or a URL's scheme.
PATH_START = r"(?:(?<![\w./~\\-])|(?<=\dm)|(?<=file://))"
NOISE = [
    (
        re.compile(PATH_START + r"(?:[A-Z]:|~)?[/\\](?:[\w.@+~-]+[/\\])*ipykernel_\d+[/\\]\d+\.py"),
        "<cell>",
    ),
    (
        re.compile(
            PATH_START + r"(?:[A-Z]:|~)?[/\\](?:[\w.@+~-]+[/\\])*(?=(?:site|dist)-packages)"
        ),
        "",
    ),
    (re.compile(r"\(\d+\.py, (line \d+)\)"), r"(\1)"),
    (re.compile(r"(Cell(?:\x1b\[[\d;]*m)*) (?:\x1b\[[\d;]*m)*In ?\[\d+\]"), r"\1"),
    (re.compile(r"\bat 0x[0-9a-fA-F]{9,16}\b"), "at 0x…"),
]
SVG_DATE = re.compile(r"<dc:date>[^<]*</dc:date>")
# Matplotlib's clip paths and markers, and pandas's styled tables.
RANDOM_ID = re.compile(r'(?<=id=")(?:(?:[hmp]|image)[0-9a-f]{10}|T_[0-9a-f]{5})(?=["_])')


def tidy(outputs: Iterable[Output], root: Path) -> list[Output]:
    """Outputs as plain dicts, with streams merged, and without local paths or random ids."""
    tidied = []
    for output in _merged(json.loads(json.dumps(list(outputs)))):
        if "execution_count" in output:
            output["execution_count"] = None
        for key in ("text", "evalue", "traceback", "metadata"):
            if key in output:
                output[key] = _scrub_all(output[key], root)
        for kind, data in output.get("data", {}).items():
            if kind in ("image/svg+xml", "text/html"):
                data = _stable_ids(SVG_DATE.sub("", data))
            if kind == SNAPSHOT:
                data["outputs"] = tidy(data["outputs"], root)
            elif kind.startswith("text/") or kind.endswith(("json", "xml", "javascript")):
                output["data"][kind] = _scrub_all(data, root)
        tidied.append(output)
    return tidied


def fingerprint(outputs: object) -> str:
    return digest(json.dumps(outputs, sort_keys=True))


def scrub(text: str, root: Path) -> str:
    """The text without this machine's paths, memory addresses and execution counts."""
    for pattern, replacement in (*NOISE, *_folders(root)):
        text = pattern.sub(replacement, text)
    return text


def _scrub_all(value: Any, root: Path) -> Any:
    if isinstance(value, dict):
        return {key: _scrub_all(each, root) for key, each in value.items()}
    if isinstance(value, list):
        return [_scrub_all(each, root) for each in value]
    return scrub(value, root) if isinstance(value, str) else value


@cache
def _folders(root: Path) -> list[tuple[re.Pattern[str], str]]:
    home = Path.home()
    names = {Path(tempfile.gettempdir()): "<tmp>", home: "~", root: "."}
    names |= dict.fromkeys((Path(sys.base_prefix), Path(sys.prefix)), "<python>")
    names[Path(__file__).parents[1]] = "site-packages/mkcourse"
    patterns = []
    for folder in sorted(names, key=lambda folder: -len(folder.parts)):
        if len(folder.parts) < (2 if folder in (root, home) else 3):
            continue  # /tmp and /usr give nothing away
        forms = {str(folder), folder.as_posix(), repr(str(folder))[1:-1]}
        if folder.is_relative_to(home) and folder != home:  # as IPython's tracebacks have it
            forms.add(str("~" / folder.relative_to(home)))
        path = f"{PATH_START}(?:{'|'.join(map(re.escape, sorted(forms)))})"
        if folder == root:
            patterns.append((re.compile(path + r"[/\\]+(?=\w)"), ""))
        patterns.append((re.compile(path + r"(?![\w-]|\.\w)"), names[folder]))
    return patterns


def _merged(outputs: list[Output]) -> Iterator[Output]:
    """Joins adjacent stream outputs into one stdout and one stderr: their mix depends on timing."""
    for is_stream, group in groupby(outputs, lambda output: output["output_type"] == "stream"):
        if not is_stream:
            yield from group
            continue
        pieces = list(group)
        for name in sorted({piece["name"] for piece in pieces}, reverse=True):
            text = "".join(piece["text"] for piece in pieces if piece["name"] == name)
            yield {"output_type": "stream", "name": name, "text": as_on_a_terminal(text)}


def _stable_ids(markup: str) -> str:
    """Replaces random ids with ones from the content, which still differ between figures."""
    ids = {name: index for index, name in enumerate(dict.fromkeys(RANDOM_ID.findall(markup)))}
    if not ids:
        return markup
    uses = re.compile("|".join(ids))
    stem = digest(uses.sub("", markup))[:8]
    return uses.sub(lambda use: f"n{stem}-{ids[use[0]]}", markup)
