"""`mkcourse init`: a starter course, or mkcourse added to the site that is there.

`importing/` is `mkcourse import`.
"""

import shlex
from pathlib import Path

from mkcourse.course.project import CONFIG_NAMES
from mkcourse.findings import CannotRun
from mkcourse.scaffold.adopting import add_hook, adopt, has_hook
from mkcourse.scaffold.new_course import new_course
from mkcourse.scaffold.other_projects import find_projects
from mkcourse.scaffold.requirements import requirement
from mkcourse.scaffold.site_config import SiteConfig


def start_course(folder: Path) -> list[str]:
    """Starts a course in `folder`, and returns the messages for the author."""
    file = next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), None)
    try:
        if not file:
            _refuse_other_projects(folder)
            lines = list(new_course(folder))
            if not has_hook(config := SiteConfig(folder / CONFIG_NAMES[0])):
                lines += add_hook(config)
            return [*lines, *_reminders(folder), "Next: run `mkdocs serve` in that folder."]
        if not has_hook(config := SiteConfig(file)):
            return [*adopt(config), *_reminders(folder), "Next: run `mkcourse check`."]
    except OSError as error:
        raise CannotRun(
            f"{error.filename}: {error.strerror}. Move it, or check its permissions."
        ) from None
    return ["mkcourse is already switched on here. Nothing was changed."]


def _refuse_other_projects(folder: Path) -> None:
    if found := find_projects(folder, levels=2):
        name = shlex.quote(str(folder))
        raise CannotRun(
            f"{found[0]} belongs to a Jupyter Book, MyST or Quarto project. To make a course of "
            f"it, run `mkcourse import {name} NEW-FOLDER`. For an empty course, give a new folder."
        )


def _reminders(folder: Path) -> list[str]:
    """What the author should add to .gitignore and requirements.txt, which we do not edit."""

    def lacks(name: str, text: str) -> bool:
        return not (folder / name).is_file() or text.encode() not in (folder / name).read_bytes()

    notes = []
    if lacks(".gitignore", ".cache") or lacks(".gitignore", "site-instructor"):
        notes.append("Note: Have git ignore `.cache/` and `site-instructor/`. Both hold solutions.")
    if lacks("requirements.txt", "mkcourse"):
        notes.append(f"Note: mkcourse is not on PyPI. Other machines need `{requirement()}`.")
    return notes
