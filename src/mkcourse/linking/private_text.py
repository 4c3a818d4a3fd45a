"""Parts a page's Markdown, as typed, into what a reader may see and what is private."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from mkcourse.cache import digest
from mkcourse.course.prose_regions import fenced_blocks
from mkcourse.course.source import Line, SourceSpan, Visibility
from mkcourse.linking.linked_course import LinkedCourse
from mkcourse.markup.nodes import Directive, strip_tags, walk
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.solution_regions import learner_code, may_have_markers

_CODE_OR_COMMENT = re.compile(r"\\.|(?<!`)(`++).{0,999}?(?<!`)\1(?!`)|<!--((?s:.*?))(?:--!?>|\Z)")
_FOR_A_PLUGIN = re.compile(r"more|(?:material/|md:)\w.*")  # an excerpt's end, tags, badges


@dataclass(frozen=True, slots=True)
class PrivateText:
    visibility: Visibility
    span: SourceSpan

    @classmethod
    def of(cls, visibility: Visibility, lines: Sequence[Line]) -> Self:
        origins = tuple(line.location for line in lines)
        return cls(visibility, SourceSpan("\n".join(lines), origins[0], origins=origins))


class SplitMarkdown(NamedTuple):
    visible: str
    private: list[PrivateText]  # each run of lines that was taken out


def split_markdown(site: LinkedCourse, path: str, visible: Collection[Visibility]) -> SplitMarkdown:
    """Of a page, or of all the Markdown cells of a notebook."""
    document, private_lines = site.documents[path], site.rendered[path].private_lines
    spans = [each for each in document.page_source.body if each.text and each.form != "html"]
    text = "\n\n".join(span.text for span in spans)
    has_private_cells = any(span.visibility != "public" for span in spans)
    if not (private_lines or has_private_cells or "<!--" in text or may_have_markers(text)):
        return SplitMarkdown(text, [])

    def split() -> SplitMarkdown:
        parts = [_split(site, path, span, visible) for span in spans]
        private = [text for part in parts for text in part.private]
        return SplitMarkdown("\n\n".join(part.visible for part in parts), private)

    lines = repr([(at.cell, at.line) for at in private_lines])  # extensions may change them
    key = digest("split", document.fingerprint, lines, *sorted(visible))
    return site.cache.remember(key, split)


def _split(
    site: LinkedCourse, path: str, span: SourceSpan, visible: Collection[Visibility]
) -> SplitMarkdown:
    rendered = site.rendered[path]
    if span.visibility not in visible:
        return SplitMarkdown("", [PrivateText(span.visibility, span)])
    lines = span.lines()
    remains, comments = _without_comments(site, path, lines, visible)
    with_notes = {at for c in comments if c.visibility == "notes" for at in c.span.origins}

    kept: dict[int, str] = {}
    runs: list[tuple[Visibility, list[Line]]] = []
    is_running = False
    visibilities = _line_visibilities(rendered, lines)
    for index, (line, rest, visibility) in enumerate(
        zip(lines, remains, visibilities, strict=True)
    ):
        if visibility in visible or (visibility == "notes" and line.location in with_notes):
            is_running = is_running and not rest.strip()
            if rest.strip() or rest == line:  # a blank line would end a table or a paragraph
                kept[index] = rest
            continue
        if not is_running:
            runs.append((visibility, []))
        runs[-1][1].append(Line(rest, line.location))
        kept[index], is_running = "", True
    private = [PrivateText.of(*run) for run in runs]
    if "solution" not in visible:
        private += _stub_fenced_code(lines, kept)
    return SplitMarkdown("\n".join(kept.values()), private + comments)


def _line_visibilities(rendered: RenderedPage, lines: list[Line]) -> list[Visibility]:
    """Code may be included twice, in a task and in its solution. Each time, it is as its fence."""
    visibilities = [rendered.private_lines.get(line.location, "public") for line in lines]
    for block, _ in fenced_blocks(lines) if rendered.private_lines else ():
        if visibilities[block.start - 1] == "public":
            visibilities[block.start : block.stop] = ["public" for _ in block]
    return visibilities


def _stub_fenced_code(lines: list[Line], kept: dict[int, str]) -> list[PrivateText]:
    """Puts stubs in `kept`, and gives what they replace."""
    private = []
    for block, language in fenced_blocks(lines):
        indexes = [index for index in block if index in kept]
        code = "\n".join(kept[index] for index in indexes)
        learner = learner_code(code, language, lambda number: lines[0].location)
        if learner.withheld:
            private.append(
                PrivateText.of("solution", [lines[indexes[n]] for n in sorted(learner.withheld)])
            )
            kept[indexes[0]] = learner.text
            for index in indexes[1:]:
                del kept[index]
    return private


def _without_comments(
    site: LinkedCourse, path: str, lines: list[Line], visible: Collection[Visibility]
) -> tuple[list[str], list[PrivateText]]:
    """What is left of each line, and the comments. Directives and comments in code stay."""
    if not any("<!--" in line for line in lines):
        return list(lines), []
    fenced = {index for block, _ in fenced_blocks(lines) for index in block}
    prose = (t.replace("<!--", "    ") if n in fenced else t for n, t in enumerate(lines))
    text, shown = "\n".join(lines), _shown_comments(site.rendered[path])
    pieces, comments, done, index = [], [], 0, 0
    for found in _CODE_OR_COMMENT.finditer("\n".join(prose)):
        if found[2] is None or " ".join(found[0].split()) in shown:
            continue
        visibility = _visibility(site, path, found[2].strip())
        if visibility not in visible:
            index += text.count("\n", done, found.start())
            texts = found[2].split("\n")
            places = (line.location for line in lines[index : index + len(texts)])
            comments.append(PrivateText.of(visibility, list(map(Line, texts, places))))
            pieces += [text[done : found.start()], "\n" * (len(texts) - 1)]
            done, index = found.end(), index + len(texts) - 1
    return "".join([*pieces, text[done:]]).split("\n"), comments


def _shown_comments(rendered: RenderedPage) -> str:
    """The page's text, if indented code or raw HTML puts a comment in it."""
    html = "".join(part for part, _ in walk(rendered.body) if isinstance(part, str))
    return " ".join(f"{html} {strip_tags(html)}".split()) if "!--" in html else ""


def _visibility(site: LinkedCourse, path: str, comment: str) -> Visibility:
    from mkcourse.markup.slides.directives import NAMES  # the parser is slow to import

    page, name = site.course.pages[path], comment.partition(":")[0].strip().lower()
    if page.kind == "deck" and name in ((*NAMES,) if ":" in comment else ("step",)):
        return "notes" if name == "notes" else "public"
    is_view = any(node.name == comment.lower() for node, _ in site.nodes(page, Directive))
    return "public" if is_view or _FOR_A_PLUGIN.fullmatch(comment) else "comment"
