"""Resolves typed dates against the semester's first day and time zone.

As in YAML and iCalendar, a result is a `date`, or a `datetime` if it has a time of day.
"""

import datetime
from dataclasses import dataclass

from mkcourse.course.dates import SemesterDay, TypedDate

# The last zone in which a day begins: no reader gets a page early, whichever machine builds it.
ANYWHERE_ON_EARTH = datetime.timezone(datetime.timedelta(hours=-12), "AoE")


@dataclass(frozen=True, slots=True)
class Semester:
    """The `term_start` and `timezone` settings."""

    start: datetime.date | None
    timezone: datetime.tzinfo | None

    def resolve(self, typed: TypedDate) -> datetime.date | None:
        """The calendar date; None if it counts weeks without a `start`, or is out of range."""
        day = self._day(typed.day) if isinstance(typed.day, SemesterDay) else typed.day
        return self._at(day, typed.time) if day and typed.time else day

    def timestamp(self, when: datetime.date) -> float:
        """The Unix time at which `when` begins."""
        if not isinstance(when, datetime.datetime):
            when = self._at(when, datetime.time())
        return when.timestamp()

    def _day(self, day: SemesterDay) -> datetime.date | None:
        if not self.start:
            return None
        into_week = 0 if day.weekday is None else (day.weekday - self.start.weekday()) % 7
        return later(self.start, datetime.timedelta(weeks=day.week - 1, days=into_week))

    def _at(self, day: datetime.date, time: datetime.time) -> datetime.datetime:
        """Combines a day and a time. If a clock change makes that ambiguous, the later one wins."""
        zone = time.tzinfo or self.timezone or ANYWHERE_ON_EARTH
        moment = datetime.datetime.combine(day, time, zone)
        return max(moment, moment.replace(fold=1), key=datetime.datetime.timestamp)


def day_of(when: datetime.date) -> datetime.date:
    return when.date() if isinstance(when, datetime.datetime) else when


def later(day: datetime.date, by: datetime.timedelta) -> datetime.date | None:
    """`day + by`, or None if that is out of `datetime`'s range."""
    try:
        return day + by
    except OverflowError:
        return None
