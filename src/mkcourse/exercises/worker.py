"""The Python side of the page's worker: lays out the course's files, and runs an attempt there."""

import importlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from mkcourse.exercises.runner import run_attempt

ROOT = Path("/course")

Job = tuple[dict[str, memoryview], list[str], list[str], str, list[str]]


def run(job: Job, on_print: Callable[[str], object]) -> str:
    """The result as JSON. No file or helper module is left as an earlier attempt changed it."""
    files, folders, setup, code, checks = job
    os.chdir("/")
    shutil.rmtree(ROOT, ignore_errors=True)
    for path, content in files.items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_bytes(content)
    (ROOT / folders[0]).mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT / folders[0])

    helpers = [name for name, each in sys.modules.items() if _is_helper(each)]
    for name in helpers:
        del sys.modules[name]
    others = [folder for folder in sys.path if not folder.startswith(str(ROOT))]
    sys.path[:] = [*(str(ROOT / folder) for folder in folders), *others]
    importlib.invalidate_caches()
    return json.dumps(run_attempt(setup, code, checks, on_print))


def _is_helper(module: object) -> bool:
    # Through `__dict__`, since a library's lazy module imports whatever it is asked for.
    return str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(ROOT))
