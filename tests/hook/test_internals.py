"""These fail when the private parts of MkDocs that `hook/internals.py` uses have moved."""

from mkdocs.config import load_config

from mkcourse.hook.internals import forget_hooks, remove_plugin


def test_hooks_are_imported_again_once_forgotten(course):
    def hook():
        return load_config(str(course.root / "mkdocs.yml")).hooks["hooks/course.py"]

    first = hook()
    assert hook() is first
    forget_hooks()
    assert hook() is not first


def test_a_removed_plugin_handles_no_event(course):
    course.configure(theme="mkdocs", hooks=[], plugins=["search"])
    config = load_config(str(course.root / "mkdocs.yml"))
    remove_plugin(config.plugins, "search")
    assert "search/main.js" not in config.plugins.on_config(config).extra_javascript
    stock = load_config(str(course.root / "mkdocs.yml"))
    assert "search/main.js" in stock.plugins.on_config(stock).extra_javascript
