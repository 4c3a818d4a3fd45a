"""The weeks, classes, deadlines and breaks as an iCalendar feed."""

import datetime
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.course.semester import day_of, later
from mkcourse.linking.site import Site
from mkcourse.views.schedule.events import Event, events
from mkcourse.views.schedule.periods import periods
from mkcourse.views.writers.base import TextWriter

CALENDAR = "calendar.ics"

Properties = dict[str, Any]


def has_calendar(site: Site) -> bool:
    return any(period.start for period in site.derived(periods))


def calendar(site: Site) -> bytes:
    name = site.project.name
    dated = (event for event in site.derived(events) if event.kind != "out")
    entries = [*_weeks(site), *(_event(site, event) for event in dated), *_breaks(site)]
    return site.cache.remember(digest(CALENDAR, name, repr(entries)), lambda: _feed(name, entries))


def _weeks(site: Site) -> Iterator[Properties]:
    for week in site.derived(periods):
        if (page := week.page) and week.start:
            entry = _entry(site, [site.course.key(page)], page.full_title, week.start, week.end)
            yield entry | _about(site, page)


def _event(site: Site, event: Event) -> Properties:
    page, title = event.page, event.page.full_title
    if event.kind == "due":
        title = site.words["due_title"].format(title=title)
    return _entry(site, [site.course.key(page), event.kind], title, event.when) | _about(site, page)


def _breaks(site: Site) -> Iterator[Properties]:
    seen = Counter[str]()
    for each in site.settings.breaks:
        seen[each.name] += 1
        end = later(each.last, datetime.timedelta(1))
        yield _entry(site, [each.name, f"break {seen[each.name]}"], each.name, each.first, end)


def _entry(
    site: Site,
    identity: list[str],
    title: str,
    start: datetime.date,
    end: datetime.date | None = None,
) -> Properties:
    """With no `end`, a date lasts its day and a time is a moment. The id survives new dates."""
    # Every calendar reads UTC in the same way, which is not so for a zone's own rules.
    if isinstance(start, datetime.datetime):
        start = start.astimezone(datetime.UTC)
    return {
        "uid": f"{digest(site.project.name, *identity)}@mkcourse",
        # iCalendar requires a timestamp, and the real time would change with every build.
        "dtstamp": datetime.datetime.combine(day_of(start), datetime.time(), datetime.UTC),
        "dtstart": start,
        "dtend": end,
        "summary": title,
        "transp": "TRANSPARENT",  # it does not mark the time as busy
    }


def _about(site: Site, page: Page) -> Properties:
    return {
        "description": "\n\n".join(filter(None, _description(site, page))),
        "url": site.privacy.is_shown(page) and site.project.absolute(page.url),
    }


def _description(site: Site, page: Page) -> Iterator[str]:
    writer, words = TextWriter(site, page), site.words
    yield writer.summary(page).striptags()
    if not site.privacy.is_shown(page):
        return
    if page.front.points is not None:
        yield site.templates.macros("card.html").points(page).striptags()
    covered = filter(site.privacy.is_listed, site.course.find_all(page.front.covers))
    reading = [
        ", ".join(filter(None, [entry.title or entry.key, work.where]))
        for work in page.front.reading
        if work.required and (entry := site.bibliography.find(work.key.text))
    ]
    lists = {
        "week_covers": [lesson.full_title for lesson in covered],
        "required_reading": reading,
        "due": [item.striptags() for item in writer.items("due")],
    }
    yield from ("\n- ".join([words[name], *items]) for name, items in lists.items() if items)


def _feed(name: str, entries: list[Properties]) -> bytes:
    import icalendar

    feed = icalendar.Calendar()
    feed.add("version", "2.0")
    feed.add("prodid", "-//mkcourse//EN")
    feed.add("name", name)
    feed.add("x-wr-calname", name)  # the older name, which most calendars read
    for properties in entries:
        event = icalendar.Event()
        for key, value in properties.items():
            if value:
                event.add(key, value)
        feed.add_component(event)
    return bytes(feed.to_ical())
