"""Copies the starter into a folder that has no site."""

import os
from collections.abc import Iterator
from pathlib import Path

from mkcourse.scaffold.requirements import is_portable, requirement

STARTER = Path(__file__).parent / "starter"
_SAMPLE = ("docs", "notebooks", "refs.bib")
_REQUIREMENTS = """\
# What the workflow installs. Add the packages that your notebooks import.
# mkcourse is not on PyPI. It needs a URL: git+https://HOST/PATH@COMMIT, or that of a wheel.
"""


def new_course(folder: Path) -> Iterator[str]:
    """Writes the starter's files, overwriting none, and yields the messages for the author."""
    files = starter_files()
    # The sample's parts refer to each other, so it comes whole or not at all.
    if own := [name for name in _SAMPLE if _has_content(folder / name)]:
        files = {name: data for name, data in files.items() if name.split("/")[0] not in _SAMPLE}
        files["mkdocs.yml"] = b"site_name: My course\n\ntheme:\n  name: material\n"
        if not any(folder.glob("docs/**/*.md")):
            files["docs/index.md"] = b"# My course\n\n<!-- roadmap -->\n"
    kept = [name for name in files if os.path.lexists(folder / name)]
    for name in files.keys() - kept:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[name])

    yield f"Started a course in {folder.resolve()}."
    if own:
        yield f"Left out the sample lessons, since you have your own {', '.join(own)}."
    if kept:
        yield f"Kept your {', '.join(kept)}."
    if "requirements.txt" not in kept and not is_portable(requirement()):
        yield "To publish on GitHub Pages, first give mkcourse a URL in requirements.txt."


def starter_files() -> dict[str, bytes]:
    names = (file.relative_to(STARTER) for file in sorted(STARTER.rglob("*")) if file.is_file())
    files = {
        n.as_posix(): (STARTER / n).read_bytes() for n in names if "__pycache__" not in n.parts
    }
    return files | {"requirements.txt": f"{_REQUIREMENTS}{requirement()}\n".encode()}


def _has_content(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else os.path.lexists(path)
