"""Finds a Jupyter Book, MyST or Quarto project in a folder."""

import re
from pathlib import Path

# Of two in one folder, the earlier counts.
PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "myst.yml", "_toc.yml")
_GENERATED = re.compile(r"_build|_site|_book|_freeze|__pycache__|node_modules|renv|site_libs")


def is_left_behind(file: Path) -> bool:
    """Whether it is hidden, an environment, or a folder that a build wrote."""
    if file.name.startswith("."):
        return file.name != ".gitignore"
    marks = (file / "pyvenv.cfg", file / "conda-meta")
    return file.is_dir() and (bool(_GENERATED.fullmatch(file.name)) or any(map(Path.exists, marks)))


def find_projects(source: Path, levels: int) -> list[Path]:
    """The configuration of the project in `source`, or else of the nearest ones below it."""
    folders = [source]
    for _ in range(levels):
        configs = ([f / name for name in PROJECT_FILES if (f / name).is_file()] for f in folders)
        if found := [files[0] for files in configs if files]:
            return found
        below = (child for folder in folders for child in sorted(folder.glob("*/")))
        folders = [each for each in below if not each.is_symlink() and not is_left_behind(each)]
    return []
