"""The line that opens an admonition: `??? question "Why?"`, `??? solution`, `!!! note`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkcourse.course.front_matter import MISSPELT_PRIVACY
from mkcourse.findings import Finding, Location, Rule, near_miss
from mkcourse.markup.blocks.block import Block
from mkcourse.markup.labels import ATTRIBUTE, label_id

BAD_BLOCK = Rule("bad-block", "error", "A line that starts with `???` cannot be read.")
MISSPELT_BLOCK = Rule("misspelt-block", "warning", "A block's type is nearly `question`.")
EMPTY_BLOCK = Rule("empty-block", "error", "A question or solution has nothing indented under it.")

_OPENER = re.compile(r"(\?\?\?\+?|!!!)[ \t]*(?=[\w\"“])([\w \t-]*+)(.*?)(?:<!--.*-->\s*)?")
_TITLE = re.compile(r"[\"“”'](.*)[\"“”']")
_LABEL_FIRST = re.compile(rf"[?!+\w \t-]*+(?P<braces>{ATTRIBUTE})")  # before any title
_LABEL_LAST = re.compile(rf"(?P<braces>{ATTRIBUTE})[ \t]*+(?:<!--|$)")


@dataclass(frozen=True)
class Opener:
    marker: str
    classes: tuple[str, ...]
    title: str | None = None
    is_quoted: bool = True  # false of a title that was typed without its quotes
    label: str = ""

    @property
    def is_solution(self) -> bool:
        return "solution" in self.classes

    @property
    def is_question(self) -> bool:
        return "question" in self.classes and self.marker != "!!!" and not self.is_solution


def read_opener(line: str, *, has_body: bool) -> Opener | None:
    """None for a sentence that merely starts with `!!!` or `???`."""
    if not (label := _LABEL_FIRST.match(line) or _LABEL_LAST.search(line)):
        return _read_unlabelled(line, has_body)
    opener = _read_unlabelled(line[: label.start("braces")] + line[label.end("braces") :], has_body)
    return opener and replace(opener, label=label_id(label["label"]))


def _read_unlabelled(line: str, has_body: bool) -> Opener | None:
    if not (found := _OPENER.fullmatch(line)):
        return None
    marker, words, rest = found[1], found[2].split(), found[3].strip()
    classes = tuple(word.lower() for word in words)
    if title := _TITLE.fullmatch(rest):
        return Opener(marker, classes, title[1])
    are_classes = not rest and tuple(words[1:]) == classes[1:]
    if are_classes and (has_body or len(words) == 1):
        return Opener(marker, classes)
    text = (found[2] + found[3]).strip().removeprefix("".join(words[:1])).lstrip(" \t:")
    opener = Opener(marker, classes[:1], text, is_quoted=False)
    return opener if has_body or opener.is_solution or opener.is_question else None


def opener_of(block: Block) -> Opener | None:
    """None unless the block is an admonition."""
    is_admonition = block.kind == "admonition"
    return read_opener(block.info, has_body=bool(block.children)) if is_admonition else None


def check_opener(opener: Opener, at: Location, *, is_empty: bool) -> Iterator[Finding]:
    first, folds = "".join(opener.classes[:1]), opener.marker != "!!!"
    if is_empty and (opener.is_solution or opener.is_question):
        kind, body = ("solution", "text") if opener.is_solution else ("question", "answer")
        message = f"This {kind} is empty, so what follows is shown to everyone."
        yield EMPTY_BLOCK.at(at, message, f"Indent its {body} by four spaces.")
    elif folds and not opener.is_quoted:
        hint = f'Write it as `{opener.marker} {first} "The title, in quotes"`.'
        yield BAD_BLOCK.at(at, "This block's title is not quoted.", hint)
    if opener.is_solution or "question" in opener.classes:
        return
    if near_miss(first, ["solution"]):
        message = f"`{first}` is not `solution`, so this block would be published."
        yield MISSPELT_PRIVACY.at(at, message, "Write `solution`.")
    if folds and near_miss(first, ["question"]):
        message = f"`{first}` is not `question`, so this is only a folded block."
        yield MISSPELT_BLOCK.at(at, message, "Write `question`.")
