"""Reads Jupyter Book 1's `_toc.yml` and `_config.yml`."""

import posixpath
from collections.abc import Iterator
from typing import Any

from mkcourse.findings import CannotRun
from mkcourse.scaffold.importing.projects.model import (
    PAGE_SUFFIXES,
    Entry,
    SourceProject,
    as_list,
    as_mapping,
    as_text,
    classes_hidden_by,
    entries,
    find_page,
    get,
    read_macros,
    report_settings,
)
from mkcourse.scaffold.importing.source_tree import SourceTree

CONFIG, TOC = "_config.yml", "_toc.yml"
_READ = {
    *("title", "author", "description", "copyright", "logo", "bibtex_bibfiles", "repository"),
    *("exclude_patterns", "only_build_toc_files", "execute", "parse", "html", "sphinx"),
}
_READ_OF_SPHINX = {
    *("mathjax3_config", "mathjax_config", "myst_substitutions", "intersphinx_mapping", "language"),
    *("hide_solutions", "rediraffe_redirects", "redirects", "html_favicon", "html_static_path"),
    *("nb_remove_code_source", "nb_remove_code_outputs", "nb_custom_formats", "bibtex_bibfiles"),
    "exclude_patterns",
}


def read(tree: SourceTree, toc: str) -> SourceProject:
    tree.scan()
    config = tree.read_yaml(CONFIG) if tree.has(CONFIG) else {}
    sphinx, html = as_mapping(get(config, "sphinx", "config")), as_mapping(config.get("html"))
    report_settings(tree, CONFIG, config, _READ)
    report_settings(tree, CONFIG, html, {"baseurl", "favicon"})
    report_settings(tree, CONFIG, as_mapping(config.get("sphinx")), {"config"})
    report_settings(tree, CONFIG, sphinx, _READ_OF_SPHINX)

    exclusions = as_list(config.get("exclude_patterns")) + as_list(sphinx.get("exclude_patterns"))
    tree.excluded = set(tree.matching(f"/{each}".replace("/**", "/**/*") for each in exclusions))
    home, outline = read_toc(tree)
    unlisted = [] if config.get("only_build_toc_files") else _built(tree, sphinx, exclusions)
    timeout = get(config, "execute", "timeout")
    sites = as_mapping(sphinx.get("intersphinx_mapping"))
    return SourceProject(
        tool="Jupyter Book",
        title=as_text(config.get("title")),
        site={
            "site_description": as_text(config.get("description")),
            "site_author": as_text(config.get("author")),
            "site_url": as_text(html.get("baseurl")),
            "repo_url": as_text(get(config, "repository", "url")),
            "copyright": as_text(config.get("copyright")),
        },
        theme={
            "logo": as_text(config.get("logo")),
            "favicon": as_text(html.get("favicon") or sphinx.get("html_favicon")),
            "language": as_text(sphinx.get("language")),
        },
        home=home,
        outline=outline,
        unlisted=unlisted,
        defaults={"": _defaults(as_mapping(config.get("execute")), sphinx)},
        bibliography=as_list(config.get("bibtex_bibfiles") or sphinx.get("bibtex_bibfiles")),
        macros=read_macros(get(sphinx, "mathjax3_config", "tex", "macros"))
        | read_macros(get(sphinx, "mathjax_config", "TeX", "Macros")),
        variables=as_mapping(get(config, "parse", "myst_substitutions"))
        | as_mapping(sphinx.get("myst_substitutions")),
        timeout=timeout if isinstance(timeout, int) else 0,
        resources=[f"/{name}/**" for name in as_list(sphinx.get("html_static_path") or "_static")],
        redirects=dict(_redirects(sphinx)),
        other_sites={name: as_text(as_list(site)[:1]) for name, site in sites.items()},
        conditions={"html", "format_html", "builder_html"},
        hidden_classes=classes_hidden_by(
            "\n".join(map(tree.read, tree.matching(["/_static/*.css"])))
        ),
        hides_solutions=bool(sphinx.get("hide_solutions")),
    )


def read_toc(tree: SourceTree) -> tuple[str, list[Entry]]:
    """The home page and the outline."""
    if tree.read(TOC).lstrip().startswith("- ") or "root" not in (toc := tree.read_yaml(TOC)):
        hint = "Bring it up to date with `jupyter-book toc migrate`."
        raise CannotRun(f"{tree.at(TOC)} has no `root`. {hint}")
    everywhere = bool(get(toc, "defaults", "numbered") or get(toc, "options", "numbered"))

    def children(item: Any) -> Iterator[Entry]:
        is_numbered = bool(get(item, "numbered") or get(item, "options", "numbered") or everywhere)
        for part in as_list(get(item, "parts") or get(item, "subtrees")):
            inside = list(children(part))
            title = as_text(get(part, "caption"))
            yield from [Entry(title, children=inside)] if title else inside
        for child in as_list(
            get(item, "chapters") or get(item, "sections") or get(item, "entries")
        ):
            title = as_text(get(child, "title"))
            if url := get(child, "url"):
                yield Entry(title, url=str(url))
            elif pattern := get(child, "glob"):
                found = tree.matching(f"/{pattern}{suffix}" for suffix in (".md", ".ipynb"))
                paths = sorted(set(found) - tree.excluded - tree.ignored_by_git(), key=found.index)
                yield from (Entry(path=path, is_numbered=is_numbered) for path in paths)
            elif path := find_page(tree, TOC, get(child, "file") or child):
                yield Entry(title, path, children=list(children(child)), is_numbered=is_numbered)
            else:
                yield from children(child)

    outline = list(children(toc))
    if not any(entry.is_numbered for entry in entries(outline) if entry.path):
        for entry in entries(outline):  # lessons are numbered, unless the book chooses which
            entry.is_numbered = True
    return find_page(tree, TOC, toc["root"]), outline


def _built(tree: SourceTree, sphinx: dict[str, Any], exclusions: list[str]) -> list[str]:
    """Sphinx makes a page of every file that is not excluded."""
    own = as_mapping(sphinx.get("nb_custom_formats"))
    suffixes = [".md", ".ipynb", *(suffix for suffix in own if suffix in PAGE_SUFFIXES)]
    excluded = {*tree.excluded, *tree.ignored_by_git(), *tree.matching(["/_static", *exclusions])}
    return [path for path in tree.matching(f"*{s}" for s in suffixes) if path not in excluded]


def _defaults(execute: dict[str, Any], sphinx: dict[str, Any]) -> dict[str, Any]:
    """As MyST-NB's settings, which a page's front matter may override."""
    mode = execute.get("execute_notebooks", "auto")
    return {
        "mystnb": {
            "execution_mode": mode or "off",  # YAML reads `off` as false
            "execution_excludepatterns": as_list(execute.get("exclude_patterns")),
            "execution_allow_errors": execute.get("allow_errors"),
            "output_stderr": execute.get("stderr_output"),
            "remove_code_source": sphinx.get("nb_remove_code_source"),
            "remove_code_outputs": sphinx.get("nb_remove_code_outputs"),
        }
    }


def _redirects(sphinx: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for old, new in as_mapping(sphinx.get("rediraffe_redirects")).items():
        yield f"{posixpath.splitext(old)[0]}.html", str(new)
    for old, new in as_mapping(sphinx.get("redirects")).items():
        yield f"{old}.html", str(new)
