"""Mistakes in the structure of a page: slips out of a solution, and other tools' blocks."""

import re
from collections.abc import Callable, Iterator, Sequence

from mkcourse.course.front_matter import MISSPELT_PRIVACY
from mkcourse.course.source import Line
from mkcourse.findings import Finding, Rule
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.blocks.fences import is_closed
from mkcourse.markup.blocks.openers import Opener, check_opener, opener_of
from mkcourse.markup.cells import FENCE_INFO
from mkcourse.markup.foreign import foreign_block
from mkcourse.markup.unmarked import unmarked_notes, unmarked_solution
from mkcourse.solution_titles import names_a_solution

LOST_FOOTNOTE = Rule("lost-footnote", "warning", "A footnote's text is never used, or given twice.")

_FOOTNOTE_CALL = re.compile(r"(?<=[^\n\t >])[ \t]*\[\^([^\[\]]+)\]|\[\^([^\[\]]+)\](?!:)")
_DIRECTIVE = re.compile(r"\s*\{(?!solution-end)=?[a-zA-Z][\w:-]*(?:\}|[ ,])")
_SOLUTION_AS_CODE = re.compile(r"^([ \t]*)\?\?\?\+? solution\b.*\n\s*?^\1[ \t]{2,}\S", re.M | re.I)
_DISPLAY = re.compile(r"!\[|\$\$|\\\[|\\begin\{")
_UNFINISHED_SENTENCE = re.compile(r"(?:[:,=]|(?<!\S)[a-z]{2,})\Z")
_FOR_STAFF = re.compile(r"(?:speaker[ -]notes?|(?:instructor|teacher)s?[ -]only)$", re.I)
_BOLD_START = re.compile(r"(\*\*|__)(.{1,80}?)\1")


def check_blocks(
    document: Block, lines: Sequence[Line], is_claimed: Callable[[str], bool], *, is_deck: bool
) -> Iterator[Finding]:
    """`is_claimed` says whether one of the site's extensions reads a `:::` or `///` line."""
    yield from _lost_footnotes(document, lines)
    for parent in document.walk():
        for index, block in enumerate(parent.children):
            if block.kind == "paragraph":
                continue
            following = parent.children[index + 1 : index + 3]
            at, first = lines[block.start].location, block.text.partition("\n")[0]
            if opener := opener_of(block):
                name = opener.title or " ".join(opener.classes)
                is_empty = all(child.kind == "comment" for child in block.children)
                yield from check_opener(opener, at, is_empty=is_empty)
                if opener.is_solution and not is_empty:
                    yield from _slips(block, following, lines)
                elif _FOR_STAFF.match(name) or (is_deck and name == "notes" and not opener.title):
                    yield unmarked_notes(at)
            if _looks_like_a_solution(block, following, opener, is_claimed):
                yield unmarked_solution(at)
            elif (
                block.kind == "fence"
                and _DIRECTIVE.match(block.info)
                and not FENCE_INFO.match(block.info)
            ):
                yield foreign_block(block.info, re.findall(r"(?m)^:.*", block.text), at)
            elif block.kind in ("code_block", "html") and _SOLUTION_AS_CODE.search(block.text):
                message = "This is read as code, so the solution in it would be published."
                hint = "Indent `??? solution` as far as the text above. Put code in a fence."
                yield MISSPELT_PRIVACY.at(at, message, hint)
            elif block.kind == "colons" and first.strip(": ") and not is_claimed(first):
                below: list[str] = list(lines[block.start + 1 : block.start + 3])
                yield foreign_block(first, below, at)


def _lost_footnotes(document: Block, lines: Sequence[Line]) -> Iterator[Finding]:
    notes = [block for block in document.walk() if block.kind == "footnote"]
    called = set(map("".join, _FOOTNOTE_CALL.findall("\n".join(lines).lower()))) if notes else set()
    defined: set[str] = set()
    for note in notes:
        label, at = note.info.rstrip()[2:-2], lines[note.start].location
        if label in defined:
            message = f"`[^{label}]` already has a text, which this one replaces."
            yield LOST_FOOTNOTE.at(at, message, "Rename one of the two.")
        elif label.lower() not in called:
            message = f"Nothing refers to `[^{label}]`, so its text is not shown."
            yield LOST_FOOTNOTE.at(at, message, f"Write `[^{label}]` in the text, or remove this.")
        defined.add(label)


def _looks_like_a_solution(
    block: Block,
    following: Sequence[Block],
    opener: Opener | None,
    is_claimed: Callable[[str], bool],
) -> bool:
    if block.kind == "tab":
        return names_a_solution(block.info)
    if block.kind == "html":  # a summary with Markdown in it
        is_open = bool(following) and block.text.rstrip().lower().endswith("<summary>")
        return is_open and names_a_solution(following[0].text)
    if block.kind == "fence":
        titles = re.findall(r"(?m)^title:(.*)", block.text) if block.info.strip() == "box" else []
        return any(map(names_a_solution, [block.info, *titles]))
    if block.kind == "slashes":
        name, _, title = block.text.partition("\n")[0].partition("|")
        is_marked = is_slashed_solution(block, is_claimed)
        return not is_marked and any(map(names_a_solution, [name, title, *_types(block)]))
    if not opener or opener.is_solution:
        return False
    opening = block.children[0].text if block.children and not opener.is_question else ""
    bold = _BOLD_START.match(opening) if opener.title is None else None
    return any(
        map(names_a_solution, [opener.title or "", bold[2] if bold else "", *opener.classes[:1]])
    )


def is_slashed_solution(block: Block, is_claimed: Callable[[str], bool]) -> bool:
    """Of a `///` line that opens one of PyMdown's blocks."""
    name = block.text.partition("\n")[0].partition("|")[0]
    return "solution" in (name.strip("/ ").lower(), *_types(block)) and is_claimed(name)


def _types(block: Block) -> list[str]:
    return re.findall(r"^\s+type: *[\"']?(\w+)", block.text.lower(), re.MULTILINE)


def _slips(solution: Block, following: Sequence[Block], lines: Sequence[Line]) -> Iterator[Finding]:
    """`following` has the next two blocks, which are outside the solution."""
    *_, last = solution.walk()
    if last.kind == "fence" and not is_closed(last):
        message = "This code is not closed inside its solution, so the rest would be published."
        hint = "Indent all of it as far as its first line."
        yield MISSPELT_PRIVACY.at(lines[last.start].location, message, hint)
        return
    if not following:
        return
    block, at = following[0], lines[following[0].start].location
    is_new_part = block.kind in ("admonition", "tab", "heading", "footnote", "comment", "slashes")
    if block.start == last.end and not is_new_part and not block.text.startswith("</"):
        message = "This line runs on from a solution, but is outside it and would be published."
        yield MISSPELT_PRIVACY.at(at, message, "Indent it, or put a blank line before it.")
    elif not is_new_part and _has_slipped(last, following):
        message = "This seems to belong to the solution above, but would be published."
        hint = "Indent it with spaces as far as the solution's text, or put a sentence before it."
        yield MISSPELT_PRIVACY.at(at, message, hint)


def _has_slipped(last: Block, following: Sequence[Block]) -> bool:
    """Whether the solution's `last` sentence leads into it, or the indented text goes on below."""
    block = following[0]
    if block.text.startswith("\xa0"):
        return True
    is_display = block.kind in ("fence", "table") or _DISPLAY.match(block.text)
    if is_display and last.kind == "paragraph" and _UNFINISHED_SENTENCE.search(last.text.rstrip()):
        return True
    introduces_code = block.kind == "paragraph" and block.text.rstrip().endswith(":")
    return following[-1].kind == "code_block" and not introduces_code
