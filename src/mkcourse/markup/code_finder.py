"""Finds the code that runs in Markdown: ```` ```{python} ```` cells and `` `{python} x` `` values.

Each gets a number, which is written after its language, as in `{python:3}`. The renderer looks its
outputs up by that, wherever a layout, an include or a plugin has moved it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mkcourse.course.source import Line, SourceSpan
from mkcourse.findings import InputError
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.blocks.fences import fence_lines, is_closed
from mkcourse.markup.blocks.openers import opener_of
from mkcourse.markup.blocks.parser import parse
from mkcourse.markup.blocks.private_lines import private_lines
from mkcourse.markup.slides.splitting import speaker_notes
from mkcourse.notebooks.model import ExerciseBlock
from mkcourse.notebooks.nested import LANGUAGE, NestedCode

_HEADER = re.compile(rf"\s*\{{ *({LANGUAGE})( *\}}\s*)")
_VALUE = re.compile(rf"\{{({LANGUAGE})\}}\s+(\S.*)", re.DOTALL)
_VERBATIM = re.compile(
    r"""
      \\. | <!--.*?(?:--!?>|\Z) | <(?i:(pre|code|script|style|textarea)\b.*?(?:</\1|\Z))
    | (?P<ticks>`++)(?:(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`))?
    """,
    re.VERBOSE | re.DOTALL,
)
_PROSE = ("paragraph", "heading", "table", "html", "slashes")
_TITLED = ("admonition", "tab")


class _Found(NamedTuple):
    line: int  # an index
    after: int  # how many characters of that line follow the language's name
    code: NestedCode


def find_code(
    span: SourceSpan, first_number: int, *, is_deck: bool
) -> tuple[SourceSpan, dict[int, NestedCode]]:
    """The text with its code numbered, and that code in reading order."""
    lines = span.lines()
    try:
        found = list(_in_text(lines, is_deck=is_deck))
        for first, notes in speaker_notes(lines) if is_deck else ():
            found += [
                _Found(first + line, after, replace(code, visibility="notes"))
                for line, after, code in _in_text(notes, is_deck=True)
            ]
    except InputError:  # the renderer says so
        return span, {}
    found.sort(key=lambda each: (each.line, -each.after))
    texts = list(map(str, lines))
    for number, (index, after, _) in enumerate(found, first_number):
        place = len(texts[index]) - after
        texts[index] = f"{texts[index][:place]}:{number}{texts[index][place:]}"
    code = {number: each.code for number, each in enumerate(found, first_number)}
    return replace(span, text="\n".join(texts)), code


def _in_text(lines: Sequence[Line], *, is_deck: bool) -> Iterator[_Found]:
    document = parse(lines)
    private = private_lines(document, lines, lambda line: True, is_deck=is_deck)
    for block, exercise in _blocks(document, lines, None):
        find = _cell if block.kind == "fence" else _values
        for index, after, code in find(block, lines):
            code = replace(code, visibility=private.get(index, "public"), exercise=exercise)
            yield _Found(index, after, code)


def _blocks(
    block: Block, lines: Sequence[Line], exercise: ExerciseBlock | None
) -> Iterator[tuple[Block, ExerciseBlock | None]]:
    """Each block, with the innermost exercise around it."""
    yield block, exercise
    if (opener := opener_of(block)) and "exercise" in opener.classes:
        exercise = ExerciseBlock(lines[block.start].location, opener.label)
    for child in block.children:
        yield from _blocks(child, lines, exercise)


def _cell(fence: Block, lines: Sequence[Line]) -> Iterator[_Found]:
    if (header := _HEADER.fullmatch(fence.info)) and is_closed(fence):
        code = fence_lines(fence, lines) or [Line("", lines[fence.start].location)]
        origins = tuple(line.location for line in code)
        yield _Found(fence.start, len(header[2]), NestedCode(header[1], "\n".join(code), origins))


def _values(block: Block, lines: Sequence[Line]) -> Iterator[_Found]:
    if block.kind not in _PROSE + _TITLED:
        return
    start, end = block.start, block.start + 1 if block.kind in _TITLED else block.end
    text, index, counted = "\n".join(lines[start:end]) + "\n", start, 0
    for span in _VERBATIM.finditer(text) if "`{" in text else ():
        if span["ticks"] == "`" and (value := _VALUE.fullmatch(span["code"] or "")):
            place = span.start("code") + value.end(1)
            index, counted = index + text.count("\n", counted, place), place
            expression = re.sub(r"\n[ \t>]*", " ", value[2]).strip()
            expression = expression.replace("\\|", "|") if block.kind == "table" else expression
            code = NestedCode(value[1], expression, (lines[index].location,), is_inline=True)
            yield _Found(index, text.index("\n", place) - place, code)
