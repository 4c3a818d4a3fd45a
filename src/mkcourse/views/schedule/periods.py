"""The term in periods, each a week or a long break, with the days on which something happens."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field

from mkcourse.course.breaks import Break
from mkcourse.course.model import Page
from mkcourse.course.semester import LAST_WEEK, WORKING_DAYS, day_of, later, unless_never
from mkcourse.linking.site import Site
from mkcourse.views.schedule.events import Event, events

DAYS = 7


@dataclass
class Day:
    breaks: list[Break] = field(default_factory=list)  # the short ones that begin on it
    events: list[Event] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Period:
    """A week that has a page, a long break, or a week that only holds some event."""

    start: datetime.date | None
    end: datetime.date | None  # the day after its last
    label: str = ""  # "Week 3"
    page: Page | None = None
    long_break: Break | None = None
    days: dict[datetime.date, Day] = field(default_factory=lambda: defaultdict(Day))

    def holds(self, day: datetime.date) -> bool:
        return bool(self.start and self.end and self.start <= day < self.end)

    def has_class(self, page: Page) -> bool:
        happening = (event for day in self.days.values() for event in day.events)
        return any(event.page is page and event.kind == "class" for event in happening)


def periods(site: Site) -> list[Period]:
    """The weeks' pages in their own order, and the other periods among them by date."""
    weeks, others = _weeks_with_pages(site), list[Period]()

    def day_at(date: datetime.date) -> Day:
        found = next((period for period in (*weeks, *others) if period.holds(date)), None)
        if not found:
            others.append(found := _week_around(site, date))
        return found.days[date]

    breaks = [each for each in site.settings.breaks if unless_never(each.last)]
    long = [each for each in breaks if len(each.days) >= WORKING_DAYS]
    others += [Period(each.first, _after(each.last), long_break=each) for each in long]
    for each in breaks:
        if each not in long:
            day_at(each.first).breaks.append(each)
    for event in site.derived(events):
        day_at(event.day).events.append(event)

    for other in others:
        following = (
            n for n, p in enumerate(weeks) if p.start and other.start and p.start > other.start
        )
        weeks.insert(next(following, len(weeks)), other)
    return weeks


def _weeks_with_pages(site: Site) -> list[Period]:
    pages = list(filter(site.privacy.is_listed, site.course.of_kind("week")))
    starts = {page: day_of(page.date) for page in pages if page.date}
    days_taken = set(starts.values())

    def end(start: datetime.date) -> datetime.date:
        """The day after a week's last: seven days on, or sooner if another week starts."""
        *within, last = (_after(start, days) for days in range(1, DAYS + 1))
        return next((day for day in within if day in days_taken), last)

    return [
        Period(start := starts.get(page), start and end(start), page.label, page) for page in pages
    ]


def _week_around(site: Site, day: datetime.date) -> Period:
    """It has the term's number for that week, unless a week's page has taken it."""
    term, words = site.settings.semester, site.words
    start = _after(day, -((day - (term.start or datetime.date.min)).days % DAYS))  # else a Monday
    number, label = term.week_of(day), ""
    taken = {page.number for page in site.course.of_kind("week")}
    if number is not None and 0 <= number <= LAST_WEEK and number not in taken:
        label = words["numbered"].format(label=words["week"], number=number)
    return Period(start, _after(start, DAYS), label)


def _after(day: datetime.date, days: int = 1) -> datetime.date:
    return later(day, datetime.timedelta(days)) or day
