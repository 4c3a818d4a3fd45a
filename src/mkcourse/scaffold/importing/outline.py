"""Gives each page its file, kind and id, and makes the course's `nav:`."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mkcourse.course.listing import is_index
from mkcourse.course.outline import title_from_name, without_number
from mkcourse.scaffold.importing.course import Course, Page, stem
from mkcourse.scaffold.importing.markup import front_matter, write
from mkcourse.scaffold.importing.projects.model import MARKDOWN_SUFFIXES, Entry, entries
from mkcourse.scaffold.importing.report import RENAMED, UNLISTED
from mkcourse.scaffold.yaml_text import dump

_ROADMAP = "<!-- roadmap -->\n"
_NUMBERED_TITLE = re.compile(r"(?:\w+ )?\d+\b")


def plan_pages(course: Course) -> None:
    """Adds a page for each source, and one for each part or home page that had none."""
    project = course.project
    listed = [entry.path for entry in entries(project.outline) if entry.path]
    for source in dict.fromkeys(filter(None, [project.home, *listed, *project.unlisted])):
        folder, name = posixpath.split(stem(source))
        twins = [stem(source), *[posixpath.join(folder, "index")] * (name == "README")]
        if not any(map(course.has_page, twins)):  # of a notebook and its paired text, the first
            course.add(Page(source, _new_path(source), is_draft=source in project.drafts))
            if not project.is_website and source not in (project.home, *listed):
                course.tree.report.add(UNLISTED, course.tree.at(source))
    _plan_home(course)
    project.outline = list(_planned(course, project.outline, set(), is_top=True))
    _give_ids(course.pages)


def _new_path(source: str) -> str:
    if source.endswith(MARKDOWN_SUFFIXES):
        return f"{stem(source)}.md"
    return source if source.endswith(".py") else f"{stem(source)}.ipynb"


def _plan_home(course: Course) -> None:
    """A first page in a folder stays there, since its code and pictures are found from there."""
    if any("/" not in page.path and is_index(page.path) for page in course.pages):
        return
    home = course.page_at(course.project.home) if course.project.home else None
    if home and "/" not in home.path:
        home.path = "index" + posixpath.splitext(home.path)[1]
        course.tree.report.add(RENAMED, course.tree.at(home.source), home.path)
    else:
        title = course.project.title or "Home"
        course.add(Page("", "index.md", title=title, text=f"# {title}\n\n{_ROADMAP}"))


def _planned(
    course: Course, outline: list[Entry], seen: set[Page], *, is_top: bool, in_chapter: bool = False
) -> Iterator[Entry]:
    """The outline with each page once, and with a module for each part."""
    for entry in outline:
        page = course.page_at(entry.path) if entry.path else None
        is_part = is_top and entry.is_chapter and (entry.is_part or not entry.path)
        inside = in_chapter or (bool(page) and not is_part)
        is_new = page and page not in seen
        seen |= {page} if page else set()
        entry.children = list(
            _planned(course, entry.children, seen, is_top=False, in_chapter=inside)
        )
        if page and is_new:
            entry.path = page.path
            if entry.is_chapter and page.source != course.project.home and page.path != "index.md":
                page.kind = "module" if is_part and entry.children else "lesson"
                page.is_numbered = entry.is_numbered and not in_chapter
        elif is_part and any(child.path for child in entries(entry.children)):
            entry.path = _add_module(course, entry).path
        else:
            entry.path = ""
        if entry.path or entry.url or entry.children:
            yield entry


def _add_module(course: Course, part: Entry) -> Page:
    """Its page is the index of the folder that holds just this part, or else of a new one."""
    paths = {entry.path for entry in entries(part.children) if entry.path}
    folder = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    others = (page for page in course.pages if page.path not in paths or is_index(page.path))
    if not folder or any(page.path.startswith(f"{folder}/") for page in others):
        folder = re.sub(r"\W+", "-", part.title.lower()).strip("-")[:60] or "part"
        while course.page_at(folder) or course.tree.file(folder).exists():
            folder += "-part"
    is_numbered = part.is_numbered and any(e.is_numbered for e in entries(part.children) if e.path)
    return course.add(
        Page("", f"{folder}/index.md", "module", title=part.title, is_numbered=is_numbered)
    )


def _give_ids(pages: list[Page]) -> None:
    def default(page: Page) -> str:
        if not page.path.endswith(".md"):
            return without_number(posixpath.basename(page.path))
        name = posixpath.dirname(page.path) if is_index(page.path) else stem(page.path)
        return without_number(posixpath.basename(name)) or "index"

    counts = Counter(default(page).casefold() for page in pages)
    for page in pages:
        page.id = default(page)
        if counts[page.id.casefold()] > 1 or not re.fullmatch(r"(?![\d. ]+$)\w[\w. -]*", page.id):
            page.id = re.sub(
                r"^(?=[\d-]+$)", "page-", re.sub(r"\W+", "-", stem(page.path)).strip("-")
            )
            page.has_own_id = True


def number_pages(course: Course) -> None:
    """Once their titles are known. A website that numbers its own titles gets no numbers."""
    lessons = [page for page in course.pages if page.kind == "lesson"]
    if course.project.is_website and any(_NUMBERED_TITLE.match(page.title) for page in lessons):
        for page in course.pages:
            page.is_numbered = False
    counted = (page for page in lessons if page.is_numbered and not page.is_draft)
    for number, page in enumerate(counted, 1):
        page.number = number
    for page in course.pages:
        if page.kind == "module" and not page.source:
            keys = {"kind": "module", "title": front_matter.plain(page.title)}
            keys |= {"id": page.id} if page.has_own_id else {}
            numbered = "" if page.is_numbered else "number: false\n"
            page.text = (
                write.paragraphs(f"---\n{dump(keys, flow=False)}\n{numbered}---", _ROADMAP) + "\n"
            )


def navigation(course: Course) -> list[Any]:
    by_path = {page.path: page for page in course.pages}

    def item(entry: Entry) -> Any:
        page = by_path.get(entry.path)
        title = front_matter.plain(entry.title)
        if not entry.children:
            target = entry.path or entry.url
            return {title: target} if title and not (page and title == page.title) else target
        title = (
            title or (page and front_matter.plain(page.title)) or title_from_name(stem(entry.path))
        )
        return {title: [*[entry.path] * bool(page), *map(item, entry.children)]}

    listed = {entry.path for entry in entries(course.project.outline)}
    homes = [p.path for p in course.pages if "/" not in p.path and is_index(p.path)]
    homes += [
        page.path for page in course.pages if page.source and page.source == course.project.home
    ]
    first = [path for path in dict.fromkeys(homes) if path not in listed]
    return [*first, *map(item, course.project.outline)]
