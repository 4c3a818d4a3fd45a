"""One page while it is being rendered: what every syntax and every pass may call."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from markupsafe import Markup

from mkcourse.course.source import Line, PageSource, Visibility
from mkcourse.findings import Finding, Location
from mkcourse.markup.nodes import Heading, Node, Parts, Url
from mkcourse.markup.placeholders import Placeholder, Placeholders, Shape
from mkcourse.web.templating import Templates


class Converter(Protocol):
    def markdown(
        self, context: "ParseContext", lines: Sequence[Line], *, inline: bool
    ) -> Markup: ...
    def html(self, context: "ParseContext", html: str, lines: Sequence[Line]) -> Markup: ...


@dataclass
class ParseContext:
    """Its methods give HTML with placeholders in it; `parts` turns that into the final form."""

    page_source: PageSource
    converter: Converter
    templates: Templates
    slugify: Callable[[str], str]
    directives: Sequence[str]
    publish_solutions: bool
    stash: Placeholders = field(default_factory=Placeholders)
    findings: list[Finding] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    slugged: dict[str, Heading] = field(default_factory=dict)  # by the ids made from their text
    aliases: dict[str, str] = field(default_factory=dict)
    commented_out: list[Url] = field(default_factory=list)
    roles: dict[int, str] = field(default_factory=dict)  # of the headings in force, by level
    github_anchors: Counter[str] = field(default_factory=Counter)
    private_lines: dict[Location, Visibility] = field(default_factory=dict)
    placed_code: set[int] = field(default_factory=set)  # the numbers of nested cells and values
    _last_suffix: Counter[str] = field(default_factory=Counter)  # of each id that was wanted again

    @property
    def words(self) -> Mapping[str, str]:
        return self.templates.words

    def markdown(self, lines: Sequence[Line]) -> Markup:
        return self.converter.markdown(self, lines, inline=False)

    def inline(self, text: str, location: Location) -> Markup:
        """A phrase: no paragraph around it, and any HTML in it stays text."""
        return self.converter.markdown(self, [Line(text, location)], inline=True)

    def html(self, html: str, location: Location) -> Markup:
        """Finished HTML, read for its links, headings and anchors."""
        return self.converter.html(self, html, [Line("", location)])

    def hold(self, node: Node, typed: str = "", *, block: bool = False) -> Markup:
        shape: Shape = "block" if block else "inline"
        held = Placeholder(typed, Location(self.page_source.path), shape=shape, node=node)
        return Markup(self.stash.hold(held))

    def parts(self, html: str | None) -> Parts:
        return self.stash.parts((html or "").strip())

    def report(self, finding: Finding) -> Parts:
        self.findings.append(finding)
        return ()

    def unique_id(self, wanted: str) -> str:
        """`wanted`, or `wanted_1` and so on if the page has it already."""
        found = wanted
        while not found or found in self.ids:
            self._last_suffix[wanted] += 1
            found = f"{wanted}_{self._last_suffix[wanted]}"
        self.ids.add(found)
        return found
