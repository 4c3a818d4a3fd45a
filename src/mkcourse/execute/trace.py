"""The log of what a run touches. Its kernel, its supervisor and the build all append to it."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

AccessKind = Literal[
    "step",  # the name is the index of the step that starts
    "read",  # opened for reading
    "write",  # created, overwritten or removed
    "update",  # opened to read and perhaps write, as databases are, or given a mode or date
    "content",  # of a file opened to update, which may be written and yet end as it began
    "look",  # measured, or perhaps only tested for
    "test",  # only tested for
    "list",  # a folder's names
    "link",  # where a symbolic link leads
    "quote",  # a string in the code, taken as a path
    "installed",  # a file of Python or of a package, which was read
    "variable",  # of the environment
    "program",  # another program was started
    "network",  # a server was contacted
    "untraced",  # from here on, code that cannot be traced is at work
    "survey",  # a file of the course, as it stood at that moment
]
WITHOUT_SIGNATURE: tuple[AccessKind, ...] = (
    "step",
    "installed",
    "variable",
    "program",
    "network",
    "untraced",
)

ABSENT, FOLDER = "absent", "folder"
IGNORED_NAMES = {".DS_Store", ".cache", ".git", ".ipynb_checkpoints", "__pycache__"}
NOT_SOURCES = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "sitemap.xml"}
# These describe a terminal, a login or a CI job, and differ from one to the next.
SESSION_VARIABLE = re.compile(
    r"_.*|(OLD)?PWD|SHLVL|TE?MP(DIR)?|(COLOR)?TERM.*|COLUMNS|LINES|DISPLAY|HOSTNAME|STY|PS\d|URL"
    r"|MAKE.*|MFLAGS|TMUX.*|WINDOW.*|INVOCATION_ID|JOURNAL_STREAM|Image(OS|Version)|.*_(PID|SOCK)"
    r"|.*SESSION.*|(ACTIONS|CI|DBUS|GITHUB|GNOME|GPG|ITERM|KITTY|KONSOLE|MKCOURSE|PYTEST|RUNNER"
    r"|SSH|VSCODE|WAYLAND|WSL|WT)_.*"
)


class Access(NamedTuple):
    kind: AccessKind
    name: str  # a path is from the root, unless it is outside and was given in full
    before: str  # its signature, listing or digest at the time


def signature(file: str | Path) -> str:
    """A file's size, inode and times, which change on any write; or `ABSENT`, or `FOLDER`."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return ABSENT
    if not stat.S_ISREG(status.st_mode):
        return FOLDER  # or a pipe or a device, which must not be read either
    return f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def presence(signed: str) -> str:
    """Reduces a signature to "file", `FOLDER` or `ABSENT`."""
    return signed if signed in (ABSENT, FOLDER) else "file"


def listing(folder: Path) -> str:
    try:
        return "/".join(sorted({entry.name for entry in folder.iterdir()} - IGNORED_NAMES))
    except OSError:
        return ""


def course_files(root: Path) -> Iterator[str]:
    """What untraced code might read: the course less its tools and built site."""
    visited = set()
    for folder, folders, files in os.walk(root, followlinks=True):
        real, name = os.path.realpath(folder), Path(folder).relative_to(root).as_posix()
        is_foreign = name == "site" or not NOT_SOURCES.isdisjoint(files + folders)
        if real in visited or (is_foreign and name != "."):
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(set(folders) - IGNORED_NAMES - {"node_modules"})
        yield from (
            f"{name}/{file}".removeprefix("./") for file in files if file not in IGNORED_NAMES
        )


class Trace:
    def __init__(self, root: Path, file: Path) -> None:
        self.root, self.file = root, file

    def add(self, kind: AccessKind, *names: str) -> int:
        """Appends an access for each name, and returns the log's new size."""
        lines = [json.dumps([kind, name, self._before(kind, name)]) + "\n" for name in names]
        # Opened each time, so that the log survives a crash, and a fork that closes its files.
        with suppress(OSError), self.file.open("ab", buffering=0) as log:
            log.write("".join(lines).encode())
            return log.tell()
        return 0

    def add_untraced(self) -> None:
        """Notes that accesses may be missed from here on, and the state of every course file."""
        self.add("untraced", "")
        self.add("survey", *course_files(self.root))

    def read(self) -> list[Access]:
        whole_lines = self.file.read_bytes().split(b"\n")[:-1]
        return [Access(*json.loads(line)) for line in whole_lines]

    def _before(self, kind: AccessKind, name: str) -> str:
        if kind in WITHOUT_SIGNATURE:
            return ""
        if kind == "content":
            return file_digest(self.root / name)
        return (listing if kind == "list" else signature)(self.root / name)
