"""Text that looks private, but is not marked in our syntax and so would be published."""

from mkcourse.findings import Finding, Location, Rule

UNMARKED_SOLUTION = Rule("unmarked-solution", "error", "What looks like a solution is not marked.")
UNMARKED_NOTES = Rule("unmarked-notes", "error", "What looks like private notes is not marked.")


def unmarked_solution(at: Location) -> Finding:
    message = "This looks like a solution, and would be published."
    hint = (
        "To keep it private, indent it under `??? solution`. "
        "To publish solutions, set `publish_solutions: true` under `extra.course`. "
        "If it is none, put `<!-- mkcourse: ignore unmarked-solution -->` above it."
    )
    return UNMARKED_SOLUTION.at(at, message, hint)


def unmarked_notes(at: Location) -> Finding:
    message = "This looks like private notes, and would be published."
    hint = (
        "Write `<!-- notes: … -->` for speaker notes, or indent it under `??? solution`, "
        "which only `publish_solutions: true` publishes."
    )
    return UNMARKED_NOTES.at(at, message, hint)
