"""The new course's mkdocs.yml."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mkcourse.course.documents import is_markdown
from mkcourse.course.listing import is_index
from mkcourse.scaffold.importing.course import Course, Page, stem
from mkcourse.scaffold.importing.markup.front_matter import plain
from mkcourse.scaffold.importing.outline import navigation
from mkcourse.scaffold.importing.report import MISSING_FILE
from mkcourse.scaffold.yaml_text import dump

_DRAFTS = "# As in the source, a file that is no page is published only if a page uses it."
_DASHES = "markdown_extensions:\n  - smarty: {smart_quotes: false, smart_ellipses: false}"
_EXCLUDED = "# These were not pages in the source."


def mkdocs_yml(course: Course, copied: list[str]) -> str:
    """`copied` has the files that were copied as they were."""
    project, inside = course.project, [path for path in copied if not path.startswith("../")]
    site = {"site_name": plain(project.title) or course.tree.file(".").name} | project.site
    site = {
        key: value
        for key, value in site.items()
        if value and (key[-4:] != "_url" or "://" in value)
    }
    site |= {"docs_dir": course.docs} if course.docs != "docs" else {}
    site |= {"site_dir": "public"} if course.docs.split("/")[0] == "site" else {}
    pictures = {key: _found(course, project.theme.get(key, "")) for key in ("logo", "favicon")}
    theme = {"name": "material"} | {k: v for k, v in (project.theme | pictures).items() if v}

    notebooks = [f"/{_escaped(path)}" for path in inside if path.endswith(".ipynb")]
    scripts = [f"!/{_escaped(page.path)}" for page in course.pages if page.path.endswith(".py")]
    resources = [
        each[1:] if each[0] == "!" else f"!{each}"
        for each in [*project.resources, "/CNAME"]
        if each
    ]
    logos = [f"!/{_escaped(path)}" for path in pictures.values() if path]
    withheld = ["*", "!*.md", "!*.ipynb", *scripts, *resources, *logos, *notebooks]
    excluded = [f"/{_escaped(path)}" for path in inside if is_markdown(path)]
    parts = [
        dump(site, flow=False),
        dump({"theme": theme}, flow=False),
        dump({"hooks": ["hooks/course.py"]}, flow=False),
        _DASHES * (course.has_typed_dashes and project.tool != "MyST"),
        dump({"nav": navigation(course)}, flow=False),
        _patterns(_DRAFTS, "draft_docs", withheld),
        _patterns(_EXCLUDED, "exclude_docs", excluded),
        dump({"extra": {"course": _settings(course, copied)}}, flow=False),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _patterns(comment: str, key: str, patterns: list[str]) -> str:
    lines = [f"  {pattern}" for pattern in dict.fromkeys(patterns)]
    return "\n".join([comment, f"{key}: |", *lines]) if lines else ""


def _escaped(path: str) -> str:
    return re.sub(r"[\[\]*?]", r"\\\g<0>", path)


def _found(course: Course, name: str) -> str:
    """The path of a file that the configuration names. Reports one that is missing."""
    path = posixpath.normpath(name.lstrip("/"))
    if name and not course.tree.has(path):
        course.tree.report.add(MISSING_FILE, course.tree.at(path))
    return path if name and course.tree.has(path) else ""


def _settings(course: Course, copied: list[str]) -> dict[str, Any]:
    project = course.project

    def from_root(path: str) -> str:
        return path and posixpath.normpath(f"{course.docs}/{path}")

    def patterns(paths: list[str]) -> list[str]:
        return [f"/{_escaped(from_root(path))}" for path in paths]

    bibliography = (from_root(_found(course, str(name))) for name in project.bibliography)
    notebooks = [page for page in course.pages if page.path.endswith(".ipynb")]
    saved = [page.path for page in notebooks if page.has_saved_outputs]
    is_notebook = re.compile(r".*\.ipynb|(?:\.\./)+notebooks/.*\.py").fullmatch
    settings = {
        "publish_solutions": course.publishes_solutions,
        "bib_file": list(dict.fromkeys(filter(None, bibliography))),
        "csl_file": from_root(_found(course, project.csl)),
        "timeout": max(project.timeout, 0),
        "labels": course.words,
        "macros": project.macros,
        "saved_outputs": patterns(saved),
        "script_notebooks": patterns(
            [page.path for page in course.pages if page.path.endswith(".py")]
        ),
        "ignore_notebooks": patterns(list(filter(is_notebook, copied))),
        "redirects": dict(_redirects(course)),
    }
    return {key: value for key, value in settings.items() if value}


def _redirects(course: Course) -> Iterator[tuple[str, str]]:
    """From each old address that is not also the new one, to a page's file or a URL."""
    taken: set[str] = set()
    for page in course.pages:
        if not page.source:
            continue
        old = f"{stem(page.source)}.html"
        if course.project.tool == "MyST":
            old = _myst_address(course, page, taken)
        name = stem(page.path)
        new = posixpath.join(posixpath.dirname(name) if is_index(page.path) else name, "index.html")
        if old != new:
            yield old, page.path
    for old, target in course.project.redirects.items():
        if old.startswith("."):
            course.tree.report.add(MISSING_FILE, course.tree.at(target), old)
        elif "://" in target:
            yield old, target
        elif moved := course.page_at(posixpath.normpath(target.lstrip("/"))):
            yield old, moved.path


def _myst_address(course: Course, page: Page, taken: set[str]) -> str:
    """mystmd makes a slug of each name, less its number, and counts repeats."""
    if page.source == course.project.home:
        return "index.html"
    names = stem(page.source).split("/")
    names = names if course.project.has_folders_in_addresses else names[-1:]
    plain_names = (re.sub(r"^(?![12]\d{3})[\d_.-]+(?=.*[^\d_.-])", "", name) for name in names)
    slug = "/".join(re.sub(r"[^a-z0-9]+", "-", n.lower()).strip("-")[:50] for n in plain_names)
    candidates = (slug + (f"-{count}" if count else "") for count in range(len(taken) + 1))
    taken.add(slug := next(name for name in candidates if name not in taken))
    return f"{slug.removesuffix('/index')}/index.html"
