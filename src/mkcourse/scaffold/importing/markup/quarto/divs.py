"""What each `:::` div becomes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mkcourse.findings import Location
from mkcourse.scaffold.importing.markup import common, write
from mkcourse.scaffold.importing.markup.blocks import Block, parse
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.list_tables import table_of_lists
from mkcourse.scaffold.importing.markup.quarto import conditions, tables
from mkcourse.scaffold.importing.markup.spans import Attributes, read_attributes
from mkcourse.scaffold.importing.source_tree import below
from mkcourse.solution_titles import names_a_solution

# Material's type for each, and its title if that is not the type's own.
CALLOUTS: dict[str, tuple[str, str | None]] = {
    **{name: (name, None) for name in ("note", "tip", "warning")},
    "important": ("danger", "Important"),
    "caution": ("warning", "Caution"),
}
THEOREMS = {
    **{"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition"},
    **{"cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise"},
    **{"rem": "remark", "alg": "algorithm"},
}
DEFINES_MACROS = re.compile(r"\\(?:(?:re|provide|new)*command|DeclareMathOperator|def)\b")


@dataclass
class Div:
    """A rule takes out the values that it uses, and the rest are reported."""

    attributes: Attributes
    body: str
    at: Location  # of the body
    typed: str

    @property
    def names(self) -> list[str]:
        """Its classes and `#id`, and "layout" if it has one."""
        given = self.attributes
        has_layout = any(key.startswith("layout") for key in given.values)
        names = [f".{name}" for name in given.classes]
        return [*names, f"#{given.id}", *["layout"] * has_layout]

    def value(self, name: str) -> str:
        return self.attributes.values.pop(name, "")


def read_div(block: Block, at: Location) -> Div:
    lines, count = block.text.split("\n"), block.token.meta["opening_lines"]
    header = write.one_line("\n".join(lines[:count])).strip(": \t")
    attributes = (
        read_attributes(header) if header[0] == "{" else Attributes(classes=[header.lstrip(".")])
    )
    body = "\n".join(lines[count:] if block.token.meta["left_open"] else lines[count:-1])
    return Div(attributes, body, below(at, count), block.text)


def body_of(c: Converter, d: Div) -> str:
    return write.trimmed(c.blocks(d.body, d.at))


def _take_title(c: Converter, d: Div) -> str:
    """Its `title` or `name`, or else a heading at its top."""
    if title := d.value("title") or d.value("name"):
        return c.inline(title)
    lines = d.body.split("\n")
    first = next(iter(parse(c.parser, lines)), None)
    if not first or first.kind != "heading":
        return ""
    d.body, d.at = "\n".join(lines[first.end :]), below(d.at, first.end)
    _, title, attributes = common.heading_parts(first)
    c.pending += filter(None, [attributes.id])
    return c.inline(title)


def _marker(d: Div) -> str:
    return {"true": "???", "false": "???+"}.get(d.value("collapse").lower(), "!!!")


def _anchored(c: Converter, d: Div, text: str, title: str = "") -> str:
    return write.paragraphs(write.anchor(c.label(d.attributes.id, title=title)), text)


def callout(c: Converter, d: Div) -> str:
    names = [name.removeprefix("callout-") for name in d.attributes.classes]
    kind, default = next((CALLOUTS[name] for name in names if name in CALLOUTS), ("note", ""))
    title = _take_title(c, d) or default
    for cosmetic in ("icon", "appearance"):
        d.value(cosmetic)
    marker = _marker(d)
    if title == "" and marker != "!!!":
        title = None
    return _anchored(c, d, c.titled(kind, title, body_of(c, d), marker), title or kind.capitalize())


def theorem(c: Converter, d: Div) -> str:
    name, classes = d.attributes.id, d.attributes.classes
    kinds = [THEOREMS.get(name[:3]), *(each for each in classes if each in THEOREMS.values())]
    title, kind = _take_title(c, d), next(filter(None, kinds))
    return common.theorem(c, kind, title, name, body_of(c, d), _marker(d), is_numbered=bool(name))


def proof(c: Converter, d: Div) -> str:
    title = _take_title(c, d)
    return _anchored(c, d, write.admonition("proof", title or None, body_of(c, d), "???+"), "Proof")


def solution(c: Converter, d: Div) -> str:
    title, is_folded = _take_title(c, d) or None, _marker(d) == "???"
    return _anchored(c, d, c.solution(title, body_of(c, d), is_folded=is_folded), "Solution")


def tabs(c: Converter, d: Div) -> str:
    lines = d.body.split("\n")
    headings = [b for b in parse(c.parser, lines) if b.kind == "heading" and not b.prefix.strip()]
    top = min((common.heading_parts(block)[0] for block in headings), default=0)
    headings = [block for block in headings if common.heading_parts(block)[0] == top]
    starts = [*(block.start for block in headings), len(lines)]
    parts = [c.blocks("\n".join(lines[: starts[0]]), d.at)]
    for heading, end in zip(headings, starts[1:], strict=True):
        title = c.inline(common.heading_parts(heading)[1])
        if names_a_solution(title):
            c.publish_solutions()
        body = c.blocks("\n".join(lines[heading.end : end]), below(d.at, heading.end))
        parts.append(write.tab(title, body))
    return _anchored(c, d, write.paragraphs(*parts))


def column_parts(c: Converter, d: Div) -> list[tuple[str, str]]:
    """The width and the converted text of each column, or of each block that is laid out."""
    lines, parts = d.body.split("\n"), []
    for block, end in _top_blocks(c, lines):
        at = below(d.at, block.start)
        inner = read_div(block, at) if block.kind == "div" and not block.prefix.strip() else None
        if inner and "column" in inner.attributes.classes:
            width = inner.value("width")
            inner.attributes.classes.remove("column")
            parts.append((width, convert(c, inner)))
        else:
            parts.append(("", c.blocks("\n".join(lines[block.start : end]), at)))
    return parts


def _top_blocks(c: Converter, lines: list[str]) -> list[tuple[Block, int]]:
    """Each block that starts a column, and the line where that ends. A list is one column."""
    blocks = parse(c.parser, lines)
    starts = [
        block
        for before, block in zip([None, *blocks], blocks, strict=False)
        if not before
        or (block.kind == "div" and not block.prefix)
        or (before.kind == "div" and not before.prefix.strip())
        or (
            before.kind != "heading"
            and block.kind != "definition"
            and not (before.prefix and block.prefix)
        )
    ]
    ends = [*(block.start for block in starts[1:]), len(lines)]
    return list(zip(starts, ends, strict=False))


def columns(c: Converter, d: Div) -> str:
    for key in [key for key in d.attributes.values if key.startswith("layout")]:
        d.value(key)
    return _anchored(c, d, common.grid([text for _, text in column_parts(c, d)]))


def figure(c: Converter, d: Div) -> str:
    """Its last paragraph is its caption."""
    lines, caption = d.body.split("\n"), ""
    blocks = parse(c.parser, lines)
    if blocks[1:] and blocks[-1].kind == "paragraph" and not blocks[-1].text.startswith("!["):
        d.body, caption = "\n".join(lines[: blocks[-1].start]), c.inline(blocks[-1].text)
    name, d.attributes.id = d.attributes.id, ""
    body = columns(c, d) if "layout" in d.names else body_of(c, d)
    if name.startswith("tbl-"):
        return tables.with_caption(c, body, caption, Attributes(name))
    return common.figure(c, body, caption, name)


def list_table(c: Converter, d: Div) -> str:
    """A paragraph before the list is its caption."""
    start = re.search(r"(?m)^ {0,3}[-*+](?: |$)", d.body)
    before, rows = d.body[: start.start() if start else 0], d.body[start.start() if start else 0 :]
    at = below(d.at, before.count("\n"))
    body = table_of_lists(c, rows, at, has_header=d.value("header-rows") != "0")
    return tables.with_caption(c, body, c.inline(before.strip()), d.attributes)


def margin(c: Converter, d: Div) -> str:
    return _anchored(c, d, common.margin_note("", body_of(c, d)))


def notes(c: Converter, d: Div) -> str:
    return c.hidden(d.typed, "speaker notes")


def references(c: Converter, d: Div) -> str:
    listed = r"\bibliography" if c.course.project.is_website else common.full_bibliography(c)
    return write.paragraphs(body_of(c, d), listed)


def unwrapped(c: Converter, d: Div) -> str:
    return _anchored(c, d, body_of(c, d))


def element(c: Converter, d: Div) -> str:
    if not d.attributes.classes and not d.attributes.values:
        return unwrapped(c, d)
    attributes = common.element_attributes(c, d.attributes)
    d.attributes.values.clear()
    return write.element("div", attributes, body_of(c, d))


# By class or id; the first pattern that matches counts.
Rules = dict[str, Callable[[Converter, Div], str]]
DIVS: Rules = {
    r"\.notes": notes,
    r"\.(?:callout-)?(?:solution|answer)|#sol-.*": solution,
    rf"#(?:{'|'.join(THEOREMS)})-.*|\.(?:{'|'.join(THEOREMS.values())})": theorem,
    r"\.callout(?:-(?!margin)\w+)?": callout,
    r"\.proof": proof,
    r"\.panel-tabset|\.tabset": tabs,
    r"\.list-table": list_table,
    r"#(?:fig|tbl)-.*": figure,
    r"\.columns|\.grid|layout": columns,
    r"\.column-margin|\.aside|\.callout-margin": margin,
    r"#refs": references,
    r"\.column(?:-(?:body|page|screen).*)?|\.(?:non)?incremental|\.g-col.*|\.cell": unwrapped,
}


def convert(c: Converter, d: Div, rules: Rules = DIVS) -> str:
    header, at = d.typed.partition("\n")[0].strip(": "), c.at
    if conditions.hides(c, d.attributes):
        if ".hidden" in d.names and DEFINES_MACROS.search(d.body) and "$" in d.body:
            return "\n".join(re.findall(r"(?s)\$\$.*?\$\$|\$[^$]+\$", d.body))
        if re.search(r"(?<![a-z])sol|answer", header.lower()):
            return c.hidden_solution(d.typed, header, lambda: body_of(c, d))
        return c.hidden(d.typed, header)
    names = d.names
    found = (
        rule for pattern, rule in rules.items() if any(re.fullmatch(pattern, n) for n in names)
    )
    text = next(found, element)(c, d)
    c.at = at
    c.note_unused(header, d.attributes.values)
    return text
