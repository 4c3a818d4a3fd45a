"""`[[id#anchor|text]]`, `\\ref{label}`, `![[notebook#label]]`, and prose such as "Lesson 9"."""

import re
from collections.abc import Mapping

from mkcourse.course.kinds import NUMBERED_KINDS
from mkcourse.markup.labels import REFERENCE, STRAY_LABEL, latex_reference
from mkcourse.markup.nodes import CrossReference, Embed, Mention, Parts
from mkcourse.markup.scanner import Scanner, Syntax, syntax

_TARGET = r"""
    \[\[ [ ]* (?![0-9. ]+\]) (?P<name>[./]*\w[^\[\]|\#,\n\\]{0,200})?  # not [[1]] or [[1, 2]]
    (?:\#(?P<anchor>[^\[\]|\n\\]{1,200}))?
    (?:\\?\|(?P<text>(?:[^\[\]]|\[[^\[\]]{0,200}\]){1,1000}+))?
    \]\](?!\()
"""


@syntax("!", "!" + _TARGET, re.VERBOSE)
def embed(scanner: Scanner, found: re.Match[str]) -> int:
    name, label = (found["name"] or "").strip(), (found["anchor"] or "").strip()
    return scanner.hold(*found.span(), node=Embed(name, label, scanner.location(found.start())))


@syntax("[", r"(?<![A-Za-z0-9])" + _TARGET, re.VERBOSE)
def reference(scanner: Scanner, found: re.Match[str]) -> int | None:
    name, anchor = (found["name"] or "").strip(), (found["anchor"] or "").strip()
    if not name and not anchor:
        return None
    context, location = scanner.context, scanner.location(found.start())

    def make() -> Parts:
        text = context.parts(context.inline(found["text"] or "", location))
        return (CrossReference(name, anchor, text, location, context.page_source.path),)

    return scanner.hold(*found.span(), make=make)


@syntax("\\", REFERENCE)
def latex(scanner: Scanner, found: re.Match[str]) -> int:
    at, base = scanner.location(found.start()), scanner.context.page_source.path
    end = scanner.hold(*found.span(), node=latex_reference(found, at, base))
    is_tied = scanner.text.startswith("~", end) and not scanner.text.startswith("~~", end)
    return scanner.replace(end, end + 1, "\xa0") if is_tied else end


@syntax("~", rf"(?<!~)~(?={REFERENCE})")
def tie(scanner: Scanner, found: re.Match[str]) -> int:
    """In `Theorem~\\ref{clt}`, a space at which no line breaks."""
    return scanner.replace(*found.span(), "\xa0")


@syntax("\\", r"\\label\{([^{}\n]{1,200})\}")
def stray_label(scanner: Scanner, found: re.Match[str]) -> int:
    at, message = scanner.location(found.start()), f"`{found[0]}` is in no formula."
    hint = f"Write `{{#{found[1]}}}` after a heading, a picture or a theorem's title."
    return scanner.hold(
        *found.span(), make=lambda: scanner.context.report(STRAY_LABEL.at(at, message, hint))
    )


SYNTAXES = [embed, reference, latex, tie, stray_label]


def mentions(words: Mapping[str, str]) -> Syntax:
    kinds = {words[kind]: kind for kind in NUMBERED_KINDS}
    labels = "|".join(map(re.escape, kinds))
    elsewhere = r"\s+(?:of|in|from)\s+(?:[A-Z@\[*_]|their|his|her)"  # "Lecture 5 of CS229"

    @syntax(
        "".join(label[:1] for label in kinds),
        rf"\b({labels})\s([0-9]{{1,4}})\b(?!\.[0-9]|{elsewhere})",
    )
    def mention(scanner: Scanner, found: re.Match[str]) -> int:
        start = found.start()
        node = Mention(kinds[found[1]], int(found[2]), scanner.location(start))
        scanner.hold(start, start, node=node)
        return found.end()

    return mention
