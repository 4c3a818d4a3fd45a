"""All that reaches into MkDocs's private parts. tests/hook/test_internals.py fails if they move."""

from collections.abc import Callable

from mkdocs.config.config_options import Hooks
from mkdocs.plugins import PluginCollection
from mkdocs.structure.files import _default_exclude

ALWAYS_EXCLUDED = _default_exclude  # the patterns that `exclude_docs` adds to


def forget_hooks() -> None:
    """Has the next configuration that is loaded import its hooks again."""
    Hooks._load_hook.cache_clear()


def remove_plugin(plugins: PluginCollection, name: str) -> None:
    """Takes out a plugin and its event handlers, which `del` would leave registered."""
    plugin = plugins.pop(name)
    for handlers in plugins.events.values():
        handlers[:] = [h for h in handlers if getattr(h, "__self__", None) is not plugin]


def suspend_event(plugins: PluginCollection, name: str) -> Callable[[], None]:
    """Has no plugin handle an event until the function that this returns is called."""
    handlers, plugins.events[name] = plugins.events[name], []
    return lambda: plugins.events[name].extend(handlers)
