"""What happens on which day: classes, and assignments that go out or are due."""

import datetime
from dataclasses import dataclass
from typing import Literal

from mkcourse.course.model import Page
from mkcourse.course.semester import day_of, unless_never
from mkcourse.linking.site import Site


@dataclass(frozen=True)
class Event:
    kind: Literal["class", "out", "due"]
    page: Page
    when: datetime.date

    @property
    def day(self) -> datetime.date:
        return day_of(self.when)


def events(site: Site) -> list[Event]:
    """Those of the pages that learners may know of, by day. Within a day, deadlines come last."""
    found = []
    for page in filter(site.privacy.is_listed, site.course.pages.values()):
        if page.traits.is_class and (when := unless_never(page.date)):
            found.append(Event("class", page, when))
        if page.kind == "assignment" and (when := unless_never(page.handed_out)):
            found.append(Event("out", page, when))
        if when := unless_never(page.deadline):
            found.append(Event("due", page, when))
    term = site.settings.semester

    def order(event: Event) -> tuple[datetime.date, int, float]:
        time = term.end(event.when) if event.kind == "due" else term.timestamp(event.when)
        return event.day, ("class", "out", "due").index(event.kind), time

    return sorted(found, key=order)
