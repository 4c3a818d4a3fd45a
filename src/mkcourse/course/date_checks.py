"""Finds typed dates that do not fit the course's `term_start` and `timezone`."""

import datetime
from collections.abc import Collection, Iterator
from dataclasses import replace

from mkcourse.course.dates import SemesterDay, TypedDate
from mkcourse.course.model import Page
from mkcourse.course.semester import Semester, later
from mkcourse.findings import Finding, Rule

NO_TERM_START = Rule("no-term-start", "error", "A date counts weeks, but the term has no start.")
NO_TIMEZONE = Rule("no-timezone", "note", "A release has a time of day, but no time zone.")
OTHER_TERM = Rule("other-term", "error", "The first week's typed date is not `term_start`.")

LAST_WEEK = 99  # a date beyond it stands for "never", and belongs to no term


def date_findings(pages: Collection[Page], semester: Semester) -> Iterator[Finding]:
    first_day = _first_typed_day(pages)
    for page in pages:
        for key, typed in page.front.typed_dates().items():
            at = page.locate(key)
            if isinstance(typed.day, SemesterDay) and not semester.start:
                message = f"`{typed}` is counted from `term_start`, which is not set."
                hint = "Set `extra.course.term_start` to the first day of week 1, or write a date."
                yield NO_TERM_START.at(at, message, hint)
            if semester.start and first_day and (moved := _moved(typed, first_day, semester.start)):
                message = (
                    f"The first week is dated {first_day} but `term_start` is {semester.start}, "
                    f"which does not move `{typed}`."
                )
                hint = f"To follow the term, write `{key}: {moved}`. Or remove `term_start`."
                yield OTHER_TERM.at(at, message, hint)
            if key == "release" and typed.time and not (typed.time.tzinfo or semester.timezone):
                message = f"`{typed}` is read as UTC-12, the last zone to reach that time."
                hint = "Set `extra.course.timezone` to your own, such as `Europe/Berlin`."
                yield NO_TIMEZONE.at(at, message, hint)


def _first_typed_day(pages: Collection[Page]) -> datetime.date | None:
    """The calendar date typed in the first week numbered 1 or more; week 0 may precede the term."""
    typed = next((page.front.date for page in pages if page.kind == "week" and page.number), None)
    return typed.day if typed and isinstance(typed.day, datetime.date) else None


def _moved(typed: TypedDate, first_day: datetime.date, start: datetime.date) -> TypedDate | None:
    """`typed` moved from a term that began on `first_day` to one on `start`; None if it stays."""
    if isinstance(typed.day, SemesterDay) or first_day == start:
        return None
    weeks, days = divmod((typed.day - first_day).days, 7)
    if weeks >= LAST_WEEK:
        return None
    if weeks < -1:
        day = later(typed.day, start - first_day)
        return replace(typed, day=day) if day else None
    return replace(
        typed, day=SemesterDay(weeks + 1, (start.weekday() + days) % 7 if days else None)
    )
