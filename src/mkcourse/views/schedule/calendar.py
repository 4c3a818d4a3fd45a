"""The weeks as an iCalendar feed."""

import datetime
from collections.abc import Iterator
from typing import Any

from mkcourse.cache import digest
from mkcourse.linking.site import Site
from mkcourse.views.schedule.weeks import Week, weeks
from mkcourse.views.writers.base import TextWriter

CALENDAR = "calendar.ics"


def has_calendar(site: Site) -> bool:
    return any(week.end for week in site.derived(weeks))


def calendar(site: Site) -> bytes:
    name = site.project.name
    events = [_event(site, week) for week in site.derived(weeks) if week.end]
    return site.cache.remember(digest(CALENDAR, name, repr(events)), lambda: _feed(name, events))


def _event(site: Site, week: Week) -> dict[str, Any]:
    page = week.page
    assert week.start
    properties = {
        "uid": f"{digest(site.project.name, site.course.key(page))}@mkcourse",
        # iCalendar requires a timestamp, and the real time would change with every build.
        "dtstamp": datetime.datetime.combine(week.start, datetime.time(), datetime.UTC),
        "dtstart": week.start,
        "dtend": week.end,
        "summary": page.full_title,
        "description": "\n\n".join(filter(None, _description(site, week))),
        "url": week.is_shown and site.project.absolute(page.url),
        "transp": "TRANSPARENT",  # it does not mark the whole week as busy
    }
    return {name: value for name, value in properties.items() if value}


def _description(site: Site, week: Week) -> Iterator[str]:
    page, writer, words = week.page, TextWriter(site, week.page), site.words
    yield writer.summary(page).striptags()
    if not week.is_shown:
        return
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


def _feed(name: str, events: list[dict[str, Any]]) -> bytes:
    from icalendar import Calendar, Event

    feed = Calendar()
    feed.add("version", "2.0")
    feed.add("prodid", "-//mkcourse//EN")
    feed.add("name", name)
    feed.add("x-wr-calname", name)  # the older name, which most calendars read
    for properties in events:
        event = Event()
        for key, value in properties.items():
            event.add(key, value)
        feed.add_component(event)
    return bytes(feed.to_ical())
