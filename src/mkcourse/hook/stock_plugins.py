"""Stands in for the `bibtex` and `mkdocs-jupyter` plugins, when a site lists them.

MkDocs has validated their options with their own configuration classes. We remove their event
handlers, and the options become the defaults of our settings.
"""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from mkcourse.cache import digest
from mkcourse.course.documents import is_markdown
from mkcourse.course.project import CACHE
from mkcourse.course.settings import DEFAULTS_KEY, Settings
from mkcourse.execute.faults import DID_NOT_RAISE
from mkcourse.files import UNREADABLE
from mkcourse.hook.internals import remove_plugin
from mkcourse.hook.stock_cells import allows_errors, apply_options
from mkcourse.hook.stock_options import PluginOptions


def take_over_stock_plugins(config: MkDocsConfig) -> None:
    for instance, plugin in list(config.plugins.items()):
        name = instance.partition(" #")[0]  # MkDocs numbers a plugin that is listed twice
        if name in _CONVERTERS:
            remove_plugin(config.plugins, instance)
            options = PluginOptions(name, plugin, Path(config.config_file_path))
            settings = _CONVERTERS[name](
                options, config, config.extra.get(DEFAULTS_KEY, Settings())
            )
            findings = (*settings.findings, *options.unsupported())
            config.extra[DEFAULTS_KEY] = replace(settings, findings=findings)
    _redirect_to_notebooks(config.plugins)


def _with_bibtex(options: PluginOptions, config: MkDocsConfig, settings: Settings) -> Settings:
    root, typed = _root(config), config.extra.get("course")
    paths, findings = {}, list(settings.findings)
    for name in ("bib_file" if options["bib_file"] else "bib_dir", "csl_file"):
        if not options[name] or (isinstance(typed, dict) and typed.get(name)):
            continue
        if not re.match(r"https?://", options[name]):
            paths[name] = Path(os.path.relpath(root / options[name], root)).as_posix()
            continue
        try:
            paths[name] = _download(options[name], f".{name.removesuffix('_file')}", root)
        except (RuntimeError, UnboundLocalError):  # the second is the plugin's, without Zotero
            message = f"`{name}` could not be downloaded."
            hint = "Check its address, or save the file in the course and give its path."
            findings.append(UNREADABLE.at(options.locate(name), message, hint))
    return replace(
        settings,
        bib_file=(paths["bib_file"],) if "bib_file" in paths else (),
        bib_dir=paths.get("bib_dir", ""),
        csl_file=paths.get("csl_file", ""),
        findings=tuple(findings),
    )


@cache  # a preview reads its configuration many times
def _download(url: str, suffix: str, root: Path) -> str:
    """Downloads a file into the cache folder, and returns its path from `root`."""
    from mkdocs_bibtex.utils import tempfile_from_url

    path = f"{CACHE}/downloads/{digest(url)}{suffix}"
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(tempfile_from_url(f"{suffix} file", url, suffix), root / path)
    return path


def _with_jupyter(options: PluginOptions, config: MkDocsConfig, settings: Settings) -> Settings:
    root, docs = _root(config), os.path.normpath(config.docs_dir)

    def absolute(path: str) -> PurePath:
        return PurePath(os.path.normpath(root / path))

    def matches(option: str, path: str) -> bool:
        globs = (PurePath(str(glob)) for glob in options[option])
        return any(absolute(path).match(str(glob)) for glob in globs if glob.parts)

    def is_page(path: str) -> bool:
        is_included = matches("include", path) and not matches("ignore", path)
        return is_included and absolute(path).is_relative_to(docs)

    def is_saved(path: str) -> bool:
        is_run = options["execute"] and not matches("execute_ignore", path)
        return not is_run and not is_markdown(path)

    return replace(
        settings,
        ignore_notebooks=lambda path: not is_page(path),
        script_notebooks=lambda path: path.endswith(".py") and is_page(path),
        saved_outputs=is_saved,
        adapt_notebook=partial(apply_options, options),
        rules={DID_NOT_RAISE.id: "off"} if allows_errors(options) else {},
    )


_CONVERTERS = {"bibtex": _with_bibtex, "mkdocs-jupyter": _with_jupyter}


def _root(config: MkDocsConfig) -> Path:
    return Path(os.path.abspath(config.config_file_path)).parent  # noqa: PTH100 - keeps symlinks


def _redirect_to_notebooks(plugins: Mapping[str, Any]) -> None:
    """Points redirects to NAME.ipynb or NAME.py at NAME.md, our name for that page in MkDocs."""
    moved = plugins["redirects"].config["redirect_maps"] if "redirects" in plugins else {}
    for old, new in moved.items():
        moved[old] = re.sub(r"^([^:#]+)\.(?:ipynb|py)(?=#|$)", r"\1.md", str(new))
