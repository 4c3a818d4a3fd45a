"""The source's files. All reading goes through here, and none of it leaves the source."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from pathspec import GitIgnoreSpec

from mkcourse.files import read_text
from mkcourse.findings import CannotRun, InputError, Location
from mkcourse.notebooks.reading import NOTEBOOK_MEGABYTES
from mkcourse.scaffold.importing.report import MISSING_FILE, NOT_COPIED, Report
from mkcourse.scaffold.other_projects import PROJECT_FILES, is_left_behind

_REPLACED = (*PROJECT_FILES, "_config.yml")  # mkdocs.yml takes their place


class SourceTree:
    """Paths are from the project's `folder`, which is `root` or lies within it."""

    def __init__(self, root: Path, folder: str, report: Report) -> None:
        self.root, self.folder, self.report = root.resolve(), folder, report
        self.files: list[str] = []
        self.linked_folders: list[str] = []
        self.excluded: set[str] = set()  # not built, even if the table of contents names them
        self._texts: dict[str, str] = {}

    def scan(self, outputs: Iterable[str] = ()) -> None:
        """Lists the files. `outputs` are the folders that the project is built into."""
        skipped = {self.file(str(name)) for name in outputs} - {self.file(".")}
        self.files = [path for path in self._walk(self.root, skipped) if path not in _REPLACED]

    def _walk(self, folder: Path, skipped: set[Path]) -> Iterator[str]:
        for file in sorted(folder.iterdir()):
            path = Path(os.path.relpath(file, self.file("."))).as_posix()
            if not self._holds(file) or not (file.is_file() or file.is_dir()):
                self.report.add(MISSING_FILE, self.at(path))
            elif file in skipped or is_left_behind(file):
                self.report.add(NOT_COPIED, self.at(path))
            elif file.is_file():
                yield path
            elif file.is_symlink():
                self.linked_folders.append(path)
            else:
                yield from self._walk(file, skipped)

    def _holds(self, file: Path) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.root)

    def file(self, path: str) -> Path:
        return Path(os.path.normpath(self.root / self.folder / path))

    def at(self, path: str, line: int | None = None) -> Location:
        return Location(posixpath.normpath(posixpath.join(self.folder, path)), line)

    def has(self, path: str) -> bool:
        file = self.file(path)
        return "\0" not in path and self._holds(file) and os.path.isfile(file)  # noqa: PTH113

    def matching(self, patterns: Iterable[str]) -> list[str]:
        """The project's files that these patterns, as in `.gitignore`, match."""
        spec = _spec(re.sub(r"^(!?)\./", r"\1/", str(each)) for each in patterns)
        return [path for path in self.files if not path.startswith("../") and spec.match_file(path)]

    def ignored_by_git(self) -> set[str]:
        """Such files are on the author's disk, and not in what is built and published."""
        ignored: set[str] = set()
        paths = {PurePosixPath(self.at(path).path): path for path in self.files}
        for folder in sorted({folder for path in paths for folder in path.parents}):
            if not self.has(file := posixpath.relpath(folder / ".gitignore", self.folder)):
                continue
            spec = _spec(self.file(file).read_bytes().decode("utf-8-sig", "replace").splitlines())
            for path in (path for path in paths if path.is_relative_to(folder)):
                verdict = spec.check_file(path.relative_to(folder)).include
                if verdict is not None:  # a deeper file overrules those above it
                    (ignored.add if verdict else ignored.discard)(paths[path])
        return ignored

    def read(self, path: str) -> str:
        """Raises `CannotRun`."""
        if path in self._texts:
            return self._texts[path]
        if not self.has(path):
            raise CannotRun(f"{self.at(path)} is missing, or leads out of {self.root}.")
        try:
            text = read_text(self.root, self.at(path).path, NOTEBOOK_MEGABYTES)
        except InputError as error:
            found = error.finding
            raise CannotRun(f"{found.location}: {found.message} {found.hint}") from None
        return self._texts.setdefault(path, text)

    def read_yaml(self, path: str) -> dict[str, Any]:
        return load_yaml(self.read(path), self.at(path, 1))

    def at_key(self, path: str, key: str) -> Location:
        """The first line of a YAML file that has `key`."""
        before = re.split(rf"(?<![\w-]){re.escape(key)}(?![\w-])", self.read(path), maxsplit=1)
        return self.at(path, before[0].count("\n") + 1 if before[1:] else None)


def _spec(patterns: Iterable[str]) -> GitIgnoreSpec:
    """As in git, a pattern that cannot be read matches nothing."""
    spec = GitIgnoreSpec([])
    for pattern in patterns:
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([pattern])
    return spec


class _Loader(yaml.SafeLoader):
    """Reads a date, or a value with a tag such as knitr's `!expr`, as text."""

    def construct_document(self, node: yaml.Node) -> Any:
        return self.construct_object(node, deep=True)  # refuses a value that holds itself


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: str(node.value))
_Loader.add_multi_constructor("!", lambda _, tag, node: f"!{tag} {node.value}")


def load_yaml(text: str, at: Location) -> dict[str, Any]:
    """A mapping that starts at `at`. Raises `CannotRun`, since it may say what is hidden."""
    try:
        data = yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0)
        problem = getattr(error, "problem", "it cannot be parsed")
        message = f"{below(at, line)}: This is not YAML: {problem}."
        raise CannotRun(f"{message} Mend it, and import again.") from None
    if not isinstance(data, dict | None):
        raise CannotRun(f"{at}: This should hold `key: value` lines. Mend it, and import again.")
    return {str(key): value for key, value in (data or {}).items()}


def below(at: Location, lines: int) -> Location:
    return Location(at.path, (at.line or 1) + lines, at.cell)


def beside(file: str, name: str) -> str:
    """The path that `name` means in `file`. A leading `/` is the project's folder."""
    folder = "" if name.startswith("/") else posixpath.dirname(file)
    return posixpath.normpath(posixpath.join(folder, name.lstrip("/")))


def relative(path: str, file: str) -> str:
    """How `file` names `path`."""
    return posixpath.relpath(path, posixpath.dirname(file) or ".")
