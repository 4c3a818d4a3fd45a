"""The roadmap's cards, for the course or one module, and the pages before and after a lesson."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from markupsafe import Markup

from mkcourse.course.kinds import LESSON_KINDS, MEMBER_KINDS
from mkcourse.course.model import Page
from mkcourse.linking.exercises import progress_keys
from mkcourse.linking.site import Site
from mkcourse.views.layout.study_time import listed_lessons, time_of
from mkcourse.views.writers.base import Writer

STEPS = 7  # lessons in the header's "you are here" strip


@dataclass(frozen=True)
class Card:
    page: Page
    time: str
    companions: list[Page]  # its notebooks, and the decks that cover it
    exercises: list[str]  # the keys under which passing is stored


def card(site: Site, page: Page) -> Card:
    others = site.course.companions(page)
    companions = filter(site.privacy.is_shown, others if site.privacy.is_described(page) else ())
    return Card(page, time_of(site, page), list(companions), _exercises(site, page))


def _exercises(site: Site, page: Page) -> list[str]:
    """Its own, its members' if it is a module, and those of their notebooks."""
    pages = [page, *site.course.members(page)]
    pages += [notebook for each in pages for notebook in site.course.notebooks_of(each)]
    return [key for each in dict.fromkeys(pages) for key in progress_keys(site, each)]


def roadmap(writer: Writer) -> Markup:
    site, page = writer.site, writer.page
    if page.kind == "module" and site.course.members(page):
        return writer.render("roadmap.html", groups=[(None, _members(site, page))], whole=False)
    groups: list[tuple[Card | None, list[Card]]] = []
    listed = filter(site.privacy.is_listed, site.derived(top_level_pages))
    for has_members, pages in groupby(listed, lambda p: bool(_members(site, p))):
        if has_members:
            groups += [(card(site, module), _members(site, module)) for module in pages]
        else:
            groups.append((None, [card(site, loose) for loose in pages]))
    return writer.render("roadmap.html", groups=groups, whole=True, has_home=has_home(site))


def closing_roadmap(writer: Writer) -> Markup:
    """The cards at the end of a module's page, unless it has `<!-- roadmap -->` elsewhere."""
    site, page = writer.site, writer.page
    is_placed = site.has_directive(page, "roadmap")
    return roadmap(writer) if not is_placed and _members(site, page) else Markup()


def top_level_pages(site: Site) -> list[Page]:
    """The modules, and the lessons and decks that belong to no module."""
    return [page for page in site.course.of_kind("module", *MEMBER_KINDS) if not page.module]


def has_home(site: Site) -> bool:
    """Whether the course has its own template for the home page's header."""
    return (site.project.templates / "home.html").is_file()


def steps_around(site: Site, lesson: Page) -> list[Page]:
    """The lessons of its module, or of the course, that are nearest to it."""
    lessons, index = site.derived(_positions)[lesson]
    start = max(min(index - STEPS // 2, len(lessons) - STEPS), 0)
    return lessons[start : start + STEPS]


def following(site: Site, page: Page) -> Page | None:
    """What to study next: the next module or lesson; for a week, the next week."""
    return site.derived(_following).get(page)


def _members(site: Site, module: Page) -> list[Card]:
    return [card(site, p) for p in site.course.members(module) if site.privacy.is_listed(p)]


def _positions(site: Site) -> dict[Page, tuple[list[Page], int]]:
    """For each lesson, the lessons of its module and its index among them."""
    by_module: dict[Page | None, list[Page]] = defaultdict(list)
    positions = {}
    for lesson in listed_lessons(site, site.course.pages.values()):
        lessons = by_module[lesson.module]
        positions[lesson] = lessons, len(lessons)
        lessons.append(lesson)
    return positions


def _following(site: Site) -> dict[Page, Page]:
    found: dict[Page, Page] = {}
    for kinds in (("module", *LESSON_KINDS), ("week",)):
        pages = list(filter(site.privacy.is_listed, site.course.of_kind(*kinds)))
        found.update(pairwise(pages))
    return found
