"""Reads `myst.yml`, as mystmd and Jupyter Book 2 have it."""

import posixpath
from collections.abc import Iterator
from typing import Any

from mkcourse.course.listing import file_order
from mkcourse.scaffold.importing.projects.jupyter_book import TOC, read_toc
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
    read_macros,
    report_settings,
)
from mkcourse.scaffold.importing.report import MISSING_FILE
from mkcourse.scaffold.importing.source_tree import SourceTree

_READ = {
    *("id", "title", "description", "author", "authors", "github", "copyright", "toc", "exclude"),
    *("bibliography", "math", "references", "static_files"),
}
_HOME_NAMES = ("index", "readme", "main")


def read(tree: SourceTree, name: str) -> SourceProject:
    tree.scan()
    config = tree.read_yaml(name)
    report_settings(tree, name, as_mapping(config.get("project")), _READ)
    report_settings(tree, name, as_mapping(config.get("site")), {"title", "options", "template"})
    for other in map(str, as_list(config.get("extends"))):
        if tree.has(other):
            config = merged(tree.read_yaml(other), config)
        else:
            tree.report.add(MISSING_FILE, tree.at_key(name, "extends"), other)
    project, options = as_mapping(config.get("project")), as_mapping(get(config, "site", "options"))

    excluded = set(tree.matching(map(str, as_list(project.get("exclude")))))
    excluded |= tree.ignored_by_git()
    pages = [path for path in tree.matching(["*.md", "*.ipynb"]) if path not in excluded]
    unlisted: list[str] = []
    if project.get("toc"):
        outline = list(_read_toc(tree, name, project["toc"], pages, unlisted))
        home = next((entry.path for entry in entries(outline) if entry.path), "")
    elif tree.has(TOC):
        home, outline = read_toc(tree)
    else:
        pages.sort(key=file_order)
        is_home = (path for path in pages if posixpath.splitext(path)[0].lower() in _HOME_NAMES)
        home, outline = next(is_home, "".join(pages[:1])), by_folder(pages)

    github = as_text(project.get("github"))
    style = as_text(options.get("style"))
    sites = as_mapping(project.get("references"))
    return SourceProject(
        tool="MyST",
        title=as_text(project.get("title") or get(config, "site", "title")),
        site={
            "site_description": as_text(project.get("description")),
            "site_author": as_text(project.get("authors") or project.get("author")),
            "repo_url": github if "://" in github or not github else f"https://github.com/{github}",
            "copyright": as_text(project.get("copyright")),
        },
        theme={key: as_text(options.get(key)) for key in ("logo", "favicon")},
        home=home,
        outline=outline,
        unlisted=unlisted,
        bibliography=as_list(project.get("bibliography")) or tree.matching(["*.bib"]),
        macros=read_macros(project.get("math")),
        resources=[f"/{each}" for each in as_list(project.get("static_files"))],
        other_sites={key: as_text(get(site, "url") or site) for key, site in sites.items()},
        conditions={"html"},
        hidden_classes=classes_hidden_by(tree.read(style) if tree.has(style) else ""),
        has_folders_in_addresses=bool(options.get("folders")),
    )


def _read_toc(
    tree: SourceTree, config: str, items: Any, pages: list[str], unlisted: list[str]
) -> Iterator[Entry]:
    for item in as_list(items):
        title = as_text(get(item, "title"))
        found = [Entry(title, url=as_text(get(item, "url")))]
        found[0].children = list(_read_toc(tree, config, get(item, "children"), pages, unlisted))
        if pattern := get(item, "pattern"):
            paths = set(tree.matching([f"/{pattern}"])).intersection(pages)
            found = [Entry(path=path) for path in sorted(paths, key=file_order)]
        elif get(item, "file"):
            found[0].path = find_page(tree, config, item["file"])
        if get(item, "hidden"):  # built, but left out of the contents
            unlisted += [entry.path for entry in entries(found) if entry.path]
        else:
            yield from found
