"""Markdown's own links and footnotes: notes their lines, and sets aside unclosed brackets.

Python-Markdown would search to the end of the paragraph from each unclosed one.
"""

import re
from collections import deque

from mkcourse.files import OVER_LIMIT
from mkcourse.findings import InputError, Rule, Vocabulary, did_you_mean
from mkcourse.markup.nodes import Directive
from mkcourse.markup.placeholders import IDLE_BRACKET, IDLE_PARENTHESIS
from mkcourse.markup.scanner import Scanner, syntax

MISSING_FOOTNOTE = Rule("missing-footnote", "warning", "A footnote has no text.")
MISSING_LABEL = Rule("missing-link-label", "warning", "`[text][label]` has no `[label]: address`.")

MAX_NESTING = 16
MAX_LINKS = 2000
_DESTINATION = re.compile(r"\((?:<[^<>\n]*>)?(?:\\.|[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)")
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")
_DEFINITION = re.compile(r"^[ \t>]*(?:[-+*] +)?\[([^\[\]\n]{1,200})\]:", re.MULTILINE)
_FOOTNOTE_TEXT = re.compile(
    r"^[ \t>]*(?:[-+*] +)?\[(\^[^\[\]\n]{1,200})\]:(?= *+\n? *+(?!\[\^)\S|\s*\n[ \t>]{2,}\S)",
    re.MULTILINE,
)


def _labels(text: str) -> Vocabulary:
    return Vocabulary(_DEFINITION.findall(text))


def _footnotes(text: str) -> set[str]:
    return set(_FOOTNOTE_TEXT.findall(text))


def _still_open(scanner: Scanner, position: int) -> deque[int]:
    """The open brackets, less any left from an earlier row of a table, which never close."""
    opened = scanner.open_brackets
    while opened and (len(opened) > MAX_NESTING or scanner.phrase_end(opened[0]) <= position):
        idle = opened.popleft()
        scanner.replace(idle, idle + 1, IDLE_BRACKET)
    return opened


def _count_link(scanner: Scanner, position: int) -> None:
    """Python-Markdown copies the whole paragraph for each link in it."""
    end = scanner.phrase_end(position)
    scanner.links[end] += 1
    if scanner.links[end] > MAX_LINKS:
        message = f"This paragraph is over the limit of {MAX_LINKS:,} links."
        raise InputError(OVER_LIMIT.at(scanner.location(position), message, "Make it a list."))


@syntax("[", r"\[TOC\] *$")
def contents(scanner: Scanner, found: re.Match[str]) -> int | None:
    if not scanner.starts_line(found.start()):
        return None
    node = Directive("contents", scanner.location(found.start()))
    return scanner.hold(*found.span(), node=node, shape="block")


@syntax("[", r"\[(\^[^\[\]\s]{1,200})\]")
def footnote(scanner: Scanner, found: re.Match[str]) -> int:
    if found[1] in scanner.source.derived(_footnotes):
        return found.end()
    message = f"The footnote `{found[0]}` has no text."
    hint = f"Add a line `{found[0]}: Its text.`"
    at = scanner.location(found.start())
    scanner.context.report(MISSING_FOOTNOTE.at(at, message, hint))
    return scanner.hold_text(*found.span())


@syntax("[", r"\[[^\[\]\n]{1,200}\]: *\S+(?= *$| +[\"'(])")
def definition(scanner: Scanner, found: re.Match[str]) -> int | None:
    return found.end() if scanner.starts_line(found.start()) else None


@syntax("[", r"\[")
def opening(scanner: Scanner, found: re.Match[str]) -> int:
    _still_open(scanner, found.start()).append(found.start())
    return found.end()


@syntax("]", r"\]")
def closing(scanner: Scanner, found: re.Match[str]) -> int:
    start, end = found.span()
    opened = _still_open(scanner, start)
    if not opened:
        return end
    first = opened.pop()
    if scanner.text.startswith("(", end):
        destination = _DESTINATION.match(scanner.text, end, scanner.phrase_end(start))
        if not destination:
            return scanner.replace(end, end + 1, IDLE_PARENTHESIS)
        _count_link(scanner, start)
        scanner.replace(start, start, scanner.mark(start))
        return destination.end()
    label = _LABEL.match(scanner.text, end)
    is_index = scanner.text[first - 1 : first].isalnum() or scanner.text[first - 1 : first] == "]"
    if label and not is_index and re.match(r"(?!\w-\w\b)[^\W\d]", label[1]):
        defined = scanner.source.derived(_labels)
        if label[1].casefold() in defined.by_folded:
            return label.end()
        hint = did_you_mean(label[1], defined, f"Add a line `{label[0]}: address`.")
        finding = MISSING_LABEL.at(scanner.location(end), f"`{label[0]}` is not defined.", hint)
        scanner.context.report(finding)
    return end


SYNTAXES = [contents, footnote, definition, opening, closing]
