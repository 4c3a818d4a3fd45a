"""Switches mkcourse on in an existing site, with as few edits to its configuration as will do."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from mkcourse.findings import CannotRun
from mkcourse.scaffold.new_course import STARTER
from mkcourse.scaffold.site_config import SiteConfig
from mkcourse.scaffold.stock_options import CARRIERS, Carried, keep_notebooks_out
from mkcourse.scaffold.yaml_text import NotEditable, dump

_HOOK = "hooks/course.py"
_BLOG = (
    "The blog plugin renders its posts itself. Keep mkcourse's syntax out of them, solutions above "
    "all, and link to a post from other pages by its full URL."
)


def adopt(file: Path, *, is_new: bool) -> list[str]:
    """What it changed, then what the author should know. A refusal writes nothing."""
    config, carried = SiteConfig(file), Carried()
    hooks = config.get("hooks") or []
    if not isinstance(hooks, list):
        raise CannotRun(f"{file}: `hooks` should be a list. Start each file's line with `- `.")
    is_on = any(_is_ours(config.root / str(name)) for name in hooks)
    hook = None if is_on else _hook_name(config.root)

    stock = _stock_plugins(config)
    for name, options in stock.items():
        CARRIERS[name](dict(options), config, carried)
    if hook and hook not in hooks and not is_new:
        keep_notebooks_out(config, carried, had_pages="mkdocs-jupyter" in stock)
    if hook and {"blog", "material/blog"} & dict(_plugins(config.get("plugins"))).keys():
        carried.notes.append(_BLOG)
    try:
        edits = list(_remove_plugins(config))
        if hook and hook not in hooks:
            edits.append(_list_hook(config, hook, hooks))
        edits += _put_settings(config, carried)
    except NotEditable as error:
        hint = "Type it out as `key: value` lines, with no alias or tag, and run this again."
        raise CannotRun(f"{file}: nothing can be added to `{error}`. {hint}") from None
    except yaml.YAMLError:
        hint = "Type `plugins`, `hooks` and `extra` as plain blocks, and run this again."
        raise CannotRun(f"{file} cannot be edited safely. {hint}") from None

    changes = [f"{file.name}: {edit}." for edit in edits]
    if hook and not (config.root / hook).exists():
        (config.root / hook).parent.mkdir(exist_ok=True)
        (config.root / hook).write_bytes((STARTER / _HOOK).read_bytes())
        changes.insert(0, f"Wrote {hook}.")
    config.save()
    return [*changes, *(f"Note: {note}" for note in carried.notes)]


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and b"mkcourse.hook" in hook.read_bytes()


def _hook_name(root: Path) -> str:
    names = (_HOOK if n == 1 else f"hooks/course_{n}.py" for n in count(1))
    return next(n for n in names if not os.path.lexists(root / n) or _is_ours(root / n))


def _list_hook(config: SiteConfig, hook: str, hooks: list[Any]) -> str:
    if config.yaml.size("hooks") is None:
        config.yaml.put(("hooks",), [*hooks, hook])  # a list replaces one that is inherited
    else:
        config.yaml.append("hooks", hook)
    return f"added {hook} to `hooks`"


def _plugins(value: Any) -> list[tuple[str, dict[str, Any]]]:
    """Each entry's name and options, from a list or a mapping."""
    if isinstance(value, dict):
        value = [{name: options} for name, options in value.items()]
    pairs = [
        next(iter(item.items())) if item and isinstance(item, dict) else (item, None)
        for item in (value if isinstance(value, list) else [])
    ]
    return [(str(name).lstrip("/"), o if isinstance(o, dict) else {}) for name, o in pairs]


def _stock_plugins(config: SiteConfig) -> dict[str, dict[str, Any]]:
    return {
        name: options
        for name, options in _plugins(config.get("plugins"))
        if name in CARRIERS and options.get("enabled") is not False
    }


def _remove_plugins(config: SiteConfig) -> Iterator[str]:
    stock, own = _stock_plugins(config), _plugins(config.yaml.data.get("plugins"))
    if config.yaml.size("plugins") == len(own):
        for index, (name, _) in reversed(list(enumerate(own))):
            if name in stock:
                config.yaml.remove("plugins", index)
    # Any that are left come from another file, or through an alias.
    left, plugins = _stock_plugins(config), config.get("plugins")
    yield from (f"removed the plugin `{name}`" for name in stock if name not in left)
    if left and isinstance(plugins, list):
        others = [item for item in plugins if _plugins([item])[0][0] not in left]
        config.yaml.put(("plugins",), others)
        yield f"listed the inherited `plugins` here, less `{'` and `'.join(left)}`"
        return
    for name in left:
        config.yaml.put(("plugins", name, "enabled"), False)
        yield f"switched off the inherited plugin `{name}`"


def _put_settings(config: SiteConfig, carried: Carried) -> Iterator[str]:
    for name, value in carried.settings.items():
        setting, shown = f"`extra.course.{name}`", dump([value], flow=True)[1:-1]
        if (present := config.get("extra", "course", name)) is None:
            config.yaml.put(("extra", "course", name), value)
            yield f"set {setting} to {shown}"
        elif present != value:
            carried.notes.append(f"{setting} is kept as you set it. The site had {shown}.")
