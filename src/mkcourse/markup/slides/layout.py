"""Renders each slide's regions as Markdown, and puts them in their places."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from mkcourse.course.source import Line, SourceSpan
from mkcourse.course.yaml_tree import YamlValue
from mkcourse.findings import InputError
from mkcourse.markup.context import ParseContext
from mkcourse.markup.nodes import Citation, CitedKey, Figure, Formula, Private
from mkcourse.markup.options import choice, switch
from mkcourse.markup.placeholders import PLACEHOLDER
from mkcourse.markup.slides import front_matter
from mkcourse.markup.slides.directives import CHOICES, LAYOUTS, SWITCHES, shares
from mkcourse.markup.slides.nodes import Deck, Slide
from mkcourse.markup.slides.splitting import SlideSource, dedented, split

T = TypeVar("T")


def lay_out(context: ParseContext, span: SourceSpan) -> str:
    keys = front_matter.read_keys(context)
    has_captions = _read(context, False, switch, keys.get("figure_captions"))
    size = _read(context, "", choice, keys.get("size"), CHOICES["size"])
    slides = (
        _slide(context, source, number, size, has_captions)
        for number, source in enumerate(split(context, span.lines()), 1)
        if _read(context, "", choice, source.last("only"), ("html", "pptx")) != "pptx"
    )
    footer, special = _read(context, ({}, {}), front_matter.footers, context, keys.get("footer"))
    authors = keys["author"].items() if "author" in keys else []
    author = ", ".join(_read(context, "", name.text) for name in authors)
    styles = _read(context, (), front_matter.styles, context, keys.get("custom_css"))
    return context.hold(
        Deck(tuple(filter(None, slides)), footer, special, author, styles), block=True
    )


def _read(context: ParseContext, otherwise: Any, reader: Callable[..., T], *arguments: Any) -> T:
    """A bad option is reported, and the rest of the deck is still read."""
    try:
        return reader(*arguments)
    except InputError as error:
        context.report(error.finding)
        fallback: T = otherwise
        return fallback


def _slide(
    context: ParseContext, source: SlideSource, number: int, size: str, has_captions: bool
) -> Slide | None:
    """None if all that it holds is commented out."""
    assert source.location
    classes = _classes(context, source)
    classes += [f"size-{size}"] if size and not source.last("size") else []
    has_captions = "figure-captions" in classes or (
        has_captions and "no-figure-captions" not in classes
    )
    default = "title" if source.title and not source.title.startswith("##") else "content"
    layout = _read(context, default, choice, source.last("layout"), LAYOUTS, default)
    eyebrow = "".join(_phrases(context, source.directives["eyebrow"][-1:]))
    head = context.markdown([source.title]) if source.title else ""
    cells = [[_cell(context, lines, has_captions) for lines in row.cells] for row in source.rows]
    if not head and all(_is_blank(context, html) for row in cells for html in row):
        return None

    def tracks(value: YamlValue | None, count: int, separator: str) -> list[int]:
        return _read(context, [1] * count, shares, context, value, count, separator)

    columns = source.last("columns") if len(source.rows) == 1 else None
    widths = [tracks(row.columns or columns, len(row.cells), "|||") for row in source.rows]
    body = context.templates.macros("deck/pieces.html").body(
        anchor=None if source.title else context.unique_id(f"slide-{number}"),
        heights=tracks(source.last("rows"), len(source.rows), "==="),
        rows=zip(widths, cells, strict=True),
        asides=_asides(context, source, "left" if "footnotes-left" in classes else "right"),
        notes=_notes(context, source.directives["notes"]),
    )
    styles = [value.text() for value in source.directives["style"]]
    if "img-tall-right" in classes:
        styles.append(f"--last: {widths[0][-1] / sum(widths[0]):.4f}")
    slide = Slide(
        location=source.title.location if source.title else source.location,
        layout=layout,
        head=context.parts(head),
        body=context.parts(body),
        eyebrow=context.parts(eyebrow),
        classes=tuple(classes),
        style="; ".join(styles),
        is_appendix=bool(_read(context, "", choice, source.last("after"), ("references",))),
    )
    if "animate-derivation" in classes:
        _space_lines(slide)
    return slide


def _is_blank(context: ParseContext, html: str) -> bool:
    comments_only = all(held.shape == "comment" for held in context.stash.inside(html))
    return comments_only and not PLACEHOLDER.sub("", html).strip()


def _space_lines(slide: Slide) -> None:
    """A derivation is read a line at a time, so its lines stand further apart than in print."""
    for part in slide.body:
        if isinstance(part, Formula) and r"\begin{aligned}" in part.tex:
            part.tex = rf"{{\def\arraystretch{{1.3}}{part.tex}}}"


def _classes(context: ParseContext, source: SlideSource) -> list[str]:
    chosen = (
        (name, _read(context, "", choice, value, choices))
        for name, choices in CHOICES.items()
        for value in source.directives[name]
    )
    return [
        *(f"{name}-{word}" for name, word in chosen if word),
        *(name for name in SWITCHES if _read(context, False, switch, source.last(name))),
        *(name for value in source.directives["class"] for name in value.text().split()),
    ]


def _phrases(context: ParseContext, values: Iterable[YamlValue]) -> list[Markup]:
    return [context.inline(value.text(), value.start) for value in values]


def _asides(context: ParseContext, source: SlideSource, notes_side: str) -> list[dict[str, Any]]:
    """The sources and footnotes at the slide's foot: those on the left, then on the right."""

    def side(name: str, citing: list[YamlValue], remarks: list[YamlValue]) -> dict[str, Any]:
        keys = [
            CitedKey(key, value.location)
            for value in citing
            for word in value.text().replace(";", ",").split(",")
            if (key := word.strip(" \n[]@"))
        ]
        citation = Citation(tuple(keys), ", ".join(cited.key for cited in keys))
        return {
            "citation": context.hold(citation) if keys else "",
            "remarks": _phrases(context, remarks),
            "footnotes": _phrases(context, source.footnotes if name == notes_side else ()),
        }

    given = source.directives
    return [
        side("left", given["cite"] + given["cite-left"], given["footnote"]),
        side("right", given["cite-right"], given["footnote-right"]),
    ]


def _notes(context: ParseContext, values: Sequence[YamlValue]) -> Markup:
    texts = [context.markdown(dedented(SourceSpan(v.text(), v.start).lines())) for v in values]
    html = context.templates.macros("deck/pieces.html").notes(texts)
    return context.hold(Private("notes", context.parts(html))) if any(texts) else Markup()


def _cell(context: ParseContext, lines: Sequence[Line], has_captions: bool) -> Markup:
    """A picture that is a paragraph by itself is marked to fit, and may get a caption."""
    body = LexborHTMLParser(f"<!doctype html><body>{context.markdown(lines)}").css("body")[0]
    for paragraph in body.css("p:has(> img:only-child)"):
        if paragraph.text(strip=True):
            continue
        paragraph.attrs["class"] = f"slide-picture {paragraph.attrs.get('class') or ''}".strip()
        alt = context.stash.as_typed(paragraph.css("img")[0].attrs.get("alt") or "").strip()
        if alt and has_captions:
            at = next((line for line in lines if alt in line), lines[0]).location
            figure = Figure(
                content=context.parts(paragraph.inner_html),
                caption=context.parts(context.inline(alt, at)),
                location=at,
                base=context.page_source.path,
            )
            paragraph.inner_html = str(context.hold(figure))
            paragraph.unwrap()
    return Markup(body.inner_html or "")
