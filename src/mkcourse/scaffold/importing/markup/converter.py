"""What converting either dialect needs: putting new text in place of blocks and spans."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, reduce
from itertools import count
from typing import Any, ClassVar

from markdown_it import MarkdownIt

from mkcourse.findings import CannotRun, Location
from mkcourse.scaffold.importing.course import Course, Page, Target
from mkcourse.scaffold.importing.markup import write
from mkcourse.scaffold.importing.markup.blocks import Block, parse, without_margin
from mkcourse.scaffold.importing.markup.spans import Span, find_spans
from mkcourse.scaffold.importing.projects.model import merged
from mkcourse.scaffold.importing.report import HIDDEN, OPTION, REPEATED, SOLUTIONS, Notice
from mkcourse.scaffold.importing.source_tree import below
from mkcourse.solution_titles import names_a_solution

MAX_DEPTH = 24
_CONTAINER = re.compile(r"(?m)^(?:!!!|\?\?\?|===).*(?:\n(?:    .*)?)*\Z")
_SEPARATOR = "[//]: # (ends the block above)"


class Converter(ABC):
    """Converts one page. A dialect is a subclass, with its parser and its tables of rules.

    A rule returns the text to put in a block's or a span's place, or None to keep it as typed.
    """

    keys: ClassVar[set[str]]  # those of front matter that it reads
    parser: ClassVar[MarkdownIt]
    block_rules: ClassVar[dict[str, Callable[[Any, Block], str | None]]]
    span_rules: ClassVar[dict[str, Callable[[Any, Span], str | None]]]

    def __init__(self, course: Course, page: Page, meta: dict[str, Any]) -> None:
        self.course, self.page, self.meta = course, page, meta
        self.at = course.tree.at(page.source, 1)  # of what is being converted
        self.pending: list[str] = []  # labels that stand before the block that they name
        self.following: deque[Block] = deque()  # a rule may take the blocks after its own
        self.previous = ""  # the block before, converted
        self.including: list[str] = []  # the files and variables that are being expanded
        self.depth = 0
        self._lines: list[str] = []
        self._is_public = True

        # What the page has had so far.
        self.has_title = False
        self.cell_count = 0
        self.labelled: set[str] = set()
        self.last_exercise = ""  # its anchor
        self.footnotes: list[str] = []  # those that were typed inline
        self.glued: dict[str, str] = {}  # each name given to `glue`, and how that was called
        self.execute: dict[str, bool] = {}  # the defaults of its cells' options
        self.chunk_defaults: dict[str, Any] = {}  # and those that knitr code has set

    @cached_property
    def options(self) -> dict[str, Any]:
        """The front matter, over what the project gives the page."""
        return reduce(merged, [*self.course.defaults(self.page), self.meta], {})

    def convert(self, text: str, at: Location) -> str:
        """A page's body, or a notebook's Markdown cell."""
        return self.blocks(text, at)

    @abstractmethod
    def front_matter(self) -> tuple[dict[str, Any], str]:
        """Our keys for the page, and text to open it with."""

    @abstractmethod
    def notebook_cell(self, cell: dict[str, Any], at: Location) -> list[dict[str, Any]]:
        """The cells to put in the place of a notebook's cell."""

    @abstractmethod
    def uses_saved_outputs(self, *, is_complete: bool) -> bool:
        """Whether the source published this notebook without running it."""

    def blocks(self, text: str, at: Location) -> str:
        if self.depth > MAX_DEPTH:
            raise CannotRun(f"{at}: Blocks are nested past {MAX_DEPTH} levels. Flatten them.")
        lines = text.split("\n")
        out: list[str] = []
        with self._nested(lines):
            position = 0
            while self.following:
                block = self.following.popleft()
                out += lines[position : block.start]
                self.at = below(at, block.start)
                new = self._block(block)
                position = block.end + _splice(out, lines, block, new)
            out += lines[position:]
            if self.pending:
                out += ["", write.anchor(self.label())]
        return "\n".join(out)

    @contextmanager
    def _nested(self, lines: list[str]) -> Iterator[None]:
        outer = self.at, self.pending, self.following, self._lines, self.previous
        self.pending, self.following = [], deque(parse(self.parser, lines))
        self._lines, self.previous = lines, ""
        self.depth += 1
        yield
        self.depth -= 1
        self.at, self.pending, self.following, self._lines, self.previous = outer

    def _block(self, block: Block) -> str | None:
        rule = self.block_rules.get(block.kind)
        new = rule(self, block) if rule else None
        if new and new.startswith("=== ") and "\n=== " in new and self.previous.startswith("==="):
            new = "===!" + new[3:]  # or two sets of tabs would be one
        text = self.previous = block.text if new is None else new
        if self.pending and not self._lets_labels_pass(text):
            return write.paragraphs(write.anchor(self.label()), text)
        return None if new == block.text else new

    def _lets_labels_pass(self, text: str) -> bool:
        """A label is for what follows a comment, or a banner of HTML above a heading."""
        if not text or (text.startswith("<!--") and text.endswith("-->")):
            return True
        is_banner = text.startswith("<") and text.endswith(">") and bool(self.following)
        return is_banner and self.following[0].kind in ("heading", "myst_target")

    def take_until(self, block: Block, is_last: Callable[[Block], bool]) -> str:
        """Extends a block up to the next that `is_last`, or to the end. Returns what it gained."""
        while self.following and not is_last(self.following[0]):
            self.following.popleft()
        start, block.end = (
            block.end,
            self.following[0].start if self.following else len(self._lines),
        )
        return "\n".join(
            without_margin(line, block.margin) for line in self._lines[start : block.end]
        )

    def typed(self, block: Block, margin: str | None = None) -> str:
        """A block's text, with all that it has taken."""
        margin = block.margin if margin is None else margin
        rest = (without_margin(line, margin) for line in self._lines[block.start + 1 : block.end])
        return "\n".join([block.text.partition("\n")[0], *rest])

    def inline(self, text: str) -> str:
        at, pieces, position = self.at, [], 0
        for span in find_spans(self.parser, text):
            self.at = below(self.at, text.count("\n", position, span.start))
            rule = self.span_rules.get(span.kind)
            new = rule(self, span) if rule else None
            pieces += [text[position : span.start], span.text if new is None else new]
            self.at, position = below(self.at, span.text.count("\n")), span.end
        self.at = at
        return "".join([*pieces, text[position:]])

    def item(self, block: Block, marker: str = "") -> str | None:
        """A block that `item_rule` found, with `marker` in place of its own."""
        typed = block.token.markup
        first, *rest = block.text[len(typed) :].split("\n")
        after_blank = re.search(r"\n[ \t]*\n([ \t]+)\S", block.text)
        margin = " " * min(len(after_blank[1].expandtabs(4)) if after_blank else 4, 4)
        body = "\n".join([first, *(without_margin(line, margin) for line in rest)])
        new = self.blocks(body, self.at)
        if new == body and not marker:
            return None
        return (marker or typed) + write.indent(new).lstrip(" ")

    def label(self, *names: str, kind: str = "", title: str = "") -> str:
        """Gives these labels, and those that are pending, to one thing. Returns its anchor."""
        given, self.pending = [name for name in (*names, *self.pending) if name], []
        if repeated := [name for name in given if name in self.labelled]:
            self.note(REPEATED, repeated[0])
            given = [self.new_label(name) if name in repeated else name for name in given]
        anchor = self.course.labels.anchor(self.page, given[0]) if given and kind != "page" else ""
        for name in given:
            self.course.labels.add(name, Target(self.page, anchor, kind, title))
        self.labelled.update(given)
        return anchor

    def new_label(self, start: str) -> str:
        """A label that the page does not have yet."""
        names = (start + f"-{n}" * (n > 1) for n in count(1))
        return next(name for name in names if name not in self.labelled)

    def own_label(self, name: str) -> str:
        """The same, for a thing inside the block that the pending labels name."""
        pending, self.pending = self.pending, []
        anchor, self.pending = self.label(name), pending
        return anchor

    def titled(self, kind: str, title: str | None, body: str, marker: str = "!!!") -> str:
        """An admonition, or a solution if its title says that it is one."""
        if title and names_a_solution(title):
            return self.solution(title, body, is_folded=marker == "???")
        return write.admonition(kind, title, body, marker)

    def solution(self, title: str | None, body: str, *, is_folded: bool) -> str:
        """A solution that the source published."""
        self.publish_solutions()
        if not body.strip():
            return write.comment(f"An empty solution. {title or ''}")
        return write.admonition("solution", title, body, "???" if is_folded else "???+")

    def publish_solutions(self) -> None:
        if self._is_public and not self.page.is_draft:
            self.course.publishes_solutions = True
            self.note(SOLUTIONS)

    def found_solution_mark(self) -> None:
        """A tag or a marker, which hid nothing in the source, unless code of its own read it."""
        if not self.course.project.has_filters and not self.options.get("filters"):
            self.publish_solutions()

    def hidden(self, typed: str, reason: str) -> str:
        """What the source did not publish."""
        self.note(HIDDEN, reason)
        self.pending = []
        return write.comment(
            f"Hidden in the source ({reason}):\n{typed}" if "\n" in typed else f"Hidden: {typed}"
        )

    def hidden_solution(self, typed: str, reason: str, body: Callable[[], str]) -> str:
        """Instructors can have it, unless other solutions are public and would take it along."""
        if self.course.publishes_solutions or not self.course.is_surveyed:
            return self.hidden(typed, reason)
        text = self.privately(body)
        return write.admonition("solution", None, text, "???") if text.strip() else ""

    def privately(self, convert: Callable[[], str]) -> str:
        """Converts text in which a solution is not one that the source published."""
        outer, self._is_public = self._is_public, False
        text = convert()
        self._is_public = outer
        return text

    def footnote(self, text: str) -> str:
        """The call of a new footnote, whose text goes in `footnotes`."""
        self.labelled.add(name := self.new_label("inline-note"))
        call = f"[^{name}]"
        self.footnotes.append(f"{call}: {write.one_line(text)}")
        return call

    def note(self, notice: Notice, detail: str = "") -> None:
        self.course.tree.report.add(notice, self.at, detail)

    def note_unused(self, owner: str, options: Iterable[str]) -> None:
        if names := ", ".join(options):
            self.note(OPTION, f"{owner}: {names}")


def _splice(out: list[str], lines: list[str], block: Block, new: str | None) -> int:
    """Appends a block's lines to `out`. Returns how many lines after the block it has used up."""
    if new is None:
        out += lines[block.start : block.end]
        return 0
    margin, typed, texts = block.margin, block.text.split("\n"), new.split("\n")
    blank, opens_item = margin.rstrip(), block.prefix != margin
    after = lines[block.end] if block.end < len(lines) else ""
    follows_text = bool(out and out[-1].strip(" \t>")) and not opens_item
    precedes_text = bool(after.strip(" \t>"))
    if not new:
        out += [block.prefix.rstrip()] * (opens_item or (follows_text and precedes_text))
        return int(not follows_text and not precedes_text and block.end < len(lines))
    is_container = bool(_CONTAINER.search(new))
    is_text = block.kind in ("paragraph", "table", "heading") and not is_container
    if is_text and len(texts) == len(typed) == block.end - block.start:
        for line, old, text in zip(lines[block.start : block.end], typed, texts, strict=True):
            out.append((line[: len(line) - len(old)] if line.endswith(old) else margin) + text)
        return 0

    prefix = block.prefix
    if block.slack and prefix.endswith(" " * block.slack):
        prefix, margin = prefix[: -block.slack], margin[: -block.slack]
    needs_room = not new.startswith(("```", "#")) or not texts[-1].startswith(("```", "#"))
    needs_room &= block.kind not in ("definition", "footnote", "lettered") or "|" in texts[0]
    out += [blank] * (needs_room and follows_text)
    out += [prefix + texts[0], *(margin + text if text else blank for text in texts[1:])]
    rest = (lines[n] for n in range(block.end, len(lines)) if lines[n].strip(" \t>"))
    if is_container and re.match(r"  |\t", without_margin(next(rest, ""), margin)):
        out += [blank, margin + _SEPARATOR]
    out += [blank] * (needs_room and precedes_text)
    return 0
