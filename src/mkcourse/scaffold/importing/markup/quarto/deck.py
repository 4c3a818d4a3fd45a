"""A reveal.js document, as a deck."""

import re
from typing import Any, ClassVar

from mkcourse.findings import Location
from mkcourse.scaffold.importing.markup import common, front_matter, write
from mkcourse.scaffold.importing.markup.blocks import Block, parse
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.quarto import divs
from mkcourse.scaffold.importing.markup.quarto.page import Quarto
from mkcourse.scaffold.importing.markup.spans import Attributes
from mkcourse.scaffold.importing.projects.model import as_text
from mkcourse.scaffold.importing.source_tree import below

_ROW = "<!-- end of a row -->"
_LINE_LENGTH, _PICTURE_LINES = 80, 5
_STEP = "<!-- step -->"
_DIRECTIVE_FOR_CLASS = {"smaller": "size: small", "center": "valign: center"}


def _notes(c: Converter, d: divs.Div) -> str:
    return write.comment("notes: " + c.privately(lambda: divs.body_of(c, d)))


def _columns(c: Converter, d: divs.Div) -> str:
    if c.depth > 1:
        return divs.columns(c, d)
    d.attributes.values.clear()
    c.depth += 1
    parts = [(width, text) for width, text in divs.column_parts(c, d) if text.strip()]
    c.depth -= 1
    if len(parts) < 2:
        return write.paragraphs(*(text for _, text in parts))
    widths = [re.fullmatch(r"(\d+)(?:\.\d+)?%", width) for width, _ in parts]
    shares = "/".join(width[1] for width in widths if width) if all(widths) else len(parts)
    body = "\n\n|||\n\n".join(write.trimmed(text) for _, text in parts)
    return write.paragraphs(_ROW, f"<!-- row-columns: {shares} -->", body, _ROW)


def _footnote(c: Converter, d: divs.Div) -> str:
    return write.comment("footnote: " + write.one_line(divs.body_of(c, d)))


def _incremental(c: Converter, d: divs.Div) -> str:
    return "<!-- animate: bullets -->\n" * (c.depth == 1) + divs.body_of(c, d)


_ON_SLIDES: divs.Rules = {
    r"\.notes": _notes,
    r"\.columns|layout": _columns,
    r"\.aside|\.footer": _footnote,
    r"\.incremental": _incremental,
    r"\.fragment": lambda c, d: write.paragraphs(_STEP, divs.body_of(c, d)),
}


class Deck(Quarto):
    keys = Quarto.keys | {"footer", "incremental", "slide-level", "smaller"}
    div_rules: ClassVar = _ON_SLIDES | divs.DIVS | _ON_SLIDES  # ours come first, and count

    def _paragraph(self, block: Block) -> str:
        return _STEP if block.text.strip() == ". . ." else super()._paragraph(block)

    def _rule(self, block: Block) -> str:
        return "***"  # inside a block, where `---` would start a slide

    block_rules: ClassVar = Quarto.block_rules | {"paragraph": _paragraph, "hr": _rule}

    def footnote(self, text: str) -> str:
        return f"^[{text}]"

    def front_matter(self) -> tuple[dict[str, Any], str]:
        front, _ = super().front_matter()
        if footer := as_text(self.options.get("footer")):
            front["footer"] = {
                "left": re.sub(r"\[(.*?)\]\(.*?\)", r"\1", footer),
                "right": "{n}/{N}",
            }
        front["author"] = as_text(self.options.get("author"))
        front["size"] = "small" if self.options.get("smaller") else ""
        return front, ""

    def convert(self, text: str, at: Location) -> str:
        """Starts a slide at each rule, and at each heading down to the `slide-level`."""
        lines = text.split("\n")
        given = as_text(self.options.get("slide-level"))
        level = int(given) if given.isdecimal() else 2
        starts = [
            block
            for block in parse(self.parser, lines)
            if not block.prefix.strip() and not block.prefix.removesuffix(" " * block.slack)
            if block.kind == "hr"
            or (block.kind == "heading" and common.heading_parts(block)[0] <= level)
        ]
        ends = [*(block.start for block in starts), len(lines)]
        slides = [self._opening("\n".join(lines[: ends[0]]), at)]
        for block, end in zip(starts, ends[1:], strict=True):
            self.at = below(at, block.start)
            body = "\n".join(lines[block.end : end])
            slides.append(self._slide(block, body, below(at, block.end), level))
        return "\n\n---\n\n".join(filter(None, slides)) + "\n"

    def _opening(self, text: str, at: Location) -> str:
        """The title slide, and what stands before the first heading."""
        title, subtitle = (
            self.inline(as_text(self.meta.get(key))) for key in ("title", "subtitle")
        )
        date = front_matter.date(self, self.meta)
        opening = title and write.paragraphs(f"<!-- layout: title -->\n# {title}", subtitle, date)
        self.has_title = True
        body = self._rows(self.blocks(text, at))
        shown = re.sub(r"(?s)<!--.*?-->|<style.*?</style>|```\{.*?\n```|\$\$.*?\$\$", "", body)
        divider = "---" if opening and shown.strip() else ""
        return write.paragraphs(opening, divider, body)

    def _slide(self, first: Block, text: str, at: Location, slide_level: int) -> str:
        if first.kind == "hr":
            return self._rows(self.blocks(text, at))
        level, title, attributes = common.heading_parts(first)
        if self.hides_section(attributes):
            return self.hidden(f"{first.text}\n{text}", "a hidden slide")
        directives = [
            _DIRECTIVE_FOR_CLASS[name]
            for name in attributes.classes
            if name in _DIRECTIVE_FOR_CLASS
        ]
        directives += ["layout: section-break"] * (level < slide_level)
        is_incremental = self.options.get("incremental") and "nonincremental" not in text
        directives += ["animate: bullets"] * bool(
            is_incremental and re.search(r"(?m)^(?:[-*+]|\d+\.) ", text)
        )
        picture = attributes.values.pop("background-image", "")
        self.note_unused(
            "slide", [*(set(attributes.classes) - _DIRECTIVE_FOR_CLASS.keys()), *attributes.values]
        )
        title = self.inline(title)
        anchor = common.register_heading(self, title, attributes.id)
        heading = title and f"{'#' * min(level, 2)} {title}" + (f" {{#{anchor}}}" if anchor else "")
        top = "\n".join([*(f"<!-- {each} -->" for each in directives), heading])
        shown = picture and common.image(self, picture, "", Attributes())
        return write.paragraphs(top, shown, self._rows(self.blocks(text, at)))

    def _rows(self, text: str) -> str:
        """Columns take a row of their own, if the slide has anything else to show."""
        rows = [""]
        for part in text.split(_ROW):
            if _has_content(part) and _has_content(rows[-1]):
                rows.append("")
            rows[-1] = write.paragraphs(rows[-1], part)
        if len(rows) == 1:
            return rows[0].replace("<!-- row-columns:", "<!-- columns:")
        heights = "/".join(str(_height(row)) for row in rows)
        return f"<!-- rows: {heights} -->\n\n" + "\n\n===\n\n".join(rows)


def _height(row: str) -> int:
    """Roughly, in lines. Rows would otherwise share the slide equally."""
    columns = re.sub(r"(?s)<!--.*?-->", "", row).split("|||")
    width = _LINE_LENGTH // len(columns)
    return 1 + max(
        sum(1 + len(line) // width for line in text.split("\n") if line.strip())
        + _PICTURE_LINES * len(re.findall(r"!\[|<img|```\{", text))
        for text in columns
    )


def _has_content(text: str) -> bool:
    return bool(re.sub(r"(?s)<!--.*?-->", "", text).strip())
