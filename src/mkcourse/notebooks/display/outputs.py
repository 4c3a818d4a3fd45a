"""Choosing the form in which a static page can show each of a cell's outputs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from mkcourse.notebooks.display.animations import Animation, read_animation
from mkcourse.notebooks.display.charts import Chart, chart_in_bundle
from mkcourse.notebooks.display.html import SETS_UP, Html, read_html
from mkcourse.notebooks.display.images import SUFFIXES, Image, read_image
from mkcourse.notebooks.display.kernel.report import MEDIA_TYPE
from mkcourse.notebooks.display.latex import as_markdown
from mkcourse.notebooks.display.unshowable import INSTEAD, Unshowable
from mkcourse.notebooks.model import Output
from mkcourse.notebooks.terminal import as_on_a_terminal
from mkcourse.notebooks.widgets import CONTROLS, VIEW

Form = Literal["stdout", "stderr", "error", "text", "html", "markdown", "image", "controls", "live"]
"""`image` is any figure, a chart too. `live` stands for an output that cannot be shown."""

Bundle = Mapping[str, Any]  # an output's data or metadata, by media type

# Text that only names an object: `<Map object>`, `<Map at 0x…>` or `alt.Chart(...)`.
_PLACEHOLDER = re.compile(r"<[\w.]+(?: [^<>]*)?>(?:\n\nIf you see this(?s:.*))?|[\w.]+\(\.*\)|")
_IS_A_HINT = re.compile("colaboratory|datawrangler")  # for Colab or VS Code, beside the output
_LOST_SCRIPTS = "This cell's HTML has a script that needs another host or Jupyter.", INSTEAD
_NO_STATE = (
    "This cell's widget has no state that a page can show.",
    "Let the build run it, or save it with its widgets' state, or tag the cell `remove-output`.",
)


@dataclass(frozen=True, slots=True)
class CellOutput:
    """One output of a cell, reduced to the one form in which the page shows it."""

    form: Form
    text: str = ""  # of an image, its description
    image: Image | None = None
    is_result: bool = False
    chart: Chart | None = None
    animation: Animation | None = None
    html: Html | None = None
    controls: Sequence[Mapping[str, str]] = ()
    problem: tuple[str, ...] = ()  # why it is not shown, or not whole: a message and a hint

    @property
    def lines(self) -> int:
        if self.form == "html":  # what has folds of its own needs none of ours
            return 0 if "<details" in self.text else self.text.count("<tr")
        return 0 if self.form in ("markdown", "image") else self.text.count("\n") + 1


def choose_forms(outputs: Iterable[Output]) -> Iterator[CellOutput]:
    """The best form of each output, with adjacent streams joined. Raises `BadImage`."""
    for stream, group in groupby(outputs, lambda output: output.get("name")):
        if not stream:
            yield from (form for output in group for form in _forms(output))
        elif text := _printed("".join(output["text"] for output in group)):
            yield CellOutput("stderr" if stream == "stderr" else "stdout", text)


def _forms(output: Output) -> list[CellOutput]:
    if output["output_type"] == "error":
        lines = output["traceback"] or [f"{output['ename']}: {output['evalue']}"]
        return [CellOutput("error", _printed("\n".join(map(str, lines))))]
    data, metadata = output["data"], output.get("metadata", {})
    if not data or MEDIA_TYPE in data:
        return []
    try:
        forms = _interactive(data, metadata)
    except Unshowable as problem:
        forms = [_static(data, metadata) or CellOutput("live", problem=problem.args)]
    if forms is None:
        forms = [_static(data, metadata) or _text(data)]
    return [replace(each, is_result=output["output_type"] == "execute_result") for each in forms]


def _interactive(data: Bundle, metadata: Bundle) -> list[CellOutput] | None:
    """A bundle's controls, chart, animation or HTML; None if it has none. Raises `Unshowable`."""
    if CONTROLS in data:
        return [CellOutput("controls", controls=data[CONTROLS])]
    if chart := chart_in_bundle(data):
        return [replace(_picture(data, metadata) or CellOutput("image"), chart=chart)]
    if SETS_UP.search(data.get("application/javascript", "")):
        return []
    if VIEW in data:
        raise Unshowable(*_NO_STATE)
    if "text/html" not in data:
        return None
    if animation := read_animation(data["text/html"]):
        return [CellOutput("image", animation=animation)]
    html = read_html(data["text/html"])
    if html.lost_scripts and (not html.text or _picture(data, metadata)):
        raise Unshowable(*_LOST_SCRIPTS)
    problem = _LOST_SCRIPTS if html.lost_scripts else ()
    forms = [CellOutput("html", html.text, html=html, problem=problem)] if html.text else []
    forms += [CellOutput("image", chart=chart) for chart in html.charts]
    has_no_other = set(data) <= {"text/html", "text/plain"} and not _telling_text(data)
    return forms if forms or has_no_other else None


def _static(data: Bundle, metadata: Bundle) -> CellOutput | None:
    """A bundle's Markdown, math, picture or JSON."""
    markdown = data.get("text/markdown", "")
    if "text/vnd.mermaid" in data:
        markdown = f"````mermaid\n{data['text/vnd.mermaid']}\n````"
    if markdown := markdown or as_markdown(data.get("text/latex", ""), bool(_telling_text(data))):
        return CellOutput("markdown", markdown)
    if picture := _picture(data, metadata):
        return picture
    if (value := data.get("application/json")) is not None:
        return CellOutput("text", json.dumps(value, indent=2, ensure_ascii=False))
    return None


def _picture(data: Bundle, metadata: Bundle) -> CellOutput | None:
    if not (media_type := next((each for each in SUFFIXES if each in data), None)):
        return None
    own = metadata.get(media_type)
    description = own.get("alt", "") if isinstance(own, dict) else ""
    return CellOutput("image", str(description), read_image(media_type, data[media_type], metadata))


def _text(data: Bundle) -> CellOutput:
    others = sorted(kind for kind in data if kind != "text/plain" and not _IS_A_HINT.search(kind))
    if not others:
        return CellOutput("text", _printed(data.get("text/plain", "")))
    if text := _telling_text(data) or data.get("text/latex"):
        return CellOutput("text", _printed(text))
    return CellOutput("live", problem=(f"A page cannot show this `{others[0]}` output.", INSTEAD))


def _telling_text(data: Bundle) -> str:
    """A bundle's plain text, unless that only stands in for its other forms."""
    text: str = data.get("text/plain", "")
    return "" if _PLACEHOLDER.fullmatch(text.strip()) else text


def _printed(text: str) -> str:
    lines = as_on_a_terminal(text).lstrip("\n").split("\n")
    while lines and not lines[-1].strip():  # where a finished progress bar was rubbed out
        lines.pop()
    return "\n".join(lines)
