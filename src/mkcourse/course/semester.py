"""Resolves typed dates against the semester's first day, breaks and time zone.

As in YAML and iCalendar, a result is a `date`, or a `datetime` if it has a time of day.
"""

import datetime
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from mkcourse.course.breaks import Break
from mkcourse.course.dates import SemesterDay, TypedDate

# The last zone in which a day begins: no reader gets a page early, whichever machine builds it.
ANYWHERE_ON_EARTH = datetime.timezone(datetime.timedelta(hours=-12), "AoE")
LAST_WEEK = 99  # a date beyond it belongs to no term
WORKING_DAYS = 5  # Monday to Friday


@dataclass(frozen=True)
class Semester:
    """The `term_start`, `timezone` and `breaks` settings."""

    start: datetime.date | None
    timezone: datetime.tzinfo | None
    breaks: tuple[Break, ...] = ()

    def resolve(self, typed: TypedDate) -> datetime.date | None:
        """The calendar date; None if it counts weeks without a `start`, or is out of range."""
        day = self._day(typed.day) if isinstance(typed.day, SemesterDay) else typed.day
        return self._at(day, typed.time) if day and typed.time else day

    def timestamp(self, when: datetime.date) -> float:
        """The Unix time at which `when` begins."""
        if not isinstance(when, datetime.datetime):
            when = self._at(when, datetime.time())
        return when.timestamp()

    def end(self, when: datetime.date) -> float:
        """The Unix time at which `when` is over: a deadline with no time lasts all its day."""
        is_moment = isinstance(when, datetime.datetime)
        return self.timestamp(when if is_moment else later(when, datetime.timedelta(1)) or when)

    def week_of(self, day: datetime.date) -> int | None:
        """The number of the week that holds `day`; None if there is no `start`, or in a break."""
        if not self.start or (index := (day - self.start).days // 7) in self._weeks_off:
            return None
        return index + 1 - bisect_left(self._weeks_off, index)

    @cached_property
    def _weeks_off(self) -> list[int]:
        """The weeks, counted from 0 on the calendar, in which every working day is a break."""
        start = self.start or datetime.date.max
        days = {day for each in self.breaks for day in each.days if day >= start}
        counts = Counter((day - start).days // 7 for day in days if day.weekday() < WORKING_DAYS)
        return sorted(index for index, count in counts.items() if count == WORKING_DAYS)

    def _day(self, day: SemesterDay) -> datetime.date | None:
        if not self.start:
            return None
        into_week = 0 if day.weekday is None else (day.weekday - self.start.weekday()) % 7
        index = day.week - 1
        for off in self._weeks_off:
            index += off <= index
        return later(self.start, datetime.timedelta(weeks=index, days=into_week))

    def _at(self, day: datetime.date, time: datetime.time) -> datetime.datetime:
        """Combines a day and a time. If a clock change makes that ambiguous, the later one wins."""
        zone = time.tzinfo or self.timezone or ANYWHERE_ON_EARTH
        moment = datetime.datetime.combine(day, time, zone)
        return max(moment, moment.replace(fold=1), key=datetime.datetime.timestamp)


def day_of(when: datetime.date) -> datetime.date:
    return when.date() if isinstance(when, datetime.datetime) else when


def unless_never(when: datetime.date | None) -> datetime.date | None:
    """The calendar's first and last years stand for "always" and "never": no dates to show."""
    return when if when and datetime.MINYEAR < when.year < datetime.MAXYEAR else None


def later(day: datetime.date, by: datetime.timedelta) -> datetime.date | None:
    """`day + by`, or None if that is out of `datetime`'s range."""
    try:
        return day + by
    except OverflowError:
        return None
