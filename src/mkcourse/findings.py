"""What the build has to say about a course: a rule, a place, a message and a hint."""

from bisect import bisect
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Location:
    """`path` is from the course's root. In an .ipynb, `line` counts within `cell`."""

    path: str
    line: int | None = None
    cell: int | None = None

    def __str__(self) -> str:
        if self.cell:
            return f"{self.path}, cell {self.cell}" + (f", line {self.line}" if self.line else "")
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    location: Location
    message: str
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Rule:
    """One way to be wrong. It is a module constant, beside the code that finds it."""

    id: str
    severity: Severity
    summary: str

    def at(self, location: Location, message: str, hint: str = "") -> Finding:
        return Finding(self.id, self.severity, location, message, hint)


class CannotRun(Exception):
    """A command cannot do its work. The message says why, and what to do."""


class InputError(Exception):
    """Input that cannot be read any further."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


class Vocabulary:
    """Names that a slip may have meant. Keep one to look up many slips, each in constant time."""

    def __init__(self, names: Iterable[str]) -> None:
        self.by_folded = {name.casefold(): name for name in names}
        self._sorted = {step: sorted(name[::step] for name in self.by_folded) for step in (1, -1)}

    def near(self, word: str) -> Iterable[str]:
        """Of many names, only those that start or end most like `word`."""
        if len(self.by_folded) <= 100:
            return self.by_folded
        found = set()
        for step, names in self._sorted.items():
            place = bisect(names, word[::step])
            found |= {name[::step] for name in names[max(place - 4, 0) : place + 4]}
        return found


def closest(word: str, known: Iterable[str] | Vocabulary, cutoff: float = 0.6) -> str | None:
    names, word = known if isinstance(known, Vocabulary) else Vocabulary(known), word.casefold()
    matches = get_close_matches(word, names.near(word), n=1, cutoff=cutoff)
    return names.by_folded[matches[0]] if matches else None


def near_miss(word: str, known: Collection[str]) -> str | None:
    """The known word that `word` is so like that it is probably a slip."""
    swapped = (name for name in known if sorted(name) == sorted(word))
    return closest(word, known, cutoff=0.8) or next(swapped, None)


def did_you_mean(word: str, known: Iterable[str] | Vocabulary, otherwise: str = "") -> str:
    match = closest(word, known)
    return f"Did you mean `{match}`?" if match else otherwise
