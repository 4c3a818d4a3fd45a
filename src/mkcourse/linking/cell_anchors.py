"""Colab links to a cell by its id, as `#scrollTo=ID`. A page has headings and labels instead."""

import json
import re
from pathlib import Path
from typing import Any

from mkcourse.files import read_text
from mkcourse.findings import InputError
from mkcourse.markup.nodes import Heading, Parts, RenderedPage, walk
from mkcourse.notebooks.reading import NOTEBOOK_MEGABYTES

SCROLL_TO = re.compile(r"(?:^|&)scrollTo=([^&]*)")

_LABEL = re.compile(r'<div class="notebook-cell[^"]*" id="([^"&]+)"')


def cell_anchors(root: Path, path: str, rendered: RenderedPage) -> dict[str, str]:
    """For each cell's id, the first public anchor in that cell, or else the last one before it."""
    anchors, last = {}, ""
    # A cell has two passages, its stub and itself. A cell of front matter has none.
    stubs, spans = rendered.spans[::2], rendered.spans[1::2]
    cells = _cells(root, path)[-len(spans) :]
    for cell, stub, span in zip(cells, stubs, spans, strict=False):
        own = _public_anchors(stub + span)
        for name in (cell.get("id"), (cell.get("metadata") or {}).get("id")):
            anchors[str(name)] = own[0] if own else last
        last = own[-1] if own else last
    # Colab's link to a section has the heading's words for an id.
    headings = (
        n for n, visibility in rendered.facts if isinstance(n, Heading) and visibility == "public"
    )
    return {re.sub(r"\W+", "_", heading.plain()): heading.id for heading in headings} | anchors


def _cells(root: Path, path: str) -> list[dict[str, Any]]:
    """Empty for a page that is no .ipynb file, or a damaged one."""
    try:
        cells = json.loads(read_text(root, path, NOTEBOOK_MEGABYTES))["cells"]
        return [cell for cell in cells if isinstance(cell.get("metadata") or {}, dict)]
    except (InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _public_anchors(span: Parts) -> list[str]:
    anchors = []
    for part, visibility in walk(span):
        if visibility == "public" and isinstance(part, Heading):
            anchors.append(part.id)
        elif visibility == "public" and isinstance(part, str):
            anchors += _LABEL.findall(part)
    return anchors
