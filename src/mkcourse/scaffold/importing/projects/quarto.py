"""Reads the `_quarto.yml` of a book or a website, with its profiles and `_metadata.yml` files."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mkcourse.course.listing import file_order
from mkcourse.scaffold.importing.projects.model import (
    Entry,
    SourceProject,
    as_list,
    as_mapping,
    as_text,
    by_folder,
    classes_hidden_by,
    entries,
    find_page,
    get,
    merged,
    report_settings,
)
from mkcourse.scaffold.importing.report import MISSING_FILE
from mkcourse.scaffold.importing.source_tree import SourceTree, beside

CELL_DEFAULTS = ("echo", "output", "include", "eval", "warning", "error", "code-fold")
_READ = {
    *("project", "book", "website", "format", "execute", "bibliography", "csl", "lang", "profile"),
    *("metadata-files", "editor", "jupyter", "freeze", "toc", "resources", *CELL_DEFAULTS),
}
_READ_OF_SITE = {
    *("title", "description", "author", "site-url", "repo-url", "favicon", "sidebar", "navbar"),
    *("chapters", "appendices", "drafts", "draft-mode", "search", "page-navigation"),
}
_SOURCES = ("*.qmd", "*.md", "*.ipynb", "*.Rmd", "*.rmd")
_FOR_DEVELOPERS = ("README.md", "README.qmd", "CLAUDE.md", "AGENTS.md")
_MACRO = re.compile(r"^\s*\\(?:re)?newcommand\*?\{?(\\[a-zA-Z]+)\}?(?:\[\d\])?\{(.*)\}\s*$", re.M)


def read(tree: SourceTree, name: str) -> SourceProject:
    config = _with_metadata_files(tree, name)
    site = as_mapping(config.get("book") or config.get("website"))
    html = as_mapping(get(config, "format", "html"))
    report_settings(tree, name, config, _READ)
    report_settings(tree, name, site, _READ_OF_SITE)
    report_settings(tree, name, html, _READ)
    report_settings(tree, name, as_mapping(config.get("format")), {"html", "revealjs"})
    scripts = {key: get(config, "project", key) for key in ("pre-render", "post-render")}
    report_settings(tree, name, scripts, ())
    profiles = _default_profiles(config.get("profile"))
    for file in filter(tree.has, (f"_quarto-{profile}.yml" for profile in profiles)):
        config = _joined(config, _with_metadata_files(tree, file))
    site = as_mapping(config.get("book") or config.get("website"))
    tree.scan(as_list(get(config, "project", "output-dir")))

    is_book = "book" in config
    pages: list[str] = []
    if not is_book:
        rendered = _rendered(tree, get(config, "project", "render"))
        tree.excluded = set(tree.matching(_SOURCES)) - rendered
        unless_listed = tree.ignored_by_git().union(tree.matching(_FOR_DEVELOPERS))
        pages = sorted(rendered - unless_listed, key=file_order)
    outline = list(_outline(tree, name, site, pages)) or by_folder(pages)
    listed = [entry.path for entry in entries(outline) if entry.path]
    homes = (path for path in (*listed, *pages) if posixpath.splitext(path)[0] == "index")
    options = config | as_mapping(get(config, "format", "html"))
    sidebar = as_list(site.get("sidebar"))[:1]
    logo = get(site, "navbar", "logo") or (sidebar and get(sidebar[0], "logo"))
    resources = as_list(get(config, "project", "resources")) + as_list(config.get("resources"))
    by_folders = {
        posixpath.dirname(path): _with_metadata_files(tree, path)
        for path in tree.matching(["_metadata.yml", "_metadata.yaml"])
    }
    return SourceProject(
        tool="Quarto",
        title=as_text(site.get("title") or config.get("title")),
        site={
            "site_description": as_text(site.get("description")),
            "site_author": as_text(site.get("author")),
            "site_url": as_text(site.get("site-url")),
            "repo_url": as_text(site.get("repo-url")),
        },
        theme={
            "logo": as_text(logo),
            "favicon": as_text(site.get("favicon")),
            "language": as_text(config.get("lang")).partition("-")[0],
        },
        home=next(homes, ""),
        outline=outline,
        unlisted=pages,
        is_website=not is_book,
        drafts=tree.matching(f"/{path}" for path in as_list(site.get("drafts"))),
        defaults=by_folders | {"": merged(config, by_folders.get("", {}))},
        bibliography=as_list(options.get("bibliography") or site.get("bibliography")),
        csl=as_text(options.get("csl")),
        macros=dict(
            _MACRO.findall(_texts(tree, options, "include-in-header", "include-before-body"))
        ),
        variables=tree.read_yaml("_variables.yml") if tree.has("_variables.yml") else {},
        resources=[str(pattern) for pattern in resources],
        conditions=set(profiles),
        hidden_classes=classes_hidden_by(_texts(tree, options, "css", "theme")),
        has_filters=bool(options.get("filters") or scripts["pre-render"]),
    )


def _with_metadata_files(tree: SourceTree, name: str) -> dict[str, Any]:
    config = tree.read_yaml(name)
    for path in (beside(name, str(each)) for each in as_list(config.get("metadata-files"))):
        if tree.has(path):
            config = _joined(config, tree.read_yaml(path))
        else:
            tree.report.add(MISSING_FILE, tree.at_key(name, "metadata-files"), path)
    return config


def _joined(base: Any, more: Any) -> Any:
    """As Quarto merges configuration: lists are joined too."""
    if isinstance(base, dict) and isinstance(more, dict):
        return base | {key: _joined(base.get(key), value) for key, value in more.items()}
    return base + more if isinstance(base, list) and isinstance(more, list) else more


def _default_profiles(profile: Any) -> list[str]:
    """Those that a plain `quarto render` uses: the default, and the first of each other group."""
    active, groups = as_list(get(profile, "default")), as_list(get(profile, "group"))
    groups = groups if all(isinstance(group, list) for group in groups) else [groups]
    firsts = [group[0] for group in groups if group and not any(each in group for each in active)]
    return [str(name) for name in active + firsts]


def _rendered(tree: SourceTree, render: Any) -> set[str]:
    """The sources that a website's `render` list allows."""
    patterns = [re.sub(r"^(!?)(?:\./|/)?(?=[^*])", r"\1/", str(each)) for each in as_list(render)]
    if all(pattern.startswith("!") for pattern in patterns):
        patterns.insert(0, "*")
    sources = set(tree.matching(_SOURCES)) - set(tree.matching(["_*"]))
    excluded = tree.matching(pattern[1:] for pattern in patterns if pattern.startswith("!"))
    return sources.intersection(tree.matching(patterns)) - set(excluded)


def _outline(tree: SourceTree, config: str, site: Any, pages: list[str]) -> Iterator[Entry]:
    def read_items(items: Any, *, is_numbered: bool = True, is_chapter: bool = True) -> list[Entry]:
        found = [entry for item in as_list(items) for entry in read_item(item)]
        for entry in entries(found):
            entry.is_numbered &= is_numbered
            entry.is_chapter &= is_chapter
        return found

    def read_item(item: Any) -> Iterator[Entry]:
        item = item if isinstance(item, dict) else {"href": item}
        title = as_text(item.get("section") or item.get("part") or item.get("text"))
        target = as_text(item.get("href") or item.get("file") or item.get("url"))
        if not target and tree.has(title):
            title, target = "", title
        inside = read_items(item.get("contents") or item.get("chapters") or item.get("menu"))
        pattern = item.get("auto") or (target if target == "auto" or "*" in target else None)
        if pattern or (target and tree.file(target).is_dir()):
            patterns = ["*"] if pattern in (True, "auto") else as_list(pattern or target)
            matched = set(tree.matching(f"/{each.lstrip('/')}" for each in map(str, patterns)))
            paths = [path for path in pages if path in matched]
            yield from by_folder(paths) if patterns == ["*"] else (Entry(path=p) for p in paths)
        elif re.match(r"[a-z]+:", target) or (tree.has(target) and not _is_source(target)):
            yield Entry(title or as_text(item.get("icon")) or target, url=target)
        elif target.strip("-"):
            path = find_page(tree, config, re.sub(r"(?:\.html)?(?:#.*)?$", "", target))
            yield Entry(title, path, children=inside, is_part=bool(inside))
        elif inside:
            yield Entry(title, children=inside)

    yield from read_items(site.get("chapters"))
    if appendices := read_items(site.get("appendices"), is_numbered=False):
        yield Entry("Appendices", children=appendices, is_numbered=False)
    sidebars = as_list(site.get("sidebar"))
    for sidebar in sidebars:
        inside, title = read_items(get(sidebar, "contents")), as_text(get(sidebar, "title"))
        yield from [Entry(title, children=inside)] if title and sidebars[1:] else inside
    for side in ("left", "right"):
        yield from read_items(get(site, "navbar", side), is_chapter=False)


def _is_source(path: str) -> bool:
    return path.endswith((*(pattern[1:] for pattern in _SOURCES), ".py", ".R", ".r", ".jl"))


def _texts(tree: SourceTree, options: dict[str, Any], *keys: str) -> str:
    """The text of the files that these options name, or that they hold."""

    def texts(value: Any) -> Iterator[str]:
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from texts(item)
        elif isinstance(value, str):
            yield tree.read(value) if tree.has(value) else value

    return "\n".join(texts([options.get(key) for key in keys]))
