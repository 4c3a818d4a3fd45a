"""Mermaid diagrams. The build draws them as SVG, so a reader needs no script."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mkcourse.cache import digest
from mkcourse.findings import Location, Rule
from mkcourse.markup.context import ParseContext
from mkcourse.markup.javascript import Function, load_function
from mkcourse.web.templating import FOLDER

BAD_DIAGRAM = Rule("bad-diagram", "error", "Mermaid cannot read a diagram.")
ALTERED_DIAGRAM = Rule("altered-diagram", "warning", "A part of a diagram is not drawn as typed.")

_INSTEAD = {
    "MATH_NOT_RENDERED": ("A diagram cannot typeset math.", "Write the symbol itself, as in β."),
    "HTML_NOT_RENDERED": ("A diagram's label shows its HTML as typed.", "Take the tags out."),
    "ICON_NOT_RENDERED": ("A diagram cannot draw icons.", "Write a word or an emoji."),
    "ELK_NOT_INSTALLED": ("A diagram cannot use the ELK layout.", "Remove its `layout` setting."),
}


def write_diagram(context: ParseContext, source: str, lines: list[Location]) -> Markup:
    """A diagram's HTML. `lines` has the place of each line of its source, or of the first."""
    drawing = _draw(context.unique_id(f"diagram-{digest(source)[:8]}"), source)
    if "error" in drawing:
        at = lines[min(drawing.get("line", 1), len(lines)) - 1]
        message = f"Mermaid cannot read this diagram. {drawing['error'].splitlines()[0]}"
        context.report(BAD_DIAGRAM.at(at, message, "To show it as code, make the fence ```text."))
        return Markup()
    for warning in drawing["warnings"]:
        message, hint = _INSTEAD.get(warning["code"], (warning["message"], ""))
        context.report(ALTERED_DIAGRAM.at(lines[0], message, hint))
    # A Mermaid script that the site loads for itself passes over what is marked so.
    svg = Markup(drawing["svg"].replace("<svg", '<svg data-processed="true"', 1))
    return context.templates.render("diagram.html", svg=svg, width=drawing["width"], source=source)


@lru_cache(maxsize=256)  # an edit of a page's prose does not draw its diagrams again
def _draw(name: str, source: str) -> dict[str, Any]:
    _start_mermaid()(json.dumps([name, source]))
    drawing: dict[str, Any] = json.loads(_start_mermaid()(""))
    return drawing


@cache
def _start_mermaid() -> Function:
    mermaid = FOLDER / "vendor/mermaid/mermaid.min.js"
    return load_function("draw", mermaid, Path(__file__).with_suffix(".js"))
