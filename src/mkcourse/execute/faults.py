"""What can go wrong in a run, with messages and hints for the author."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from click import unstyle

from mkcourse.execute.outputs import scrub
from mkcourse.execute.program import Program, Step
from mkcourse.files import OVER_LIMIT
from mkcourse.findings import Finding, Location, Rule

CELL_FAILED = Rule("cell-failed", "error", "A cell raises an error, or asks for input.")
CELL_TIMEOUT = Rule("cell-timeout", "error", "A cell runs for longer than `timeout`.")
KERNEL_DIED = Rule("kernel-died", "error", "A notebook's kernel ends in the middle of a cell.")
NO_KERNEL = Rule("no-kernel", "error", "A notebook's kernel is not installed, or does not start.")
DID_NOT_RAISE = Rule("cell-did-not-raise", "warning", "A `raises-exception` cell raises nothing.")
UNSTABLE_INPUTS = Rule(
    "unsettled-notebook", "error", "A notebook's inputs change each time it runs."
)

OPT_OUT = "To run it only once, where you can, store its outputs with `mkcourse record`."
FRAME = re.compile(r"\s*(?:Cell In ?\[(\d+)\], line |File (\S.*?):)(\d+)")
CURRENT_LINE = re.compile(r"^-*> *\d+ (.*)", re.MULTILINE)
FRAMES_SHOWN = 4
MESSAGE_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Fault:
    """A finding located by step, not by cell, so that it stays valid when prose is edited."""

    rule: Rule
    message: str
    hint: str
    step: int | None = None
    line: int | None = None

    @property
    def is_fatal(self) -> bool:
        return self.rule.severity == "error"

    def finding(self, program: Program) -> Finding:
        first = program.steps[0].cell  # a page may have much else, and several kernels
        whole = first.at() if first.parent else Location(program.path)
        location = whole if self.step is None else program.steps[self.step].at(self.line)
        return self.rule.at(location, self.message, self.hint)


def in_reply(index: int, step: Step, reply: dict[str, Any], root: Path) -> Fault | None:
    """The fault, if any, in the kernel's reply to one step."""
    if any(each.get("source") == "ask_exit" for each in reply.get("payload") or ()):
        return died(index)
    if reply["status"] == "ok":
        message = "This cell is tagged `raises-exception`, but raises nothing."
        hint = "Remove the tag, or restore the error that it was meant to show."
        return Fault(DID_NOT_RAISE, message, hint, index) if step.must_raise else None
    if step.may_raise:
        return None

    line, frames = None, []
    for entry in map(unstyle, reply.get("traceback", [])):
        if frame := FRAME.match(entry):
            if line is None and frame[1]:
                line = int(frame[3])
            where = scrub(f"{frame[2]}:{frame[3]}", root) if frame[2] else f"line {frame[3]}"
            if not where.startswith("site-packages/") and (code := CURRENT_LINE.search(entry)):
                frames.append(f"  {where}: {code[1].strip()}"[:MESSAGE_CHARACTERS])
    if len(frames) == 1 and line:
        frames.clear()  # the finding stands at that line
    elif len(frames) > FRAMES_SHOWN:
        frames[FRAMES_SHOWN // 2 : -FRAMES_SHOWN // 2] = ["  …"]

    name = reply.get("ename", "Error")
    value = scrub(unstyle(str(reply.get("evalue", ""))), root)[:MESSAGE_CHARACTERS].rstrip()
    message = "\n".join([f"{name}: {value}".removesuffix(": "), *frames])
    hint = "Fix the cell, or tag it `raises-exception` if the error is the lesson."
    if step.cell.is_inline:
        hint = "An inline value is one expression, and can use what the cells above it define."
    if name == "StdinNotImplementedError":
        message = "This cell waits for typed input, and a build has nobody to type it."
        hint = "Set the value in the code, or tag the cell `skip-execution`."
    elif name == "ModuleNotFoundError":
        hint = (
            "Install its package with pip, add it to requirements.txt, and save or build again. "
            "A helper of your own belongs beside this file, or in `notebooks/`."
        )
    elif name == "FileNotFoundError":
        hint = (
            "Code runs in the folder of its page or notebook, so write the file's path from there."
        )
    elif step.is_probe:
        hint = "This came from reading the cell for an embed or a slider: check its `#|` options."
    return Fault(CELL_FAILED, message, hint, index, line)


def timed_out(step: int, seconds: int) -> Fault:
    hint = f"Make it quicker, or raise `timeout` under `extra.course` in mkdocs.yml. {OPT_OUT}"
    return Fault(CELL_TIMEOUT, f"This cell was still running after {seconds} s.", hint, step)


def died(step: int) -> Fault:
    hint = "It may have run out of memory, crashed in a library, or called `exit`."
    return Fault(KERNEL_DIED, "The kernel died while running this cell.", hint, step)


def too_much_output(step: int, megabytes: int) -> Fault:
    message = f"This cell's output is over the limit of {megabytes} MB."
    return Fault(OVER_LIMIT, message, "Print a sample or a summary.", step)


def no_kernel(reason: str) -> Fault:
    message = f"The kernel did not start: {reason.rstrip('.')}."
    return Fault(NO_KERNEL, message, f"Install one: see `jupyter kernelspec list`. {OPT_OUT}")


def unstable_inputs(names: list[str]) -> Fault:
    message = f"This notebook's inputs kept changing as it ran: {', '.join(names[:3])}."
    hint = "Two notebooks must not feed each other, and no other program may be writing these."
    return Fault(UNSTABLE_INPUTS, message, hint)


STOPPED = Fault(KERNEL_DIED, "This notebook was stopped before it finished.", "Build again.")
