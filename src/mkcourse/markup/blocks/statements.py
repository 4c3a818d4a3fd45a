"""Which admonitions are theorems or their kin, and what their titles say."""

import re
from collections.abc import Mapping

from mkcourse.markup.blocks.openers import Opener

ALWAYS_NUMBERED = (
    *("theorem", "lemma", "proposition", "corollary"),
    *("definition", "algorithm", "exercise"),
)
NUMBERED_IF_LABELLED = ("example", "remark")
NEVER_NUMBERED = ("proof", "hint")

_NUMBER_AND_TITLE = re.compile(
    r"\s+((?:[A-Z]\.?)?[0-9]+(?:\.[0-9]+)*[a-z]?)\b[\s.:–—-]*(?:\(([^()]*)\)\.?|(.*))"
)


def statement_kind(opener: Opener) -> str:
    """Empty for any other admonition. Without a label, `example` is Material's own."""
    kind = "".join(opener.classes[:1])
    if opener.is_solution or opener.is_question or (kind == "example" and not opener.label):
        return ""
    return kind if kind in (*ALWAYS_NUMBERED, *NUMBERED_IF_LABELLED, *NEVER_NUMBERED) else ""


def is_numbered(kind: str, label: str) -> bool:
    return kind in ALWAYS_NUMBERED or (kind in NUMBERED_IF_LABELLED and bool(label))


def split_title(kind: str, title: str, words: Mapping[str, str]) -> tuple[str, str]:
    """The number and the title in "Theorem 2.1 (Rank)", "Theorem: Rank" or "Rank"."""
    word = words[kind].format(number="").strip()
    if kind in NEVER_NUMBERED or not title.casefold().startswith(word.casefold()):
        return "", title
    rest = title[len(word) :]
    if found := _NUMBER_AND_TITLE.fullmatch(rest):
        return found[1], found[2] or found[3] or ""
    return "", rest[1:].strip() if rest[:1] in ":." else title
