"""Writes the new course, whole or not at all."""

import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkcourse.course.project import NOTEBOOKS
from mkcourse.findings import CannotRun
from mkcourse.scaffold.importing.configuration import mkdocs_yml
from mkcourse.scaffold.importing.course import Course, stem
from mkcourse.scaffold.importing.markup.myst.cells import GLUE_MODULE
from mkcourse.scaffold.importing.projects.model import MARKDOWN_SUFFIXES
from mkcourse.scaffold.importing.report import NOT_COPIED, REPORT_FILE, UNPUBLISHED
from mkcourse.scaffold.new_course import starter_files

_FROM_STARTER = ("hooks/course.py", ".github/workflows/course.yml")
_APPENDED = (".gitignore", "requirements.txt")


def check_destination(source: Path, destination: Path) -> None:
    if destination.resolve().is_relative_to(source.resolve()):
        raise CannotRun(
            f"{destination} is inside {source}, which is never changed. Give a folder beside it."
        )
    if os.path.lexists(destination) and (not destination.is_dir() or any(destination.iterdir())):
        raise CannotRun(f"{destination} is not empty. Give a new or empty folder.")


@contextmanager
def _staged(destination: Path) -> Iterator[Path]:
    """A folder whose content moves to `destination` if all goes well.

    An empty `destination` is kept, since it may be the working directory or a mount point.
    """
    exists = destination.exists()
    parent = next(folder for folder in (destination, *destination.parents) if folder.exists())
    with tempfile.TemporaryDirectory(prefix=".importing-", dir=parent) as name:
        (staging := Path(name, "course")).mkdir()
        yield staging
        if exists:
            for entry in list(staging.iterdir()):
                entry.rename(destination / entry.name)
        else:
            destination.parent.mkdir(parents=True, exist_ok=True)
            staging.rename(destination)


def write_course(course: Course, destination: Path) -> None:
    tree = course.tree

    def from_root(path: str) -> str:
        return posixpath.normpath(f"{course.docs}/{path}")

    texts = {page.path: page.text for page in course.pages}
    texts |= {path: f"{text}\n" for path, text in course.snippets.items()}
    converted = {*texts, *(page.source for page in course.pages)}
    converted |= {path for path in course.included if f"{stem(path)}.md" in course.snippets}
    copied = [path for path in tree.files if path not in converted]
    ours = _own_files(course, copied)
    for path in copied:
        if from_root(path) in ours.keys() - _APPENDED:
            tree.report.add(NOT_COPIED, tree.at(path), "the course has its own")
        elif path.endswith((*MARKDOWN_SUFFIXES, ".ipynb", ".rst")) and not path.startswith("../"):
            tree.report.add(UNPUBLISHED, tree.at(path))
    ours[REPORT_FILE] = tree.report.as_markdown()

    with _staged(destination.resolve()) as root:

        def place(name: str) -> Path:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            return root / name

        for path in copied:
            shutil.copyfile(tree.file(path), place(from_root(path)))
        for name, text in ({from_root(path): text for path, text in texts.items()} | ours).items():
            place(name).write_text(text, encoding="utf-8", newline="\n")
        for path in tree.linked_folders:
            link, new = tree.file(path), place(from_root(path))
            if not new.exists():
                new.symlink_to(os.path.relpath(link.resolve(), link.parent))


def _own_files(course: Course, copied: list[str]) -> dict[str, str]:
    """What any course has at its root. The source's requirements and ignored files go first."""
    starter = starter_files()
    files = {name: starter[name].decode() for name in (*_FROM_STARTER, *_APPENDED)}
    for name in _APPENDED:
        path = posixpath.relpath(name, course.tree.folder)
        is_in_docs = name == ".gitignore" and course.tree.folder == "."  # where its paths hold
        if course.tree.has(path) and not is_in_docs:
            own = course.tree.file(path).read_bytes().decode("utf-8-sig", "replace")
            files[name] = f"{own.rstrip()}\n\n{files[name]}"
    files |= {f"{NOTEBOOKS}/myst_nb.py": GLUE_MODULE} if course.uses_glue else {}
    return files | {"mkdocs.yml": mkdocs_yml(course, copied)}
