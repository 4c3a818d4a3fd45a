"""Finds the helper modules that code imports by reading it, for when it has not been run."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

HELPERS = "notebooks"  # the folder from which any page's Python can import

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +[\w.]+ +)?import +[\w., ]*")


def imported(root: Path, code: str, candidates: Iterable[str]) -> frozenset[str]:
    """The paths among `candidates` that `code` imports, directly or through each other."""
    modules = {path: _module_name(path) for path in candidates if path.endswith(".py")}
    found: set[str] = set()
    waiting = [code]
    while waiting:
        words = set(re.findall(r"\w+", " ".join(_IMPORT.findall(waiting.pop()))))
        for path in {path for path, name in modules.items() if name in words} - found:
            found.add(path)
            with suppress(OSError):
                waiting.append((root / path).read_text(encoding="utf-8-sig", errors="replace"))
    return frozenset(found)


def _module_name(path: str) -> str:
    return PurePosixPath(path.removesuffix("/__init__.py")).stem
