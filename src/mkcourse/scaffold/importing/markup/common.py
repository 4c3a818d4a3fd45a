"""Rules for what both dialects write alike: headings, math, links, pictures and HTML."""

import posixpath
import re
from collections.abc import Callable
from html import escape, unescape

from mkcourse.scaffold.importing.course import Target
from mkcourse.scaffold.importing.markup import references, write
from mkcourse.scaffold.importing.markup.blocks import Block
from mkcourse.scaffold.importing.markup.converter import Converter
from mkcourse.scaffold.importing.markup.spans import (
    Attributes,
    Span,
    read_attributes,
    split_attributes,
)
from mkcourse.scaffold.importing.projects.model import as_text
from mkcourse.scaffold.importing.report import ALL_ENTRIES, STYLED
from mkcourse.solution_titles import names_a_solution

THEOREMS = {
    *("theorem", "lemma", "proposition", "corollary", "definition", "algorithm", "exercise"),
    *("example", "remark"),
}
# Our tags for these would leave the code in the page's download.
OPTION_FOR_TAG = {"remove-input": "echo", "remove-cell": "include"}
PICTURE = re.compile(r"!\[(?P<alt>.*)\]\((?P<target>.*?)\)(?P<attributes>\{.*\})?", re.DOTALL)
_ADDRESS = re.compile(r"""(\b(?:href|src)\s*=\s*)(["'])([^"'<>]*)\2""")
_ID = re.compile(r"""<\w+\s[^<>]*?\b(?:id|name)=["']([^"'<>]+)""")
_SUMMARY = re.compile(r"(?is)<summary\b[^<>]*>(.{1,500}?)</summary")
_SOLUTION_CLASS = re.compile(r"""\bclass=["'](?:[^"'<>]* )?(?:solution|answer)[ "']""")
_TYPED_DASH = re.compile(r"[^\s|] ---? [^\s|]|\w---?\w")
_CENTRED = "display: block; margin-inline: auto"
_SPAN_TAGS = {"underline": "u", "mark": "mark"}
_SPAN_STYLES = {"smallcaps": "font-variant: small-caps"}


def heading_parts(block: Block) -> tuple[int, str, Attributes]:
    """Its level, its text as typed, and its attributes."""
    if block.token.tag:
        level, text = (
            int(block.token.tag[1]),
            re.sub(r"^#+[ \t]*|[ \t]+#+$", "", block.text.strip()),
        )
    else:
        text, _, underline = block.text.rpartition("\n")
        level = 1 if "=" in underline else 2
    return level, *split_attributes(text)


def heading(c: Converter, block: Block) -> str | None:
    """Under a title from the front matter, a heading of level 1 would pass for the page's."""
    level, typed, attributes = heading_parts(block)
    text, given = c.inline(typed), as_text(c.meta.get("title"))
    is_first = level == 1 and c.depth == 1 and not c.has_title
    is_title = is_first and (given in ("", typed) or c.course.project.tool == "Jupyter Book")
    c.has_title |= is_first
    c.page.lowers_headings |= is_first and not is_title
    if is_title:
        c.page.title = write.one_line(re.sub(r"<!--.*?-->", "", text))
        c.page.is_numbered &= "unnumbered" not in attributes.classes
    anchor = register_heading(c, text, attributes.id, "page" if is_title else "section")
    c.note_unused("heading", [*(set(attributes.classes) - {"unnumbered"}), *attributes.values])
    if text == typed and not anchor and attributes == Attributes() and not c.page.lowers_headings:
        return None
    marks = "#" * min(level + c.page.lowers_headings, 6)
    return f"{marks} {write.one_line(text)}" + (f" {{#{anchor}}}" if anchor else "")


def register_heading(c: Converter, text: str, name: str, kind: str = "section") -> str:
    """Makes it a target. Returns the anchor to write, if it has a label."""
    title = write.one_line(re.sub(r"<!--.*?-->|\[\^[^\]]*\]", "", text))
    anchor = c.label(name, kind=kind, title=title)
    own = "" if kind == "page" else anchor or references.heading_anchor(title)
    c.course.labels.add_heading(Target(c.page, own, kind, title))
    return anchor


def prose(c: Converter, block: Block) -> str:
    _notice_html(c, block.text)
    c.course.has_typed_dashes |= bool(_TYPED_DASH.search(block.text))
    return c.inline(block.text)


def link_definition(c: Converter, block: Block) -> str:
    address = re.compile(r"(\]:\s*)([^\s<]\S*)")
    return address.sub(lambda found: found[1] + references.new_address(c, found[2]), block.text, 1)


def html_block(c: Converter, block: Block) -> str:
    text = html(c, block.text)
    is_admonition = text.startswith('<div class="admonition')
    return text.replace('class="title"', 'class="admonition-title"') if is_admonition else text


def html_tag(c: Converter, span: Span) -> str:
    return html(c, span.text)


def html(c: Converter, text: str) -> str:
    """Raw HTML, with its links to pages brought up to date."""

    def address(found: re.Match[str]) -> str:
        new = references.new_address(c, typed := unescape(found[3]))
        return found[0] if new == typed else f"{found[1]}{found[2]}{escape(new)}{found[2]}"

    _notice_html(c, text)
    for name in _ID.findall(re.sub(r"(?s)<!--.*?-->", "", text)):
        c.course.labels.add(name, Target(c.page, name))
    return _ADDRESS.sub(address, text)


def _notice_html(c: Converter, text: str) -> None:
    shown = re.sub(r"(?s)<!--.*?-->|`[^`]*`", "", text)
    if _SOLUTION_CLASS.search(shown) or any(map(names_a_solution, _SUMMARY.findall(shown))):
        c.publish_solutions()


def equation(c: Converter, tex: str, name: str) -> str:
    """Display math. Sphinx aligns rows at `&` by itself, and KaTeX needs an environment for it."""
    tex_labels(c, tex)
    outside = re.sub(r"(?s)\\begin\{([\w*]+)\}.*\\end\{\1\}|\\text\{[^{}]*\}|\\.", "", tex)
    if "&" in outside:
        tex = f"\n\\begin{{aligned}}\n{write.trimmed(tex)}\n\\end{{aligned}}\n"
    anchor = c.label(name, kind="equation") if name else ""
    return f"$${for_katex(tex)}$$" + (f" {{#{anchor}}}" if anchor else "")


def for_katex(tex: str) -> str:
    """MathJax, unlike TeX, takes `\\limits` after the `_`."""
    return tex.replace(r"_\limits{", r"\limits_{")


def tex_labels(c: Converter, tex: str) -> None:
    for name in re.findall(r"\\label\{([^{}]+)\}", tex):
        c.course.labels.add(name, Target(c.page, name, "equation"))


def display_math(c: Converter, span: Span) -> str:
    return equation(c, span["tex"], span["label"] or read_attributes(span["attributes"]).id)


def environment(c: Converter, span: Span) -> None:
    tex_labels(c, span.text)


def image(c: Converter, url: str, alt: str, attributes: Attributes, title: str = "") -> str:
    """A picture in a line of text. `attributes` may have Sphinx's or Quarto's options."""
    values, url = dict(attributes.values), references.new_address(c, url)
    alt = values.pop("fig-alt", "") or values.pop("alt", "") or alt
    if write.is_video_file(url):
        return write.video(url, alt)
    width = values.pop("width", "") or values.pop("figwidth", "") or values.pop("w", "")
    height, styles = values.pop("height", ""), [values.pop("style", "")]
    kept = {}
    if re.fullmatch(r"[\d.]+ ?(?:%|px)?", width):
        kept["width"] = width.replace(" ", "").removesuffix("px")
    elif width:
        styles.append(f"width: {width}")
    elif height:  # the theme gives pictures `height: auto`
        styles.append(f"max-height: {height}" + "px" * height.isdigit())
    side = values.pop("fig-align", "") or values.pop("align", "")
    if side == "center":
        styles.append(_CENTRED)
    if style := "; ".join(filter(None, styles)):
        kept["style"] = style
    c.note_unused("picture", [*values, *["align"] * (side == "right")])
    shown = write.link(re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", alt), url, title)
    return f"!{shown}{write.attribute_list('', attributes.classes, kept)}"


def figure(c: Converter, body: str, caption: str, name: str) -> str:
    """`body` and `caption` are converted. With a `name`, or a pending label, it has a number."""
    anchor = c.label(name, kind="figure", title=write.one_line(caption))
    body = write.trimmed(body)
    picture = PICTURE.fullmatch(body) if body.count("](") == 1 else None
    if not picture or not anchor or not caption or "\n\n" in caption:
        return write.captioned("figure", body, caption, anchor)
    given = read_attributes(picture["attributes"] or "")
    if given.values.get("style") == _CENTRED:  # as any figure is
        del given.values["style"]
    alt = {"alt": picture["alt"]} if picture["alt"] not in ("", caption) else {}
    attributes = write.attribute_list(anchor, given.classes, given.values | alt)
    return f"![{caption}]({picture['target']}){attributes}"


def unnamed(c: Converter, kind: str, hint: str) -> str:
    """A label for what the source numbered without one."""
    name = posixpath.splitext(posixpath.basename(hint))[0][:40]
    return c.new_label(f"{kind}-{name or 'unnamed'}")


def link(c: Converter, span: Span) -> str:
    """A link, a picture or a span."""
    parts = span.token.meta
    attributes = read_attributes(parts.get("attributes", ""))
    if c.course.project.hides(attributes.classes):
        return c.hidden(span.text, "its class")
    if "url" not in parts and parts["marker"] == "!":
        return span.text  # a picture by reference
    if "url" not in parts:
        return styled(c, c.inline(parts["text"]), attributes)
    if parts["marker"] == "!":
        if "attributes" not in parts and references.new_address(c, parts["url"]) == parts["url"]:
            return f"!{write.link(c.inline(parts['text']), parts['url'], parts['title'])}"
        return image(c, parts["url"], c.inline(parts["text"]), attributes, parts["title"])
    text, url = c.inline(parts["text"]), references.new_address(c, parts["url"])
    if not text and (target := references.find_address(c, parts["url"])):
        return references.reference(c, target)
    if (
        (text, url) == (parts["text"], parts["url"])
        and " " not in url
        and "attributes" not in parts
    ):
        return span.text
    given = write.attribute_list(attributes.id, attributes.classes, attributes.values)
    return write.link(text or url, url, parts["title"]) + given


def footnote_call(c: Converter, span: Span) -> str:
    """With no such footnote it is text, such as a regular expression's `[^a-z]`."""
    files = (c.page.source, *filter(c.course.tree.has, c.including))
    is_defined = any(f"{span.text}:" in c.course.tree.read(file) for file in files)
    return span.text if is_defined else f"\\{span.text}"


def styled(c: Converter, text: str, attributes: Attributes) -> str:
    """`[text]{.class}`."""
    classes = attributes.classes
    for name in _SPAN_TAGS.keys() & classes:
        text = f"<{_SPAN_TAGS[name]}>{text}</{_SPAN_TAGS[name]}>"
    styles = [attributes.values.get("style"), *map(_SPAN_STYLES.get, classes)]
    own = [name for name in classes if name not in _SPAN_TAGS | _SPAN_STYLES]
    values = element_attributes(c, Attributes(attributes.id, own, attributes.values))
    values["style"] = "; ".join(filter(None, styles))
    return f"{write.tag('span', values)}{text}</span>" if any(values.values()) else text


def element_attributes(c: Converter, attributes: Attributes) -> dict[str, str]:
    """Those of a `<div>` or `<span>` that means nothing to us."""
    if attributes.classes:
        c.note(STYLED, " ".join(attributes.classes))
    anchor = c.own_label(attributes.id)
    kept = {k: v for k, v in attributes.values.items() if k in ("style", "lang", "title", "dir")}
    c.note_unused("block", [key for key in attributes.values if key not in kept])
    return {"id": anchor, "class": " ".join(attributes.classes), **kept}


def theorem(
    c: Converter, kind: str, title: str, name: str, body: str, marker: str, *, is_numbered: bool
) -> str:
    """A theorem, an exercise or one of their like. A kind that we do not count is a titled note."""
    if kind in THEOREMS and is_numbered:
        if kind in ("example", "remark") and not name and not c.pending:
            name = unnamed(c, kind, "")
        anchor = c.label(name, kind=kind, title=title)
        c.last_exercise = anchor if kind == "exercise" else c.last_exercise
        return write.admonition(kind, title or None, body, marker, anchor)
    if is_numbered:
        c.note_unused(kind, ["its number"])
    title = kind.capitalize() + (f" ({title})" if title else "")
    anchor = write.anchor(c.label(name, title=title))
    return write.paragraphs(anchor, write.admonition("note", title, body, marker))


def full_bibliography(c: Converter) -> str:
    c.note(ALL_ENTRIES)
    return r"\full_bibliography"


def grid(columns: list[str]) -> str:
    """Material's grid, whose columns stack on a phone."""
    cells = [write.element("div", {}, column) for column in columns if column.strip()]
    if len(cells) < 2:
        return write.paragraphs(*columns)
    return write.element("div", {"class": "grid"}, write.paragraphs(*cells))


def margin_note(title: str, body: str) -> str:
    return write.admonition("note inline end", title, body)


BLOCKS: dict[str, Callable[[Converter, Block], str | None]] = {
    "heading": heading,
    "paragraph": prose,
    "table": prose,
    "html_block": html_block,
    "link_definition": link_definition,
    "footnote": Converter.item,
    "definition": Converter.item,
}
SPANS: dict[str, Callable[[Converter, Span], str | None]] = {
    "display_math": display_math,
    "environment": environment,
    "html_inline": html_tag,
    "math": lambda c, span: for_katex(span.text),
    "brackets": link,
    "footnote_call": footnote_call,
    "double_bracket": lambda c, span: "\\[",  # it would start a reference
}
