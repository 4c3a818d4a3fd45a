"""`[[id#anchor|text]]`, `![[notebook#label]]`, and prose that names a page by its number."""

import re
from collections.abc import Mapping

from mkcourse.course.kinds import NUMBERED_KINDS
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
        return (CrossReference(name, anchor, text, location),)

    return scanner.hold(*found.span(), make=make)


SYNTAXES = [embed, reference]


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
