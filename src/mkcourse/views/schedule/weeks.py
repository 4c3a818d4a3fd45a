"""The weeks that learners may know of, for the schedule and the calendar."""

import datetime
from dataclasses import dataclass

from mkcourse.course.model import Page
from mkcourse.course.semester import day_of, later
from mkcourse.linking.site import Site

DAYS = 7


@dataclass(frozen=True)
class Week:
    page: Page
    is_shown: bool  # if not, only its title, date and summary may appear
    start: datetime.date | None
    end: datetime.date | None  # the day after its last


def weeks(site: Site) -> list[Week]:
    pages = list(filter(site.privacy.is_listed, site.course.of_kind("week")))
    starts = {page: day_of(page.date) for page in pages if page.date}
    days_taken = set(starts.values())

    def end(start: datetime.date) -> datetime.date:
        """The day after a week's last: seven days on, or sooner if another week starts."""
        *within, last = (later(start, datetime.timedelta(days)) for days in range(1, DAYS + 1))
        return next((day for day in within if day in days_taken), last or start)

    return [
        Week(page, site.privacy.is_shown(page), start := starts.get(page), start and end(start))
        for page in pages
    ]
