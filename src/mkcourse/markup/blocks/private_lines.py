"""Which lines of a text are private, for those who get its source and not its nodes."""

import re
from collections.abc import Callable, Iterator, Sequence

from mkcourse.course.source import Visibility
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.blocks.checks import is_slashed_solution
from mkcourse.markup.blocks.openers import opener_of

_TAG = re.compile(r"<(/?)(details|div|aside)\b([^<>]*)>", re.IGNORECASE)
_CLASSES = re.compile(r"\bclass\s*=\s*(?:\"([^\"]*)|'([^']*)|(\S*))", re.IGNORECASE)
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\](:?)")


def private_lines(
    document: Block, lines: Sequence[str], is_claimed: Callable[[str], bool], *, is_deck: bool
) -> dict[int, Visibility]:
    """By index. A footnote or a link's definition is private if only private lines use it."""
    if not re.search("solution|notes", "\n".join(lines).lower()):
        return {}
    blocks = list(document.walk())
    spans = [*_admonitions(blocks), *_slashed(blocks, is_claimed), *_elements(blocks, is_deck)]
    private = {line: visibility for span, visibility in spans for line in span}
    if not private:
        return private
    footnotes = {block.start: block.end for block in blocks if block.kind == "footnote"}
    uses: dict[str, list[int]] = {}
    definitions = []
    for index, line in enumerate(lines):
        for found in _LABEL.finditer(line):
            if found[2] and not line[: found.start()].strip(" \t>"):
                definitions.append((found[1].casefold(), index))
            else:
                uses.setdefault(found[1].casefold(), []).append(index)
    for label, index in definitions:
        if label in uses and all(use in private for use in uses[label]):
            span = range(index, footnotes.get(index, index + 1))
            private |= dict.fromkeys(span, private[uses[label][0]])
    return private


def _admonitions(blocks: Sequence[Block]) -> Iterator[tuple[range, Visibility]]:
    for block in blocks:
        if (opener := opener_of(block)) and opener.is_solution:
            *_, last = block.walk()
            yield range(block.start, last.end), "solution"


def _slashed(
    blocks: Sequence[Block], is_claimed: Callable[[str], bool]
) -> Iterator[tuple[range, Visibility]]:
    opened: list[Block] = []
    for block in (block for block in blocks if block.kind == "slashes"):
        if block.text.strip("/ "):
            opened.append(block)
        elif opened and is_slashed_solution(opening := opened.pop(), is_claimed):
            yield range(opening.start, block.end), "solution"
    for opening in (block for block in opened if is_slashed_solution(block, is_claimed)):
        yield range(opening.start, blocks[0].end), "solution"


def _elements(blocks: Sequence[Block], is_deck: bool) -> Iterator[tuple[range, Visibility]]:
    opened: list[tuple[str, int, Visibility | None]] = []
    for block in (block for block in blocks if block.kind in ("html", "paragraph")):
        line, position = block.start, 0
        for found in _TAG.finditer(block.text):
            line, position = line + block.text.count("\n", position, found.start()), found.start()
            if not found[1]:
                opened.append((found[2].lower(), line, _visibility(found, is_deck)))
            elif opened and opened[-1][0] == found[2].lower():
                _, start, visibility = opened.pop()
                yield from [(range(start, line + 1), visibility)] if visibility else []
    unclosed = ((start, visibility) for _, start, visibility in opened if visibility)
    for start, visibility in list(unclosed)[:1]:
        yield range(start, blocks[0].end), visibility


def _visibility(tag: re.Match[str], is_deck: bool) -> Visibility | None:
    found = _CLASSES.search(tag[3])
    classes = "".join(found.groups("")).lower().split() if found else []
    if tag[2].lower() == "aside":
        return "notes" if is_deck and "notes" in classes else None
    return "solution" if "solution" in classes else None
