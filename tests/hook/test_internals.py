"""These fail when the private parts of MkDocs that `hook/internals.py` uses have moved."""

from mkdocs.config import load_config
from mkdocs.structure.files import get_files

from mkcourse.hook.internals import ALWAYS_EXCLUDED, forget_hooks, remove_plugin, suspend_event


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


def test_a_suspended_event_has_no_handler_until_it_resumes(course):
    course.write({"own.py": "def on_page_content(html, **_):\n    return html + '!'"})
    plugins = load_config(str(course.configure(hooks=["own.py"]).root / "mkdocs.yml")).plugins
    resume = suspend_event(plugins, "page_content")
    assert plugins.run_event("page_content", "Oak") == "Oak"
    resume()
    assert plugins.run_event("page_content", "Oak") == "Oak!"


def test_what_is_always_excluded_is_what_mkdocs_excludes(course):
    course.write({"docs/.a.md": "", "docs/templates/b.md": "", "docs/c/templates/d.md": ""})
    files = get_files(load_config(str(course.root / "mkdocs.yml")))
    excluded = {file.src_uri for file in files if file.inclusion.is_excluded()}
    assert excluded == set(ALWAYS_EXCLUDED.match_files(files.src_uris))
    assert excluded == {".a.md", "templates/b.md"}
