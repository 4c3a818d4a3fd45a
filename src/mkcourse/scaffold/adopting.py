"""Switches mkcourse on in an existing site, with as few edits to its configuration as will do."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from mkcourse.course.project import NOTEBOOKS
from mkcourse.findings import CannotRun
from mkcourse.notebooks.reading import is_notebook
from mkcourse.scaffold.new_course import STARTER
from mkcourse.scaffold.site_config import SiteConfig

_HOOK = "hooks/course.py"
_BLOG = (
    "Note: The blog plugin renders its posts itself. Keep mkcourse's syntax out of them, solutions "
    "above all, and link to a post from other pages by its full URL."
)


def adopt(config: SiteConfig) -> list[str]:
    """Returns the messages for the author: the changes, then the notes."""
    plugins = _enabled_plugins(config)
    lines = [_BLOG] if plugins & {"blog", "material/blog"} else []
    if _hook_name(config.root) in (config.get("hooks") or []):
        return [*add_hook(config), *lines]  # a course that had only lost its hook's file

    from mkcourse.scaffold.survey import survey

    lines += _ignore_notebooks(config, has_plugin="mkdocs-jupyter" in plugins)
    lines = [*add_hook(config), *lines, *survey(config)]
    return sorted(lines, key=lambda line: line.startswith("Note:"))


def has_hook(config: SiteConfig) -> bool:
    hooks = config.get("hooks") or []
    if not isinstance(hooks, list):
        hint = "Start each file's line with `- `."
        raise CannotRun(f"{config.file}: `hooks` should be a list. {hint}")
    return any(_is_ours(config.root / str(name)) for name in hooks)


def add_hook(config: SiteConfig) -> list[str]:
    """Writes the hook's file, lists it, and saves the configuration. Returns the messages."""
    hook = _hook_name(config.root)
    lines = [] if hook in (config.get("hooks") or []) else [config.add_hook(hook)]
    if not (file := config.root / hook).exists():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes((STARTER / _HOOK).read_bytes())
        lines.insert(0, f"Wrote {hook}.")
    config.save()
    return lines


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and b"mkcourse.hook" in hook.read_bytes()


def _hook_name(root: Path) -> str:
    """hooks/course.py, or a numbered name if the author has a file of that name."""
    names = (_HOOK if n == 1 else f"hooks/course_{n}.py" for n in count(1))
    return next(n for n in names if not os.path.lexists(root / n) or _is_ours(root / n))


def _enabled_plugins(config: SiteConfig) -> set[str]:
    """The names under `plugins`, less any that `enabled` may switch off."""
    listed = config.get("plugins")
    items = listed if isinstance(listed, list) else [listed]
    return {
        str(name).lstrip("/")
        for item in items
        for name, options in (item.items() if isinstance(item, dict) else [(item, None)])
        if not isinstance(options, dict) or options.get("enabled", True) is True
    }


def _ignore_notebooks(config: SiteConfig, *, has_plugin: bool) -> Iterator[str]:
    """Sets `ignore_notebooks` to those that were not pages, so none is run or published unasked."""
    docs = (config.root / config.docs).resolve()
    outside = (f for f in _files(config.root / NOTEBOOKS) if not f.resolve().is_relative_to(docs))
    inside = (f for f in _files(docs) if f.suffix != ".py" and not has_plugin)
    patterns = []
    for folder, files in {NOTEBOOKS: outside, config.docs: inside}.items():
        if any(map(is_notebook, files)):
            pattern = "*" if folder == "." else "/" + re.sub(r"[][*?]", r"\\\g<0>", folder) + "/"
            patterns.append(pattern)
            edit = (
                f"change `{pattern}` to `'!{pattern}'` in"
                if has_plugin
                else f"take `{pattern}` out of"
            )
            yield (
                f"Note: The notebooks in {folder}/ were not pages. To publish them, "
                f"{edit} `ignore_notebooks`."
            )
    if patterns:
        yield config.set_default("ignore_notebooks", patterns)


def _files(top: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(top, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names)
