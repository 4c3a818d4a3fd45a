"""Code that is only shown, and included files."""

import posixpath
import re

from mkcourse.scaffold.importing.markup import includes, write
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.myst.directive import Directive
from mkcourse.scaffold.importing.report import INLINED

_CUTS = {"lines", "start-line", "end-line", "start-after", "start-at", "end-before", "end-at"}


def code_block(c: Converter, d: Directive) -> str:
    return _shown(c, d, d.argument, write.trimmed(d.body))


def _shown(c: Converter, d: Directive, language: str, code: str) -> str:
    title = d.text("caption", "filename")
    first = d.text("lineno-start", "number-lines") or "1" * d.flag("linenos")
    marked = re.sub(r"[,\s]+", " ", d.text("emphasize-lines"))
    anchor = write.anchor(c.label(d.label(), title=title))
    return write.paragraphs(
        anchor, write.fence(write.code_header(language, title, first, marked), code)
    )


def literal_include(c: Converter, d: Directive) -> str:
    suffix = posixpath.splitext(d.argument)[1].lstrip(".")
    language = d.text("language", "lang", "code") or {"py": "python", "txt": ""}.get(suffix, suffix)
    if not (path := includes.find_file(c, d.argument)):
        return includes.missing(d.argument)
    is_copied = path in c.course.tree.files and not c.course.page_at(path)
    if is_copied and not d.options.keys() & {*_CUTS, "pyobject"}:
        return _shown(c, d, language, includes.snippet(c, path))
    c.note(INLINED, d.argument)
    return _shown(c, d, language, write.trimmed(_cut(c.course.tree.read(path), d)))


def include(c: Converter, d: Directive) -> str:
    if d.flag("literal") or d.options.keys() & {"code", "lang", "language"}:
        return literal_include(c, d)
    is_cut = bool(d.options.keys() & _CUTS)
    return includes.include(c, d.argument, (lambda text: _cut(text, d)) if is_cut else None)


def _cut(text: str, d: Directive) -> str:
    """The part that the options ask for. If a marker is not found, that is nothing."""
    if name := d.text("pyobject").rpartition(".")[2]:
        header = rf"^(?:[ \t]*@.*\n)*([ \t]*)(?:async )?(?:def|class) {re.escape(name)}\b.*"
        found = re.search(rf"{header}(?:\n(?:\1[ \t)].*|[ \t]*$))*", text, re.MULTILINE)
        text = found[0] if found else ""
    first, last = (
        int(n) if n.lstrip("-").isdigit() else None for n in map(d.text, ("start-line", "end-line"))
    )
    lines = text.split("\n")[first:last]
    for option, offset in {"start-after": 1, "start-at": 0, "end-before": 0, "end-at": 1}.items():
        if marker := d.text(option):
            place = next((n + offset for n, line in enumerate(lines) if marker in line), None)
            is_start = option.startswith("start")
            lines = [] if place is None else lines[place:] if is_start else lines[:place]
    if ranges := re.findall(r"(?=[\d-])(\d*)(-?)(\d*)", d.text("lines")):
        spans = [(int(a or 1), int(b or len(lines)) if dash else int(a)) for a, dash, b in ranges]
        lines = [line for start, end in spans for line in lines[start - 1 : end]]
    return "\n".join(lines)
