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
from mkcourse.scaffold.importing.report import REPORT_FILE, UNPUBLISHED
from mkcourse.scaffold.new_course import starter_files
from mkcourse.scaffold.other_projects import PROJECT_FILES

_FROM_STARTER = ("hooks/course.py", ".github/workflows/course.yml")
_APPENDED = (".gitignore", "requirements.txt")
_REPLACED = {*PROJECT_FILES, "_config.yml"}  # mkdocs.yml takes their place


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
    texts = {page.path: page.text for page in course.pages}
    texts |= {path: f"{text}\n" for path, text in course.snippets.items()}
    converted = {page.source for page in course.pages}
    converted |= {path for path in course.included if f"{stem(path)}.md" in course.snippets}
    copied = [path for path in tree.files if path not in {*converted, *texts, *_REPLACED}]
    for path in copied:
        if path.endswith((*MARKDOWN_SUFFIXES, ".ipynb", ".rst")) and not path.startswith("../"):
            tree.report.add(UNPUBLISHED, tree.at(path))

    with _staged(destination.resolve()) as root:

        def place(path: str, folder: str = course.docs) -> Path:
            file = root / posixpath.normpath(f"{folder}/{path}")
            file.parent.mkdir(parents=True, exist_ok=True)
            return file

        for path in copied:
            shutil.copyfile(tree.file(path), place(path))
        for path in tree.linked_folders:
            link = tree.file(path)
            place(path).symlink_to(os.path.relpath(link.resolve(), link.parent))
        for path, text in texts.items():
            place(path).write_text(text, encoding="utf-8", newline="\n")

        starter = starter_files()
        for name in _FROM_STARTER:
            place(name, ".").write_bytes(starter[name])
        for name in _APPENDED:
            own = (
                tree.file(name)
                if course.tree.folder == "." and name != ".gitignore" and tree.has(name)
                else root / name
            )
            before = own.read_bytes().rstrip() + b"\n\n" if own.is_file() else b""
            place(name, ".").write_bytes(before + starter[name])
        ours = {f"{NOTEBOOKS}/myst_nb.py": GLUE_MODULE} if course.uses_glue else {}
        ours["mkdocs.yml"] = mkdocs_yml(course, copied)
        ours[REPORT_FILE] = tree.report.as_markdown()
        for name, text in ours.items():
            place(name, ".").write_text(text, encoding="utf-8", newline="\n")
