"""The prerequisite map: the course as a list, with an arc from each page to those it needs."""

from dataclasses import dataclass

from markupsafe import Markup

from mkcourse.course.kinds import LESSON_KINDS
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.views.writers.base import Writer

HALF_WIDTH_SPAN = 4  # an arc over this many rows takes half the margin; none takes it all


@dataclass(frozen=True)
class Arc:
    top: int  # rows count from 1
    bottom: int

    @property
    def width(self) -> int:
        """In percent of the margin."""
        span = self.bottom - self.top
        return round(100 * span / (span + HALF_WIDTH_SPAN))


def prerequisite_map(writer: Writer) -> Markup:
    needs = _needs(writer.site)
    rows = {page: row for row, page in enumerate(needs, 1)}
    arcs = _arcs({rows[page]: [rows[other] for other in others] for page, others in needs.items()})
    return writer.render("learner/map.html", needs=needs, arcs=arcs)


def _needs(site: Site) -> dict[Page, list[Page]]:
    """The map's rows in reading order, each with its prerequisites.

    Every module and lesson has a row, as does any other page that has or is a prerequisite.
    """
    course, privacy = site.course, site.privacy
    stated = {
        page: list(filter(privacy.is_listed, course.find_all(page.front.prerequisites)))
        for page in site.pages
    }
    needed = {other for others in stated.values() for other in others}
    return {
        page: sorted(set(stated.get(page, ())), key=lambda other: other.position)
        for page in filter(privacy.is_listed, course.pages.values())
        if page.kind in ("module", *LESSON_KINDS) or page in needed or stated.get(page)
    }


def _arcs(needs: dict[int, list[int]]) -> list[Arc]:
    """An arc from each row to each earlier row that it needs, unless a chain of arcs implies it."""
    arcs = []
    above: dict[int, int] = {}  # all the rows that a row builds on, as bits
    for row, others in needs.items():
        reached = 0
        for other in sorted((other for other in others if other < row), reverse=True):
            if not reached >> other & 1:
                arcs.append(Arc(other, row))
                reached |= above[other] | 1 << other
        above[row] = reached
    return arcs
