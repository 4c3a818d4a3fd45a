"""A Quarto document that is a page."""

import re
from functools import cached_property, reduce
from typing import Any, ClassVar

from mkcourse.findings import Location
from mkcourse.notebooks.options import tags_of
from mkcourse.scaffold.importing.course import Course, Page
from mkcourse.scaffold.importing.markup import common, front_matter, references, write
from mkcourse.scaffold.importing.markup.blocks import Block
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.quarto import cells, conditions, divs, inline, tables
from mkcourse.scaffold.importing.markup.quarto.parser import quarto_parser
from mkcourse.scaffold.importing.markup.spans import Attributes, Span, find_spans, read_attributes
from mkcourse.scaffold.importing.projects.model import as_list, as_mapping, get, merged
from mkcourse.scaffold.importing.projects.quarto import CELL_DEFAULTS
from mkcourse.scaffold.importing.report import UNKNOWN
from mkcourse.scaffold.importing.source_tree import below, beside

SLIDES = re.compile(r"(?:.*-)?(?:revealjs|beamer|pptx)")
_MATH_ENVIRONMENT = re.compile(
    r"\\begin\{\w*(?:align|array|matrix|cases|equation|gather|multline|split|math|CD)"
)


def format_of(course: Course, page: Page, meta: dict[str, Any]) -> str:
    """The first format that the page names, or else its nearest folder."""
    for given in (meta, *reversed(course.defaults(page))):
        formats = given.get("format")
        if names := list(formats) if isinstance(formats, dict) else as_list(formats):
            return str(names[0])
    return "html"


def options_of(course: Course, page: Page, meta: dict[str, Any]) -> dict[str, Any]:
    """All that applies to the page, with the keys under `format` and `execute` at the top."""
    name = format_of(course, page, meta)

    def flat(given: dict[str, Any]) -> dict[str, Any]:
        own = as_mapping(get(given, "format", name))
        knitr = as_mapping(get(given, "knitr", "opts_chunk"))
        return (
            knitr | given | as_mapping(given.get("execute")) | own | as_mapping(own.get("execute"))
        )

    return reduce(merged, map(flat, [*course.defaults(page), meta]), {})


class Quarto(Converter):
    keys = front_matter.KEYS | {
        *(
            "format",
            "execute",
            "editor",
            "engine",
            "freeze",
            "draft",
            "aliases",
            "toc",
            "resources",
        ),
        *CELL_DEFAULTS,
    }
    parser = quarto_parser()
    div_rules: ClassVar = divs.DIVS
    _reopening = ""  # the lines that open what an earlier cell of a notebook left open, and hidden

    @cached_property
    def options(self) -> dict[str, Any]:
        return options_of(self.course, self.page, self.meta)

    def convert(self, text: str, at: Location) -> str:
        body, notes = self.blocks(text, at), self.footnotes
        self.footnotes = []
        return write.paragraphs(body, *notes) + "\n" * text.endswith("\n") if notes else body

    def _div(self, block: Block) -> str:
        if left_open := block.token.meta["left_open"]:
            div = divs.read_div(block, self.at)
            if ".notes" in div.names or conditions.hides(self, div.attributes):
                opening = block.text.split("\n")[: block.token.meta["opening_lines"]]
                self._reopening = self._reopening or "\n".join(
                    [*opening, *["::: {}"] * (left_open - 1)]
                )
        return divs.convert(self, divs.read_div(block, self.at), self.div_rules)

    def hides_section(self, heading: Attributes) -> bool:
        is_hidden_slide = heading.values.pop("visibility", "") == "hidden" and self._has_slides
        return is_hidden_slide or conditions.hides(self, heading)

    @property
    def _has_slides(self) -> bool:
        return bool(SLIDES.fullmatch(format_of(self.course, self.page, self.meta)))

    def _heading(self, block: Block) -> str | None:
        """A heading's attributes are those of its whole section, unless it is a page's title."""
        level, _, attributes = common.heading_parts(block)
        is_title = level == 1 and not (self.has_title or self.meta.get("title"))
        if is_title or not self.hides_section(attributes):
            return common.heading(self, block)

        def ends_it(other: Block) -> bool:
            is_heading = other.kind == "heading" and common.heading_parts(other)[0] <= level
            return is_heading or (other.kind == "hr" and self._has_slides)

        self.take_until(block, ends_it)
        if not self.following and self.depth == 1:
            self._reopening = block.text
        return self.hidden(self.typed(block).rstrip(), "a hidden section")

    def _environment(self, span: Span) -> str | None:
        """Pandoc leaves raw TeX out of a web page, unless it is math."""
        if not _MATH_ENVIRONMENT.match(span.text):
            return self.hidden(span.text, "for latex only")
        common.environment(self, span)
        return None

    def _stray(self, block: Block) -> str:
        self.note(UNKNOWN, "a `:::` that closes nothing")
        return ""

    def _lettered(self, block: Block) -> str | None:
        """Our lists have no letters, and prose may refer to them, so they stay as text."""
        marker = block.token.markup.strip()
        return self.item(block, "1.  " if re.search("[#@]", marker) else f"-   {marker} ")

    def _paragraph(self, block: Block) -> str:
        text = block.text
        if divs.DEFINES_MACROS.match(text):
            return f"$$\n{text}\n$$"
        if all(line.startswith("| ") or line == "|" for line in text.split("\n")):  # a line block
            lines = (
                re.sub(r"^ +", lambda x: "&nbsp;" * len(x[0]), each[2:])
                for each in text.split("\n")
            )
            return self.inline("\\\n".join(lines))
        spans = find_spans(self.parser, text.strip())
        if [span.text for span in spans] == [text.strip()] and spans[0].token.meta.get(
            "marker"
        ) == "!":
            return self._figure(spans[0].token.meta) or common.prose(self, block)
        return common.prose(self, block)

    def _figure(self, picture: dict[str, str]) -> str | None:
        """A picture by itself, whose text is its caption."""
        attributes = read_attributes(picture.get("attributes", ""))
        if "url" not in picture or not (picture["text"] or attributes.id):
            return None
        if conditions.hides(self, attributes):
            return None
        caption = self.inline(picture["text"])
        alt = references.without_links(caption)
        alt = "" if attributes.id and "fig-alt" not in attributes.values else write.one_line(alt)
        body = common.image(self, picture["url"], alt, attributes, picture["title"])
        return common.figure(self, body, caption, attributes.id)

    block_rules: ClassVar = common.BLOCKS | {
        **dict.fromkeys(tables.KINDS, tables.table),
        "definition": tables.definition,
        "fence": cells.fence,
        "div": _div,
        "heading": _heading,
        "stray": _stray,
        "lettered": _lettered,
        "paragraph": _paragraph,
    }
    span_rules: ClassVar = common.SPANS | inline.SPANS | {"environment": _environment}

    def front_matter(self) -> tuple[dict[str, Any], str]:
        options, page, project = self.options, self.page, self.course.project
        for key in CELL_DEFAULTS:
            default = key not in ("error", "code-fold")
            value = options.get(
                key, default and not (page.kind == "deck" and key in ("echo", "warning"))
            )
            is_on = value is True or (default and value in ("fenced", "asis"))
            self.execute |= {key: is_on} if is_on != default else {}
        if options.get("execute") is False or options.get("enabled") is False:
            self.execute |= {} if page.path.endswith(".ipynb") else {"eval": False}
        for alias in as_list(self.meta.get("aliases")):
            address = beside(page.source, str(alias))
            project.redirects[address if address.endswith(".html") else f"{address}/index.html"] = (
                page.source
            )
        project.resources += [
            f"/{beside(page.source, str(each))}" for each in as_list(self.meta.get("resources"))
        ]
        own = as_mapping(get(self.meta, "format", format_of(self.course, page, self.meta)))
        self.note_unused("format", [key for key in own if key not in self.keys])
        return front_matter.opening(self, self.meta)

    def uses_saved_outputs(self, *, is_complete: bool) -> bool:
        return self.options.get("enabled") is not True and self.options.get("execute") is not True

    def notebook_cell(self, cell: dict[str, Any], at: Location) -> list[dict[str, Any]]:
        """Quarto joins the cells into one document, so what is hidden may span several."""
        source, tags = cell["source"], tags_of(cell["metadata"])
        if cell["cell_type"] == "code":
            if self._reopening:
                hidden = self.hidden(source, "inside a hidden block")
                return [{"cell_type": "markdown", "metadata": {}, "source": hidden}]
            if "solution" in tags and "remove-cell" not in tags:
                self.found_solution_mark()
            return [cell | {"source": cells.with_options(self, source, at, tags=tags)}]
        if cell["cell_type"] == "raw" and cell["metadata"].keys() & {"raw_mimetype", "format"}:
            return [cell]
        if opening := self._reopening:
            source, at = f"{opening}\n\n{source}", below(at, -opening.count("\n") - 2)
            self._reopening = ""
        return [cell | {"cell_type": "markdown", "source": self.convert(source, at)}]
