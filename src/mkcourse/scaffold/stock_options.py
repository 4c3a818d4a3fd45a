"""What the options of the stock `bibtex` and `mkdocs-jupyter` plugins become."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from mkcourse.course.project import NOTEBOOKS
from mkcourse.notebooks.reading import is_notebook
from mkcourse.scaffold.site_config import SiteConfig
from mkcourse.scaffold.yaml_text import Tagged

_HIDE_CODE = "Tag cells `hide-input` or `remove-input`."
_INSTEAD = {
    "bib_by_default": "A page that cites always lists its references.",
    "bib_command": "Write `\\bibliography` in its place.",
    "csl_file_encoding": "Save the style as UTF-8.",
    "data_files": "The Download button's file holds the data that a notebook reads.",
    "enable_inline_citations": "Write `\\@key` to keep a key as text.",
    "footnote_format": "Citations are not footnotes.",
    "full_bib_command": "Write `\\full_bibliography` in its place.",
    "include_source": "Every notebook has a Download button.",
    "kernel_name": "A notebook runs in the kernel that it names itself.",
    "no_input": _HIDE_CODE,
    "remove_tag_config": "The tags are `remove-cell`, `remove-input` and `remove-output`.",
    "show_input": _HIDE_CODE,
}


@dataclass
class Carried:
    settings: dict[str, Any] = field(default_factory=dict)  # for `extra.course`
    notes: list[str] = field(default_factory=list)

    def add(self, setting: str, patterns: list[str]) -> None:
        if patterns:
            self.settings.setdefault(setting, []).extend(patterns)

    def drop(self, plugin: str, options: Mapping[str, Any]) -> None:
        for name in options:
            if name != "enabled":
                note = f"`{name}` of `{plugin}` does not carry over. {_INSTEAD.get(name, '')}"
                self.notes.append(note.strip())


def _bibtex(options: dict[str, Any], config: SiteConfig, carried: Carried) -> None:
    if options.get("bib_file"):
        options.pop("bib_dir", None)  # the plugin ignored it
    for name in ("bib_file", "bib_dir", "csl_file"):
        value = options.pop(name, None)
        if isinstance(value, str) and "://" in value:
            note = f"`{name}` is a URL, and a build downloads nothing. Save the file in the course"
            carried.notes.append(f"{note}, and name it in `extra.course.{name}`.")
        elif value:
            carried.settings[name] = value
    if "csl_file" in carried.settings:
        carried.notes.append("A CSL style needs pandoc: install `pypandoc-binary`.")
    carried.notes.append("Citations now link to a list of references, in place of footnotes.")
    carried.drop("bibtex", options)


def _jupyter(options: dict[str, Any], config: SiteConfig, carried: Carried) -> None:
    def globs(name: str, default: list[str]) -> list[str]:
        value = options.get(name, default)
        if not isinstance(value, list) or not all(g and isinstance(g, str) for g in value):
            return default  # the option stays, to be reported
        options.pop(name, None)
        return value

    include, ignore = globs("include", ["*.py", "*.ipynb", "*.md"]), globs("ignore", [])
    carried.add("ignore_notebooks", list(map(_as_pattern, ignore)))
    for file, path in _files(config, config.docs):
        if any(map(file.match, ignore)):
            continue
        if not any(map(file.match, include)):
            carried.add("ignore_notebooks", [_exactly(path)] * (file.suffix == ".ipynb"))
        elif file.suffix == ".py" and is_notebook(file):
            carried.add("script_notebooks", [_exactly(path)])
        elif file.suffix == ".py" or (file.suffix == ".md" and _has_kernel(file)):
            note = f"{path} is no longer shown as a notebook. To keep that page, convert it"
            carried.notes.append(f"{note}: `jupytext --to ipynb {path}`.")

    unrun = list(map(_as_pattern, globs("execute_ignore", [])))
    if isinstance(options.get("execute"), Tagged) or options.pop("execute", False):
        carried.add("saved_outputs", unrun)
        if options.pop("allow_errors", True):
            note = "A cell that fails now stops the build, unless it is tagged `raises-exception`."
            carried.notes.append(note)
    else:
        carried.add("saved_outputs", [_all_in(config.docs)])
        carried.notes.append("Your notebooks were never run. Remove `saved_outputs` to run them.")
        options.pop("allow_errors", None)
    carried.drop("mkdocs-jupyter", options)


CARRIERS: dict[str, Callable[[dict[str, Any], SiteConfig, Carried], None]] = {
    "bibtex": _bibtex,
    "mkdocs-jupyter": _jupyter,
}


def keep_notebooks_out(config: SiteConfig, carried: Carried, *, had_pages: bool) -> None:
    """Notebooks that were no pages of the site are neither run nor published unasked."""
    docs = (config.root / config.docs).resolve()
    outside = [f for f, _ in _files(config, NOTEBOOKS) if not f.resolve().is_relative_to(docs)]
    inside = [] if had_pages else [f for f, _ in _files(config, config.docs) if f.suffix != ".py"]
    for folder, files in {NOTEBOOKS: outside, config.docs: inside}.items():
        if any(map(is_notebook, files)):
            carried.add("ignore_notebooks", [pattern := _all_in(folder)])
            note = f"The site made no pages from {folder}/. To run and publish its notebooks, take"
            carried.notes.append(f"{note} `{pattern}` out of `ignore_notebooks`.")


def _files(config: SiteConfig, folder: str) -> Iterator[tuple[Path, str]]:
    top = Path(os.path.abspath(config.root / folder))  # noqa: PTH100 - MkDocs keeps symlinks
    for parent, folders, names in os.walk(top, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(parent, name) for name in sorted(names)):
            if file.suffix in (".ipynb", ".py", ".md") and file.is_file():
                yield file, PurePath(folder, file.relative_to(top)).as_posix()


def _has_kernel(page: Path) -> bool:
    text = page.read_text(encoding="utf-8-sig", errors="replace")
    return text.startswith("---") and "kernelspec:" in text.partition("\n---")[0]


def _as_pattern(glob: str) -> str:
    """The plugin matches a path from its end."""
    return f"**/{PurePath(glob).as_posix()}" if "/" in glob else glob


def _all_in(folder: str) -> str:
    """The pattern for every file in a folder, which may be the root."""
    return "*" if folder == "." else f"{_exactly(folder)}/"


def _exactly(path: str) -> str:
    return "/" + re.sub(r"[][*?]", r"\\\g<0>", path)
