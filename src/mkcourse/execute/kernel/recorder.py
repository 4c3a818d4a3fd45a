"""Turns the paths that a kernel uses into entries of its trace."""

# Kernels wait on this code, and pathlib is slow.
# ruff: noqa: PTH100, PTH109, PTH112, PTH113, PTH114, PTH116, PTH117, PTH118, PTH120

import os
import re
import site
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mkcourse.execute.trace import AccessKind, Trace

# A Python kernel tests for one of these paths to tell its supervisor what its next call is for.
TEST_HINT, IMPORT_HINT = "/dev/mkcourse/test", "/dev/mkcourse/import"

CELL_FILE = re.compile(r"ipykernel_\d+[/\\]\d+\.py$")
BYTECODE = re.compile(r"__pycache__[/\\]([^./\\]+)\.[^/\\]*\.pyc$")
LARGEST_DIGESTED = 200_000_000  # bytes, since the kernel waits meanwhile
# Bytecode, IPython's names for cells, and the folder that all polars processes spill into.
SCRATCH = re.compile(rf"__pycache__|^(/var)?/tmp/polars-[^/]+/spill|{CELL_FILE.pattern}")
SHARED_PREFIXES = ("/usr", "/usr/local")  # these hold more than Python


def kind_of_open(flags: int) -> AccessKind:
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        return "write"
    if flags & getattr(os, "O_PATH", 0):
        return "look"
    return "update" if flags & (os.O_RDWR | os.O_CREAT) else "read"


class Recorder:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._root = trace, os.path.join(trace.root, "")
        self._in_run: set[tuple[AccessKind, str]] = set()
        self._in_step: set[tuple[AccessKind, str]] = set()
        self._log_size = 0
        installed, ignored = _installed_folders(), _ignored_folders(trace)
        self._installed = _prefixes(installed, trace.root)
        self._ignored = _prefixes(ignored, trace.root)
        # Resolving a path looks at each folder above it, and those differ in a clone.
        self._above = {
            str(up) for path in (trace.root, *installed, *ignored) for up in path.parents
        }

    def name(self, path: str, folder: str = "") -> str | None:
        """The name of a path in the log, or None for Python's own files and for caches."""
        return self._name(path, self._full(path, folder))

    def is_logged(self, path: str) -> bool:
        """A quick filter: False for the many paths in Python's own folders, and above them."""
        return ".." in path or not (path.startswith(self._installed) or path in self._above)

    def note(self, kind: AccessKind, path: str, folder: str = "") -> None:
        """Logs an access to `path`, which is relative to `folder` or the working directory."""
        if kind == "read":
            path = BYTECODE.sub(r"\1.py", path)
        elif kind != "list" and not self.is_logged(path):
            return
        full = self._full(path, folder)
        if full in self._above and kind != "list":
            return
        if name := self._name(path, full):
            self._note_in_step(kind, name)
            if kind == "update":
                with suppress(OSError):  # gone, or unreadable
                    if os.path.isfile(full) and os.stat(full).st_size < LARGEST_DIGESTED:
                        self.note_once("content", name)
        elif kind == "read" and full.startswith(self._installed):
            self.note_once("installed", full)

    def note_new_folder(self, path: str, folder: str = "") -> None:
        self.note("test" if os.path.isdir(os.path.join(folder, path)) else "write", path, folder)

    def note_links(self, path: str) -> None:
        """Notes the symbolic links on the way to a folder that is known by its real path later."""
        while path != (parent := os.path.dirname(path)):
            if os.path.islink(path):
                self.note("link", path)
            path = parent

    def note_once(self, kind: AccessKind, name: str = "") -> None:
        if (kind, name) not in self._in_run:
            self._in_run.add((kind, name))
            self._trace.add(kind, name)

    def note_untraced(self) -> None:
        if ("untraced", "") not in self._in_run:
            self._in_run.add(("untraced", ""))
            self._trace.add_untraced()

    def _note_in_step(self, kind: AccessKind, name: str) -> None:
        if os.stat(self._trace.file).st_size != self._log_size:  # the build may have begun a step
            self._in_step.clear()
        if (kind, name) not in self._in_step:
            self._in_step.add((kind, name))
            self._log_size = self._trace.add(kind, name)

    def _full(self, path: str, folder: str) -> str:
        """The absolute path. Symbolic links are not resolved, except before a `..`."""
        full = os.path.join(folder or os.getcwd(), path)
        if ".." in full and ".." in (parts := Path(full).parts):
            after = len(parts) - parts[::-1].index("..")
            self.note_links(os.path.join(*parts[: parts.index("..")] or "."))
            full = os.path.join(os.path.realpath(os.path.join(*parts[:after])), *parts[after:])
        return os.path.abspath(full)

    def _name(self, path: str, full: str) -> str | None:
        ended = os.path.join(full, "")
        is_ignored = ended.startswith(self._ignored) and not ended.startswith("/dev/shm/")
        if is_ignored or ended.startswith(self._installed):
            return None
        if SCRATCH.search(full):
            return None
        if ended.startswith(self._root) or not os.path.isabs(path):
            full = os.path.relpath(full, self._root)
        return full.replace(os.sep, "/")


def _installed_folders() -> list[Path]:
    prefixes = [each for each in (sys.prefix, sys.base_prefix) if each not in SHARED_PREFIXES]
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    return [*map(Path, prefixes + packages), Path(os.__file__).parent]


def _ignored_folders(trace: Trace) -> list[Path]:
    """Devices, our own files, and indexes of the machine's libraries and fonts."""
    home = Path.home()
    caches = Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache")
    return [
        *map(Path, ("/dev", "/proc", "/sys", "/etc/ld.so.cache", "/var/cache/fontconfig")),
        *(caches / "fontconfig", caches / "matplotlib", home / ".config/matplotlib"),
        Path(os.environ.get("MPLCONFIGDIR") or home / ".matplotlib"),
        *(trace.root / ".cache/mkcourse", trace.file.parents[1], Path(__file__).parents[2]),
    ]


def _prefixes(folders: Iterable[Path], root: Path) -> tuple[str, ...]:
    forms = {form for folder in folders for form in (folder, folder.resolve())}
    return tuple(os.path.join(form, "") for form in forms if not root.is_relative_to(form))
