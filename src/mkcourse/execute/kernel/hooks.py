"""Hooks in a Python kernel, for what its system calls do not show.

They log the variables that it reads, and tell the supervisor which calls matter less than it
would think: a `stat` that only tests for a file, and the listing of a folder by `import`.
"""

import functools
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from mkcourse.execute.kernel.recorder import CELL_FILE, IMPORT_HINT, TEST_HINT, Recorder
from mkcourse.execute.trace import SESSION_VARIABLE, Trace

IMPORT_MACHINERY = ("importlib._bootstrap", "importlib.metadata", "importlib_metadata", "zipimport")
PATH_MODULES = ("genericpath", "pathlib", "posixpath")
TESTS = {
    *("exists", "lexists", "isfile", "isdir", "islink", "is_file", "is_dir", "is_symlink"),
    *("realpath", "_joinrealpath", "resolve"),
}

Handler = Callable[..., None]


class Hooks:
    def __init__(self, trace: Trace) -> None:
        self._recorder = Recorder(trace)
        self._thread = threading.local()

    def install(self) -> None:
        handlers = self._audit_handlers()

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                self._guarded(handlers[event], *arguments)

        self._compile_local_modules_afresh()
        for name in ("stat", "lstat"):
            self._wrap(os, name, self._on_stat)
        sys.meta_path.insert(0, self)
        sys.addaudithook(audit)

    def watch_variables(self) -> None:
        self._wrap(type(os.environ), "__getitem__", self._on_variable)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """An import hook that finds nothing, but notes the paths that could shadow the module."""
        if name.partition(".")[0] not in sys.stdlib_module_names:
            self._guarded(self._on_search, name.rpartition(".")[2], path or sys.path)

    def _audit_handlers(self) -> dict[str, Handler]:
        return {"os.listdir": self._on_list, "os.scandir": self._on_list}

    def _guarded(self, handler: Handler, *arguments: Any) -> None:
        """Calls a handler without tracing its accesses, and ignores errors from bad arguments."""
        if not getattr(self._thread, "busy", False):
            self._thread.busy = True
            try:
                with suppress(OSError, TypeError, ValueError):
                    handler(*arguments)
            finally:
                self._thread.busy = False

    def _wrap(self, owner: object, name: str, handler: Handler) -> None:
        """Patches a function that raises no audit event, so that it calls `handler` first."""
        original = getattr(owner, name)

        @functools.wraps(original)
        def traced(*arguments: Any, **keywords: Any) -> Any:
            __tracebackhide__ = True
            while True:
                if keywords.get("dir_fd") is None:
                    self._guarded(handler, *arguments)
                try:
                    return original(*arguments, **keywords)
                except InterruptedError:  # by a signal, as it waited for the supervisor
                    continue

        setattr(owner, name, traced)
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in able:
                able.add(traced)

    def _compile_local_modules_afresh(self) -> None:
        """Ignores the course's .pyc files, which miss a same-size edit within one second."""
        original = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if self._recorder.name(loader.path) is None:
                return original(loader, name)
            return loader.source_to_code(loader.get_data(loader.path), loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # for child processes

    def _on_stat(self, path: Any, *_: object) -> None:
        if self._recorder.is_logged(os.fsdecode(path)) and is_test():
            os.access(TEST_HINT, os.F_OK)

    def _on_list(self, path: Any) -> None:
        if is_import():
            os.access(IMPORT_HINT, os.F_OK)

    def _on_variable(self, environment: object, name: str) -> None:
        name = os.fsdecode(name)
        file = caller("os", "collections.abc").f_code.co_filename
        is_authors = CELL_FILE.search(file) or (file[0] != "<" and self._recorder.name(file))
        if is_authors or not SESSION_VARIABLE.fullmatch(name):
            self._recorder.note_once("variable", name)

    def _on_search(self, name: str, folders: Sequence[str]) -> None:
        for folder in filter(self._recorder.name, (each or "." for each in folders)):
            for candidate in (name, f"{name}.py", f"{name}/__init__.py"):
                self._test_for(str(Path(folder, candidate)))

    def _test_for(self, path: str) -> None:
        os.access(path, os.F_OK)


def is_test() -> bool:
    """Whether the hooked call only asks if a path exists, or what kind of thing it is."""
    frame = caller()
    functions = {each.f_code.co_name for each in (frame, frame.f_back) if each}
    return module_of(frame).startswith(PATH_MODULES) and bool(functions & TESTS)


def is_import() -> bool:
    return module_of(caller("pathlib", "pathlib._local")).startswith(IMPORT_MACHINERY)


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def caller(*skipped: str) -> FrameType:
    """The nearest frame outside this package and the `skipped` modules."""
    frame = sys._getframe()
    while frame.f_back and (
        module_of(frame) in skipped or frame.f_globals.get("__package__") == __package__
    ):
        frame = frame.f_back
    return frame
