"""Which pages the book has, and how they are grouped into parts."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mkcourse.course.model import Page
from mkcourse.course.outline import page_entries
from mkcourse.findings import CannotRun, did_you_mean
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import plain

INTRODUCTION_LETTERS = 500


@dataclass(eq=False)
class Part:
    """A module or a section of the navigation. One without a title holds loose chapters."""

    label: str = ""
    title: str = ""
    opening: Page | None = None  # its own page, if the book has that
    names: tuple[str, ...] = ()  # by which the command line may ask for it
    chapters: list[Page] = field(default_factory=list)

    @property
    def full_title(self) -> str:
        return ". ".join(dict.fromkeys(filter(None, (self.label, self.title))))


def book_parts(site: Site) -> list[Part]:
    """All parts, in reading order. Get them from `site.derived`."""
    modules = _module_parts(site)
    part_of = modules or _section_parts(site)
    parts: list[Part] = []
    for page in _book_pages(site, modules):
        follows_loose = bool(parts) and not parts[-1].title
        part = part_of.get(page) or (parts[-1] if follows_loose else Part())
        if part not in parts:
            parts.append(part)
        if page.kind == "module" or (not modules and _opens(part, page)):
            part.opening = page
        else:
            part.chapters.append(page)
    return parts


def parts_named(site: Site, names: Sequence[str]) -> list[Part]:
    """The parts with these ids or numbers, or all if there are none. Raises `CannotRun`."""
    parts = site.derived(book_parts)
    if not parts:
        raise CannotRun("There is no published page for a book. Give one `book: true`.")
    asked: list[Part] = []
    for name in names:
        wanted = name.strip("/").casefold()
        asked += (found := [part for part in parts if wanted in map(str.casefold, part.names)])
        if not found:
            known = [part.names[0] for part in parts if part.names]
            choices = f"The book has: {', '.join(known)}." if known else "The course has none."
            hint = did_you_mean(name, known, choices)
            raise CannotRun(f"There is no published module `{name}`. {hint}")
    return [part for part in parts if part in asked or not names]


def unrelated_paths(site: Site, parts: Sequence[Part]) -> set[str]:
    """The pages whose mistakes cannot reach a book of these parts.

    A page with code may be embedded, and one that cannot be read may be a missing chapter.
    """
    held = {page for part in parts for page in (part.opening, *part.chapters)}
    return {
        path
        for path, page in site.course.pages.items()
        if page not in held and page.kind != "glossary"
        if not site.documents[path].has_code and not site.documents[path].findings
    }


def _book_pages(site: Site, modules: dict[Page, Part]) -> Iterator[Page]:
    """A course of lessons gives those and what its modules hold; any other site, its menu."""
    has_lessons = any(page.traits.is_lesson for page in site.course.pages.values())
    in_menu = {entry.path for entry in page_entries(site.course.outline)}
    for page in site.pages:
        if page.is_generated or page.kind in ("deck", "glossary"):
            continue
        if page.front.book is not None:
            is_in = page.front.book
        elif page.kind in ("module", "lesson", "assignment"):
            is_in = True
        else:
            is_placed = page.path in in_menu and (page in modules or not has_lessons)
            is_in = is_placed and not _is_only_a_view(site, page)
        if is_in:
            yield page


def _module_parts(site: Site) -> dict[Page, Part]:
    """The part of each module, of its lessons, and of other pages in its folder or its section."""
    pages, parts = site.course.pages, dict[Page, Part]()
    for module in filter(site.privacy.is_listed, site.course.of_kind("module")):
        number = () if module.number is None else (str(module.number),)
        names = (site.course.key(module), *_names(module), *number)
        parts[module] = Part(module.label, module.title, names=names)
    # A module that is the home page holds only its own lessons.
    by_folder = {posixpath.dirname(m.uri): parts[m] for m in parts if m.is_index and "/" in m.uri}
    found = {page: parts[page.module] for page in pages.values() if page.module in parts} | parts
    for page in pages.values():
        folders = (str(folder) for folder in PurePosixPath(page.uri).parents)
        if part := next(filter(None, map(by_folder.get, folders)), None):
            found.setdefault(page, part)
    for section in site.course.outline:
        held = [pages[entry.path] for entry in page_entries(section.children)]
        if held and held[0] in parts:
            found = dict.fromkeys(held, parts[held[0]]) | found
    return found


def _is_only_a_view(site: Site, page: Page) -> bool:
    """Whether it is there to hold something like the schedule, and says little itself."""
    has_view = site.has_directive(page, "full_bibliography", "map", "review", "schedule")
    return has_view and len(plain(site.rendered[page.path].body)) < INTRODUCTION_LETTERS


def _section_parts(site: Site) -> dict[Page, Part]:
    """For each page in a top-level section of the navigation, that section's part."""
    found: dict[Page, Part] = {}
    for section in (entry for entry in site.course.outline if entry.children):
        pages = [site.course.pages[entry.path] for entry in page_entries(section.children)]
        index = [page for page in pages[:1] if page.is_index and site.privacy.is_shown(page)]
        title = index[0].title if index and not section.is_typed else section.title
        part = Part(title=title, names=(*(n for page in index for n in _names(page)), title))
        found |= dict.fromkeys(pages, part)
    return found


def _names(page: Page) -> tuple[str, str]:
    return page.id, posixpath.dirname(page.uri) if page.is_index else page.uri


def _opens(section: Part, page: Page) -> bool:
    is_first = not section.opening and not section.chapters
    return bool(section.title) and is_first and page.is_index and not page.kind
