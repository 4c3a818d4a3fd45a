"""The build's proof of an exercise: its solution passes every check, and its stub does not."""

from collections.abc import Iterator, Sequence

from mkcourse.exercises.check_code import check_findings
from mkcourse.exercises.discovery import stray_checks, unchecked_blocks
from mkcourse.exercises.model import Code, Exercise
from mkcourse.exercises.runner import Failure
from mkcourse.findings import Finding, Location, Rule
from mkcourse.notebooks.display.kernel.report import MEDIA_TYPE
from mkcourse.notebooks.display.probes import probe
from mkcourse.notebooks.model import Notebook, Run

SOLUTION_FAILS = Rule("solution-fails", "error", "An exercise's solution does not pass its checks.")
STUB_PASSES = Rule("stub-passes", "warning", "No check of an exercise fails on its stub.")
STRAY_CHECK = Rule("stray-check", "note", "A cell that is tagged `check` is in no exercise.")

_STANDS_ALONE = "An exercise sees only its own cells, and the public cells that are tagged `setup`."


def trial_code(exercise: Exercise) -> str:
    """The probe that tries the solution and the stub in a kernel."""
    return probe(
        [f"mkcourse.exercises.{name}" for name in ("isolation", "runner", "trial")],
        setup=[code.text for code in exercise.setup],
        solution=exercise.solution.text,
        stub=exercise.stub.text,
        checks=[code.text for code in exercise.checks],
        visible=[code.text for code in exercise.visible_checks],
    )


def proof_findings(notebook: Notebook, exercises: Sequence[Exercise], run: Run) -> list[Finding]:
    """A cell that fails in the page's own run too is reported once."""
    reported = {finding.location for finding in run.findings}
    found = (finding for each in exercises for finding in _trial_findings(each, run))
    message = "This exercise has no check, so learners get no editor and cannot test their answer."
    hint = "Add a cell with `#| tags: [check]` and an `assert` to the block."
    stray = (
        "This check is in no exercise, so learners cannot run it in the page.",
        "Put it in the exercise's block, or straight after the cell to fill in.",
    )
    return [
        *(finding for finding in found if finding.location not in reported),
        *(STUB_PASSES.at(place, message, hint) for place in unchecked_blocks(notebook)),
        *(STRAY_CHECK.at(place, *stray) for place in stray_checks(notebook, exercises)),
        *(finding for each in exercises for finding in check_findings(each)),
    ]


def failure_finding(
    rule: Rule, exercise: Exercise, failure: Failure, checks: Sequence[Code]
) -> Finding:
    """What went wrong when the solution was run with `checks`, at the line where it did."""
    subject = {
        "setup": "The exercise's setup fails",
        "code": "The solution fails",
        "check": "The solution fails this check",
    }[failure["part"]]
    reason = ": ".join(filter(None, [subject, failure["error"], failure["message"]]))
    details = [f"  {expression} is {value}" for expression, value in failure["values"]]
    details += [
        f"  {exercise.solution.at(frame['line'])}: {frame['source']}"
        for frame in failure["traceback"]
        if failure["part"] == "check"
    ]
    hint = "Correct the solution or the check."
    if failure["error"] == "NameError":
        hint = _STANDS_ALONE
    elif failure["error"] == "SyntaxError":
        hint = "An exercise is plain Python, with no `%` or `!` lines and no `await` at the top."
    elif exercise.stub.text == exercise.solution.text:
        hint = "Put the answer in the cell, between `### BEGIN SOLUTION` and `### END SOLUTION`."
    return rule.at(_place(exercise, failure, checks), "\n".join([reason, *details]), hint)


def _place(exercise: Exercise, failure: Failure, checks: Sequence[Code]) -> Location:
    codes = {"setup": exercise.setup, "code": [exercise.solution], "check": checks}
    return codes[failure["part"]][failure["index"]].at(failure["line"])


def _trial_findings(exercise: Exercise, run: Run) -> Iterator[Finding]:
    outputs = run.outputs.get(exercise.editor_cells[0], ())
    readings = (output.get("data", {}).get(MEDIA_TYPE, {}) for output in outputs)
    for trial in (reading["trial"] for reading in readings if "trial" in reading):
        for failure in trial["whole"]:
            yield failure_finding(SOLUTION_FAILS, exercise, failure, exercise.checks)
        for failure in trial["in_page"]:
            at = _place(exercise, failure, exercise.visible_checks)
            message = "This check fails without the hidden tests, which learners do not get."
            yield SOLUTION_FAILS.at(at, message, "Move what it needs out of them.")
        if trial["stub_passes"]:
            is_partial = exercise.visible_checks not in ((), exercise.checks)
            which = "every visible check" if is_partial else "every check"
            message = f"The stub passes {which}, so a learner passes without writing anything."
            hint = "Mark the answer with `### BEGIN SOLUTION`, and check what it gives."
            yield STUB_PASSES.at(exercise.checks[0].at(), message, hint)
