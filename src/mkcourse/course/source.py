"""Text that knows where each of its lines was typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from mkcourse.findings import Location

Visibility = Literal["public", "solution", "notes", "comment"]


class Line(str):
    """A string, so that it keeps its location on its way through Markdown's preprocessors."""

    location: Location

    def __new__(cls, text: str, location: Location) -> Self:
        line = super().__new__(cls, text)
        line.location = location
        return line


@dataclass(frozen=True, slots=True)
class SourceSpan:
    """A cell or a front-matter field. "inline" is a phrase of Markdown; "view" names a view."""

    text: str
    start: Location
    form: Literal["markdown", "inline", "html", "view"] = "markdown"
    visibility: Visibility = "public"
    stub: "SourceSpan | None" = None  # what stands above a private cell, for everyone
    origins: tuple[Location, ...] = ()  # of each line, where includes break the count

    def lines(self) -> list[Line]:
        texts = self.text.split("\n")
        if self.origins:
            return list(map(Line, texts, self.origins))
        path, first, cell = self.start.path, self.start.line or 1, self.start.cell
        return [Line(text, Location(path, n, cell)) for n, text in enumerate(texts, first)]


@dataclass(frozen=True, slots=True)
class PageSource:
    """All that rendering a page depends on."""

    path: str
    kind: str | None
    body: tuple[SourceSpan, ...]
    fields: Mapping[str, tuple[SourceSpan, ...]] = field(
        default_factory=dict
    )  # apart from the body
    front_matter: SourceSpan | None = None  # decks have options there
    # A notebook's outputs and their captions, by label, for other pages to show.
    embeds: Mapping[str, tuple[SourceSpan, SourceSpan]] = field(default_factory=dict)
