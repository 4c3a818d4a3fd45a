"""Tracing a Python kernel from inside, where no supervisor can see its system calls.

Only Python's own accesses show. Once other code is at work, the run is marked as untraced.
"""

import functools
import glob
import os
import re
import sys
from pathlib import Path
from types import CodeType
from typing import Any
from urllib.parse import unquote, urlsplit

from mkcourse.execute.kernel.hooks import (
    Handler,
    Hooks,
    caller,
    is_import,
    is_test,
    module_of,
)
from mkcourse.execute.kernel.recorder import kind_of_open
from mkcourse.execute.trace import AccessKind

# Compiled packages that leave the opening of files to Python.
TRANSPARENT = (sys.stdlib_module_names - {"_dbm", "_gdbm", "_tkinter"}) | {
    *("PIL", "contourpy", "fontTools", "kiwisolver", "matplotlib", "numpy", "pandas", "scipy"),
    *("charset_normalizer", "markupsafe", "psutil", "rpds", "tornado", "yaml", "zmq"),
    *("bottleneck", "numexpr"),
}
# pandas imports these for its columns, and opens no file with them. Other code might.
ARROW_IN_PANDAS = ("pyarrow.lib", "pyarrow._compute")
# Audit events, with the position of their command, of their paths and of their `dir_fd`.
COMMANDS = {"subprocess.Popen": 1, "os.system": 0, "os.exec": 1, "os.posix_spawn": 1, "os.spawn": 2}
CHANGES = {"os.rename": (2, 2), "os.remove": (1, 1), "os.rmdir": (1, 1)}
UPDATES = ("os.chmod", "os.chown", "os.link", "os.truncate", "os.utime")
UNTRACED_EVENTS = ("os.forkpty", "ctypes.dlsym", "_winapi.CreateProcess")
NETWORK_EVENTS = ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname")
NAMES_ONLY = ("os", "glob", "pathlib")  # these never ask a folder's entries for their sizes


class FallbackHooks(Hooks):
    def install(self) -> None:
        super().install()
        self._wrap(os, "access", functools.partial(self._note, "test"))
        self._wrap(os, "readlink", functools.partial(self._note, "link"))
        self._wrap(os.path, "expanduser", self._on_expand)
        if sys.platform == "win32":
            for name in ("exists", "lexists", "isfile", "isdir"):
                self._wrap(os.path, name, functools.partial(self._note, "test"))
        else:
            self._wrap(__import__("_posixsubprocess"), "fork_exec", self._on_untraced)

    def _audit_handlers(self) -> dict[str, Handler]:
        return {
            "open": lambda path, mode, flags: self._note(kind_of_open(flags), path),
            "os.listdir": self._on_list,
            "os.scandir": self._on_scan,
            "os.mkdir": lambda path, *_: self._recorder.note_new_folder(os.fsdecode(path)),
            "import": self._on_import,
            "exec": self._on_code,
            "sqlite3.connect": self._on_database,
            **dict.fromkeys(UPDATES, functools.partial(self._note, "update")),
            **dict.fromkeys(NETWORK_EVENTS, lambda *_: self._recorder.note_once("network")),
            **dict.fromkeys(UNTRACED_EVENTS, self._on_untraced),
            **{event: functools.partial(self._on_command, at) for event, at in COMMANDS.items()},
            **{event: functools.partial(self._on_change, *at) for event, at in CHANGES.items()},
        }

    def _note(self, kind: AccessKind, path: Any, *_: object) -> None:
        self._recorder.note(kind, os.fsdecode(path))

    def _test_for(self, path: str) -> None:
        self._note("test", path)

    def _on_stat(self, path: Any, *_: object) -> None:
        self._note("test" if is_test() else "look", path)

    def _on_list(self, path: Any) -> None:
        if not is_import():
            self._note("list", path or ".")

    def _on_scan(self, path: Any) -> None:
        """Notes a listing, and a look at each entry, since `DirEntry.stat` cannot be hooked."""
        self._on_list(path)
        if module_of(caller()).partition(".")[0] not in NAMES_ONLY and not is_import():
            for entry in Path(os.fsdecode(path or ".")).iterdir():
                self._note("look", entry)

    def _on_change(self, paths: int, dir_fd: int, *arguments: Any) -> None:
        if arguments[dir_fd] in (None, -1):
            for path in arguments[:paths]:
                self._note("write", path)

    def _on_untraced(self, *_: object) -> None:
        self._recorder.note_untraced()

    def _on_import(self, name: str, compiled_file: str | None, *_: object) -> None:
        if compiled_file:
            self._note("read", compiled_file)
            if name.partition(".")[0] not in TRANSPARENT and name not in ARROW_IN_PANDAS:
                self._on_untraced()

    def _on_code(self, code: CodeType) -> None:
        is_exempt = not {"pandas", "pyarrow"}.isdisjoint(Path(code.co_filename).parts[:-1])
        if (not is_exempt or self._recorder.name(code.co_filename)) and _names_pyarrow(code):
            self._on_untraced()

    # The rest note the files that untraced code is handed, so that downloads can bring them.

    def _on_expand(self, path: Any) -> None:
        """Notes a path that pyarrow is about to open: `expanduser` is the last Python to see it."""
        if module_of(caller()).startswith("pyarrow"):
            self._note("update", os.path.expanduser(path))  # noqa: PTH111

    def _on_database(self, database: Any) -> None:
        self._on_untraced()  # SQL can attach any other file
        name = os.fsdecode(database)
        name = unquote(urlsplit(name).path) if name.startswith("file:") else name
        if name not in ("", ":memory:"):
            self._note("update", name)

    def _on_command(self, position: int, *arguments: Any) -> None:
        self._on_untraced()
        command = arguments[position]
        parts = command if isinstance(command, list | tuple) else [command]
        for part in map(os.fsdecode, parts[1:] or parts):
            quoted = [text for _, text in re.findall(r"([\"'])(.+?)\1", part)]
            for word in {part, *quoted, *re.findall(r"[^\s\"'<>|;&=(),]+", part)}:
                for path in glob.glob(os.path.expanduser(word)):  # noqa: PTH111, PTH207
                    self._note("read", path)


def _names_pyarrow(code: CodeType) -> bool:
    words = (each for each in (*code.co_names, *code.co_consts) if isinstance(each, str))
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return any(word.startswith("pyarrow") for word in words) or any(map(_names_pyarrow, inner))
