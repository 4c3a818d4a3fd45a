"""Cards for the whole course or for one module, and a lesson's place among its neighbours."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.views.layout.study_time import listed_lessons, time_of
from mkcourse.views.writers.base import Writer

STEPS = 7  # of "you are here"


@dataclass(frozen=True)
class Card:
    page: Page
    time: str
    companions: list[Page]  # its notebooks, and the decks that cover it


def card(site: Site, page: Page) -> Card:
    others = [*site.course.notebooks_of(page), *site.derived(_decks).get(page, ())]
    companions = filter(site.privacy.is_shown, others if site.privacy.is_described(page) else ())
    return Card(page, time_of(site, page), list(companions))


def roadmap(writer: Writer) -> Markup:
    site, page = writer.site, writer.page
    if page.kind == "module" and site.course.members(page):
        return writer.render("roadmap.html", groups=[(None, _members(site, page))], whole=False)
    groups: list[tuple[Card | None, list[Card]]] = []
    listed = filter(site.privacy.is_listed, site.derived(outermost))
    for has_members, pages in groupby(listed, lambda p: bool(_members(site, p))):
        if has_members:
            groups += [(card(site, module), _members(site, module)) for module in pages]
        else:
            groups.append((None, [card(site, loose) for loose in pages]))
    return writer.render("roadmap.html", groups=groups, whole=True, has_home=has_home(site))


def closing_roadmap(writer: Writer) -> Markup:
    """A module's cards, unless the author has placed them."""
    site, page = writer.site, writer.page
    is_placed = site.has_directive(page, "roadmap")
    return roadmap(writer) if not is_placed and _members(site, page) else Markup()


def outermost(site: Site) -> list[Page]:
    """The modules, and the lessons and decks that are in none."""
    return [page for page in site.course.of_kind("module", "lesson", "deck") if not page.module]


def has_home(site: Site) -> bool:
    return (site.project.templates / "home.html").is_file()


def steps_around(site: Site, lesson: Page) -> list[Page]:
    """The lessons of its module, or of the course, that are nearest to it."""
    lessons, place = site.derived(_places)[lesson]
    start = max(min(place - STEPS // 2, len(lessons) - STEPS), 0)
    return lessons[start : start + STEPS]


def following(site: Site, page: Page) -> Page | None:
    """What to study next: the next module or lesson; for a week, the next week."""
    return site.derived(_following).get(page)


def _members(site: Site, module: Page) -> list[Card]:
    return [card(site, p) for p in site.course.members(module) if site.privacy.is_listed(p)]


def _decks(site: Site) -> dict[Page, list[Page]]:
    decks = defaultdict(list)
    for deck in site.course.of_kind("deck"):
        for covered in site.course.find_all(deck.front.covers):
            decks[covered].append(deck)
    return decks


def _places(site: Site) -> dict[Page, tuple[list[Page], int]]:
    by_module: dict[Page | None, list[Page]] = defaultdict(list)
    places = {}
    for lesson in listed_lessons(site, site.course.pages.values()):
        lessons = by_module[lesson.module]
        places[lesson] = lessons, len(lessons)
        lessons.append(lesson)
    return places


def _following(site: Site) -> dict[Page, Page]:
    found: dict[Page, Page] = {}
    for kinds in (("module", "lesson"), ("week",)):
        pages = list(filter(site.privacy.is_listed, site.course.of_kind(*kinds)))
        found.update(pairwise(pages))
    return found
