"""Cuts a deck into slides, rows and columns, and takes out titles, directives and footnotes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from mkcourse.course.source import Line
from mkcourse.course.yaml_tree import YamlValue
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import InputError, Location
from mkcourse.markup.blocks.parser import parse
from mkcourse.markup.context import ParseContext
from mkcourse.markup.options import UNSUPPORTED
from mkcourse.markup.slides.directives import read_comment
from mkcourse.markup.slides.tokens import Token, tokens

MAX_TOKENS = 10_000
_HEADING = re.compile(r"(#+)[ \t]+")
_NOTES = re.compile(r"\s*+notes[ \t]*+:\s*+", re.IGNORECASE)


@dataclass
class Row:
    cells: list[list[Line]] = field(default_factory=lambda: [[]])
    columns: YamlValue | None = None  # as `row-columns` gives them


@dataclass
class SlideSource:
    location: Location | None = None  # of its first text; a blank slide has none
    title: Line | None = None
    rows: list[Row] = field(default_factory=lambda: [Row()])
    directives: dict[str, list[YamlValue]] = field(default_factory=lambda: defaultdict(list))
    footnotes: list[YamlValue] = field(default_factory=list)

    def last(self, name: str) -> YamlValue | None:
        return next(reversed(self.directives[name]), None)


def split(context: ParseContext, lines: Sequence[Line]) -> list[SlideSource]:
    return _Splitter(context, lines).slides()


class _Splitter:
    """Each kind of token has the method of its name, which gives the text to put in its place."""

    def __init__(self, context: ParseContext, lines: Sequence[Line]) -> None:
        self._context, self._lines = context, lines
        self._html = context.templates.macros("deck/pieces.html")
        self._text = "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._slides = [SlideSource()]
        self._titles: dict[int, tuple[list[Line], int]] = {}  # cell and line, by slide

    def slides(self) -> list[SlideSource]:
        position, code = 0, _indented_code(self._lines)
        found = tokens(self._text, lambda place: bisect_right(self._starts, place) - 1 in code)
        for count, token in enumerate(found):
            self._copy(position, token.start)
            position = token.end
            at = self._location(token.start)
            if count >= MAX_TOKENS:
                message = f"This deck is over the limit of {MAX_TOKENS:,} dividers and directives."
                raise InputError(OVER_LIMIT.at(at, message, "Split it into several decks."))
            if (text := getattr(self, f"_{token.kind}")(token, at)) is None:
                self._copy(token.start, token.end)
            else:
                self._write(text.split("\n"), [at] * (text.count("\n") + 1))
        self._copy(position, len(self._text))
        for number, (cell, index) in self._titles.items():
            self._slides[number].title = _take_title(cell, index)
        return [slide for slide in self._slides if slide.location]

    @property
    def _cell(self) -> list[Line]:
        return self._slides[-1].rows[-1].cells[-1]

    def _location(self, position: int) -> Location:
        return self._lines[bisect_right(self._starts, position) - 1].location

    def _copy(self, start: int, end: int) -> None:
        texts, first = self._text[start:end].split("\n"), bisect_right(self._starts, start) - 1
        self._write(texts, [line.location for line in self._lines[first : first + len(texts)]])

    def _write(self, texts: list[str], locations: list[Location]) -> None:
        cell, slide, lines = self._cell, self._slides[-1], list(map(Line, texts, locations))
        if cell and (begun := cell.pop()):
            lines[0] = Line(begun + lines[0], begun.location)
        cell += lines
        slide.location = slide.location or next((x.location for x in lines if x.strip()), None)

    def _slide(self, token: Token, at: Location) -> str:
        self._slides.append(SlideSource())
        return ""

    def _row(self, token: Token, at: Location) -> str | None:
        slide = self._slides[-1]
        if not slide.directives["rows"] and self._cell[-2:-1] and self._cell[-2].strip():
            return None  # it underlines a heading
        slide.rows.append(Row())
        return ""

    def _column(self, token: Token, at: Location) -> str:
        self._slides[-1].rows[-1].cells.append([])
        return ""

    def _title(self, token: Token, at: Location) -> None:
        self._titles.setdefault(len(self._slides) - 1, (self._cell, len(self._cell) - 1))

    def _footnote(self, token: Token, at: Location) -> str:
        footnotes = self._slides[-1].footnotes
        footnotes.append(YamlValue(token.text, at, at))
        return str(self._html.footnote_call(len(footnotes)))

    def _fence(self, token: Token, at: Location) -> str | None:
        if token.text == "chart":
            hint = (
                "Draw it in a notebook and embed it, as `![[name.ipynb#label]]`, or use an image."
            )
            self._context.report(UNSUPPORTED.at(at, "A `chart` block is not drawn.", hint))
        return "\n<!-- contents -->\n" if token.text == "toc" else None

    def _comment(self, token: Token, at: Location) -> str | None:
        directive = read_comment(self._context, token.text, at)
        if not directive:
            return None
        slide, (name, value) = self._slides[-1], directive
        if name == "step":
            indent = self._cell[-1] if self._cell[-1].isspace() else ""
            return f"\n\n{indent}{self._html.step()}\n\n"
        if name == "notes":
            first, last = (bisect_right(self._starts, p) for p in (token.start, token.end - 1))
            lines = self._lines[first - 1 : last]
            self._context.private_lines |= {line.location: "notes" for line in lines}
        if name == "row-columns":
            slide.rows[-1].columns = value
        else:
            slide.directives[name].append(value)
        return ""


def speaker_notes(lines: Sequence[Line]) -> Iterator[tuple[int, list[Line]]]:
    """The index of the first line of each `<!-- notes: … -->`, and the ends of its lines."""
    text, code = "\n".join(lines), _indented_code(lines)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for token in tokens(text, lambda place: bisect_right(starts, place) - 1 in code):
        if token.kind == "comment" and (name := _NOTES.match(token.text)):
            first = bisect_right(starts, token.start + len("<!--") + name.end()) - 1
            last = bisect_right(starts, token.end - 1) - 1
            rest = starts[last + 1] - 1 - (token.start + len("<!--") + len(token.text))
            texts = (token.text[name.end() :] + " " * rest).split("\n")
            places = (line.location for line in lines[first : last + 1])
            yield first, dedented(list(map(Line, texts, places)))


def dedented(lines: list[Line]) -> list[Line]:
    """The first line follows `notes:`, so the others may all be indented under it."""
    indent = min((len(line) - len(line.lstrip()) for line in lines[1:] if line.strip()), default=0)
    return [lines[0], *(Line(line[indent:], line.location) for line in lines[1:])]


def _indented_code(lines: Sequence[Line]) -> set[int]:
    """The indexes of its lines. An indented comment by itself is a directive, as anywhere else."""
    blocks = parse(lines).walk() if any(line.startswith(("    ", "\t")) for line in lines) else ()
    code = (b for b in blocks if b.kind == "code_block" and not b.text.lstrip().startswith("<!--"))
    return {index for block in code for index in range(block.start, block.end)}


def _take_title(cell: list[Line], index: int) -> Line:
    """Headings of one level on consecutive lines are one title."""
    first = cell.pop(index)
    text, level = str(first), first.split()[0]
    while index < len(cell) and (more := _HEADING.match(cell[index])) and more[1] == level:
        text = f"{text.rstrip()} <br>{cell.pop(index)[more.end() :]}"
    cell.insert(index, Line("", first.location))
    return Line(text, first.location)
