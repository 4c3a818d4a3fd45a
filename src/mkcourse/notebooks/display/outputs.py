"""Choosing the form in which a static page can show each of a cell's outputs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from mkcourse.notebooks.display.images import SUFFIXES, Image, read_image
from mkcourse.notebooks.display.kernel.report import MEDIA_TYPE
from mkcourse.notebooks.model import Output

Form = Literal["stdout", "stderr", "error", "text", "html", "markdown", "image", "live"]
"""`live` stands for an output that needs a kernel or another host, and has no static form."""

NEEDS_NETWORK = re.compile(r"https?://(?!www\.w3\.org)|\brequire(?:js)?\s*[.(]|\bJupyter\.|Bokeh")
DEFAULT_REPR = re.compile(r"<[\w.]+ (?:object|at 0x\w+)(?: at 0x\w+)?>")
TERMINAL_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-ln-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")


@dataclass(frozen=True, slots=True)
class CellOutput:
    """One output of a cell, reduced to the one form in which the page shows it."""

    form: Form
    text: str = ""  # of an image, its description
    image: Image | None = None
    is_result: bool = False

    @property
    def lines(self) -> int:
        if self.form == "html":
            return self.text.count("<tr")
        return 0 if self.form in ("markdown", "image") else self.text.count("\n") + 1


def choose_forms(outputs: Iterable[Output]) -> Iterator[CellOutput]:
    """The best form of each output, with adjacent streams joined. Raises `BadImage`."""
    for stream, group in groupby(outputs, lambda output: output.get("name")):
        if not stream:
            yield from filter(None, map(_choose, group))
        elif text := _as_on_a_terminal("".join(output["text"] for output in group)):
            yield CellOutput("stderr" if stream == "stderr" else "stdout", text)


def _choose(output: Output) -> CellOutput | None:
    if output["output_type"] == "error":
        lines = output["traceback"] or [f"{output['ename']}: {output['evalue']}"]
        return CellOutput("error", _as_on_a_terminal("\n".join(map(str, lines))))
    data, metadata = output["data"], output.get("metadata", {})
    is_result = output["output_type"] == "execute_result"
    if not data or MEDIA_TYPE in data:
        return None
    if html := _static_html(data.get("text/html", "")):
        return CellOutput("html", html, is_result=is_result)
    if markdown := data.get("text/markdown") or _as_markdown(data.get("text/latex", "")):
        return CellOutput("markdown", markdown, is_result=is_result)
    if media_type := next((each for each in SUFFIXES if each in data), None):
        own = metadata.get(media_type)
        description = own.get("alt", "") if isinstance(own, dict) else ""
        image = read_image(media_type, data[media_type], metadata)
        return CellOutput("image", str(description), image, is_result)
    text = data.get("text/plain")
    if text is None or (len(data) > 1 and DEFAULT_REPR.fullmatch(text)):
        return CellOutput("live")
    return CellOutput("text", _as_on_a_terminal(text), is_result=is_result)


def _static_html(html: str) -> str:
    """The HTML with tags balanced and no script that needs a network; "" if nothing is visible."""
    if not html:
        return ""
    from selectolax.lexbor import LexborHTMLParser

    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    scripts = body.css("script")
    if any("src" in each.attributes or NEEDS_NETWORK.search(each.text()) for each in scripts):
        for node in body.css("script, button"):
            node.remove()
    for node in body.css("link[href*='//']"):
        node.remove()
    for table in body.css("table.dataframe"):  # the theme styles only tables with no class
        for name in {"class", "border"} & set(table.attributes):
            del table.attrs[name]
    kept = body.inner_html or ""
    body.strip_tags(["style"])
    is_visible = body.text().strip() or body.css_first("img, svg, video, audio, iframe, hr, input")
    return kept if is_visible else ""


def _as_markdown(latex: str) -> str:
    """A `text/latex` output as Markdown: display math if it is one formula, or else as it is."""
    latex = latex.strip()
    whole = re.fullmatch(r"\$\$?([^$]+)\$\$?|\\\[(.+)\\\]|(\\begin\{.+\})", latex, re.DOTALL)
    if not whole:
        return latex
    formula = re.sub(r"\n\s*\n", "\n", whole[whole.lastindex or 0].strip())
    return f"$$\n{formula}\n$$"


def _as_on_a_terminal(text: str) -> str:
    """The text as a terminal would leave it: coloured, with overwritten characters gone."""
    lines = []
    for line in TERMINAL_CONTROL.sub("", text).split("\n"):
        kept, *after_backspaces = line.rstrip("\r").rpartition("\r")[2].split("\b")
        for part in after_backspaces:
            kept = kept[:-1] + part
        lines.append(kept)
    return "\n".join(lines).strip("\n")
