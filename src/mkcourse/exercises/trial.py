"""Tries an exercise's solution and its stub. A probe runs this in the page's kernel."""

import _thread
import threading
import time
from typing import Any

from mkcourse.exercises.runner import run_attempt

LEAST_PATIENCE = 2  # seconds


def read(
    shell: Any, setup: list[str], solution: str, stub: str, checks: list[str], visible: list[str]
) -> dict[str, Any]:
    from IPython.utils.capture import capture_output

    with capture_output():
        started = time.monotonic()
        whole = _failures(setup, solution, checks)
        patience = max(LEAST_PATIENCE, 5 * (time.monotonic() - started))
        # A visible check may lean on a hidden one, which a learner does not get.
        in_page = [] if whole or visible in ([], checks) else _failures(setup, solution, visible)
        # The page counts a pass by the visible checks alone.
        stub_passes = not whole and _passes_within(patience, setup, stub, visible or checks)
    return {"trial": {"whole": whole, "in_page": in_page, "stub_passes": stub_passes}}


def _failures(setup: list[str], code: str, checks: list[str]) -> list[object]:
    result = run_attempt(setup, code, checks)
    return list(filter(None, [result["error"], *result["checks"]]))


def _passes_within(seconds: float, setup: list[str], code: str, checks: list[str]) -> bool:
    """A stub may loop for ever, as when the line that ends a `while` is the one to write."""
    timer = threading.Timer(seconds, _thread.interrupt_main)
    timer.start()
    try:
        return run_attempt(setup, code, checks)["passed"]
    except KeyboardInterrupt:
        return False
    finally:
        timer.cancel()
