"""Text that looks private, but is not marked in our syntax and so would be published."""

import re

from mkcourse.findings import Finding, Location, Rule

UNMARKED_SOLUTION = Rule("unmarked-solution", "error", "What looks like a solution is not marked.")
UNMARKED_NOTES = Rule("unmarked-notes", "error", "Another tool's private text would be published.")

_SOLUTION = re.compile(r"solutions?|answers?|sol|soln")
# The other words of titles such as "Click to see the solution to exercise 2b".
_FILLER = re.compile(
    r"""[0-9]\w*|\w|q[0-9]+|[iv]+|an|and|click|correct|ex|example|exercises?|expand|final|for|full
    |here|hide|hints?|homework|key|model|of|official|one|our|part|possible|problems?|proposed
    |questions?|reference|reveal|sample|see|show|spoiler|suggested|task|the|this|to|toggle|view
    |worked""",
    re.VERBOSE,
)


def names_a_solution(title: str) -> bool:
    """True of "Solution" and "Answer to question 2"; false of "Buffer solutions"."""
    words = re.findall(r"[^\W_]+", re.sub(r"<[^<>]*>|:[\w-]+:", " ", title).lower())
    rest = [word for word in words if not _FILLER.fullmatch(word)]
    return bool(rest) and all(map(_SOLUTION.fullmatch, rest))


def unmarked_solution(at: Location) -> Finding:
    message = "This looks like a solution, and would be published."
    hint = (
        "To keep it private, indent it under `??? solution`. "
        "To publish solutions, set `publish_solutions: true` under `extra.course`."
    )
    return UNMARKED_SOLUTION.at(at, message, hint)


def unmarked_notes(at: Location) -> Finding:
    message = "Another tool would hide what follows. Here it would be published."
    hint = (
        "Write `<!-- notes: … -->` for speaker notes, or indent it under `??? solution`, "
        "which only `publish_solutions: true` publishes."
    )
    return UNMARKED_NOTES.at(at, message, hint)
