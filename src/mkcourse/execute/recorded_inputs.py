"""The files that a recorded run depends on, with digests that are the same in any clone."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from mkcourse.execute.dependencies import Dependencies, is_inside
from mkcourse.execute.fingerprints import Fingerprinter
from mkcourse.execute.program import Program
from mkcourse.execute.trace import ABSENT, FOLDER, IGNORED_NAMES, file_digest

DISTURBED = "changed during the run"
_SNIFFED_BYTES = 8000  # as many as Git reads to tell text from other data
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})")


@dataclass(frozen=True)
class RecordedInputs:
    """By path from the course's root."""

    folder: str  # where the code ran
    files: dict[str, str]  # each one's digest, or `ABSENT` if the code looked for it in vain
    folders: dict[str, list[str]]  # the names in each that the code listed
    written: list[str]

    @classmethod
    def of(cls, runs: Sequence[tuple[Program, Dependencies]], root: Path) -> "RecordedInputs":
        ignored = _Ignored(root)
        written = {name for _, found in runs for name in _written(found) if is_inside(name)}
        files = {
            name: DISTURBED if name in found.disturbed else _content(root / name)
            for program, found in runs
            for name in _files_used(program, found)
            if name not in written and not (_is_hidden(name) and name in ignored)
        }
        inputs = cls(runs[0][0].folder, dict(sorted(files.items())), {}, sorted(written))
        listed = {
            name for _, found in runs for aspect, name in found.fingerprints if aspect == "list"
        }
        for name in sorted(filter(is_inside, listed)):
            if not _is_hidden(name) and (names := inputs._names_in(name, root)) is not None:
                inputs.folders[name] = names
        return inputs

    def changes(self, fingerprinter: Fingerprinter) -> Iterator[tuple[str, str]]:
        """Each path that is not as it was, and what has happened to it.

        What Git ignores, or what lies outside the course, may be missing, as it is in a clone.
        """
        root = fingerprinter.root
        ignored = _Ignored(root)
        for name, then in self.files.items():
            if (now := fingerprinter.of(("file", name))) == then:
                continue
            if now == ABSENT:
                if is_inside(name) and name not in ignored:
                    yield name, "is missing"
            elif _content(root / name) != then:
                yield name, "is new" if then == ABSENT else "has changed"
        for folder, names in self.folders.items():
            for name in sorted({*names} ^ {*(self._names_in(folder, root) or ())}):
                path = posixpath.normpath(f"{folder}/{name}")
                if name not in names:
                    yield path, "is new"
                elif path not in self.files and path not in ignored and f"{path}/" not in ignored:
                    yield path, "is missing"

    def _names_in(self, folder: str, root: Path) -> list[str] | None:
        """A folder's entries. In the page's own or one above, only those of a suffix it read."""
        entries = list((root / folder).iterdir()) if (root / folder).is_dir() else []
        if PurePosixPath(self.folder).is_relative_to(folder):
            read = (path for path in map(PurePosixPath, self.files) if str(path.parent) == folder)
            if not (suffixes := {path.suffix for path in read} - {".py"}):
                return None
            entries = [entry for entry in entries if entry.suffix in suffixes and entry.is_file()]
        return sorted(
            entry.name
            for entry in entries
            if not _is_hidden(entry.name) and self._has_own_files(entry, root)
        )

    def _has_own_files(self, entry: Path, root: Path) -> bool:
        """Whether it is or holds a file that the run did not write, and so is in a clone."""
        files = filter(Path.is_file, entry.rglob("*")) if entry.is_dir() else [entry]
        return any(file.relative_to(root).as_posix() not in self._written for file in files)

    @cached_property
    def _written(self) -> frozenset[str]:
        return frozenset(self.written)


def _written(found: Dependencies) -> set[str]:
    """The files that the run wrote. If it was untraced, any data that changed meanwhile."""
    unseen = found.disturbed & found.used if found.is_untraced else ()
    return {*found.written, *(name for name in unseen if not name.endswith(".py"))}


def _files_used(program: Program, found: Dependencies) -> Iterable[str]:
    """Libraries look for many files, so a missing one counts only if the code names it."""
    code = "\n".join(step.cell.code for step in program.steps)
    yield from (name for names in found.inputs.values() for name in names if name[-1] != "/")
    for (aspect, name), state in found.fingerprints.items():
        if aspect in ("file", "presence") and name in found.used and not Path(name).anchor:
            is_named = re.search(rf"[\"'/]{re.escape(posixpath.basename(name))}[\"']", code)
            if is_named if state == ABSENT else state != FOLDER and not is_inside(name):
                yield name


def _is_hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part in IGNORED_NAMES or (part[0] == "." and part != "..") for part in parts)


def _content(file: Path) -> str:
    """A file's SHA-256, with plain newlines if it is text. A Git LFS pointer gives its file's."""
    if not (file.is_file() and os.access(file, os.R_OK)):
        return ABSENT
    with file.open("rb") as stream:
        start = stream.read(_SNIFFED_BYTES)
        if pointer := _LFS_POINTER.match(start):
            return pointer[1].decode()
        if b"\0" in start:
            return file_digest(file)
        stream.seek(0)
        state = hashlib.sha256()
        for line in stream:
            state.update(line.replace(b"\r\n", b"\n"))
    return state.hexdigest()


class _Ignored:
    """The paths that the repository's `.gitignore` files name, whether or not they exist."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._top = next((each for each in (root, *root.parents) if (each / ".git").exists()), root)
        self._specs: dict[Path, GitIgnoreSpec] = {}

    def __contains__(self, name: str) -> bool:
        file = Path(os.path.normpath(self._root / name))
        for folder in (each for each in file.parents if each.is_relative_to(self._top)):
            path = file.relative_to(folder).as_posix() + "/" * name.endswith("/")
            if (is_ignored := self._spec(folder).check_file(path).include) is not None:
                return is_ignored
        return False

    def _spec(self, folder: Path) -> GitIgnoreSpec:
        if folder not in self._specs:
            file = folder / ".gitignore"
            text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
            self._specs[folder] = GitIgnoreSpec.from_lines(text.splitlines())
        return self._specs[folder]
