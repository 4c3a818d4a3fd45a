"""`mkcourse init`: a starter course, or mkcourse added to the site that is there."""

from pathlib import Path

from mkcourse.course.project import CONFIG_NAMES
from mkcourse.findings import CannotRun
from mkcourse.scaffold.adopting import adopt
from mkcourse.scaffold.new_course import new_course
from mkcourse.scaffold.requirements import requirement


def start_course(folder: Path) -> list[str]:
    """The lines to tell the author."""
    config = next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), None)
    try:
        if not config:
            lines = [*new_course(folder), *adopt(folder / CONFIG_NAMES[0], is_new=True)]
            return [*lines, *_left_to_do(folder), "Next: run `mkdocs serve` in that folder."]
        if lines := adopt(config, is_new=False):
            return [*lines, *_left_to_do(folder), "Next: run `mkcourse check`."]
    except OSError as error:
        raise CannotRun(
            f"{error.filename}: {error.strerror}. Move it, or check its permissions."
        ) from None
    return ["mkcourse is already switched on here. Nothing was changed."]


def _left_to_do(folder: Path) -> list[str]:
    """In files that are the author's."""

    def lacks(name: str, text: str) -> bool:
        return not (folder / name).is_file() or text.encode() not in (folder / name).read_bytes()

    notes = []
    if lacks(".gitignore", ".cache") or lacks(".gitignore", "site-instructor"):
        notes.append("Note: Have git ignore `.cache/` and `site-instructor/`. Both hold solutions.")
    if lacks("requirements.txt", "mkcourse"):
        notes.append(f"Note: mkcourse is not on PyPI. Other machines need `{requirement()}`.")
    return notes
