"""The `labels` setting: what a course calls each kind of page, in all of the interface."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple


class Label(NamedTuple):
    singular: str
    plural: str


def read_label(value: Any) -> Label:
    """Takes `Unit` or `[Unit, Units]`. Raises `ValueError`, with a message for the author."""
    forms = [str(form or "").strip() for form in (value if isinstance(value, list) else [value])]
    if len(forms) not in (1, 2) or not all(re.fullmatch(r"[^{}\[\]]+", form) for form in forms):
        raise ValueError("Write a name, or a name and its plural: `lesson: [Quiz, Quizzes]`.")
    return Label(forms[0], forms[1] if forms[1:] else _plural(forms[0]))


def _plural(name: str) -> str:
    if re.search(r"[^aeiou\W]y$", name):
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith(("s", "x", "z", "ch", "sh")) else f"{name}s"


def relabelled(words: Mapping[str, str], labels: Mapping[str, Label]) -> dict[str, str]:
    """Our English words, with each kind's label in place of our name for it: "2 units"."""
    by_name = {words[kind].lower(): label for kind, label in labels.items()}
    if not by_name:
        return dict(words)
    names = re.compile(rf"(?<![\w{{])(?:(a)n? )?({'|'.join(by_name)})(s?)\b", re.IGNORECASE)

    def relabel(found: re.Match[str]) -> str:
        article, name, is_plural = found.groups()
        label = by_name[name.lower()]
        text = label.plural if is_plural else label.singular
        if name.islower() and text[1:2].islower():  # an acronym keeps its capitals
            text = text.lower()
        has_vowel = re.match(r"(?!uni)[aeiou]", text, re.IGNORECASE)
        return f"{article}{'n' if has_vowel else ''} {text}" if article else text

    return {key: names.sub(relabel, text) for key, text in words.items()}
