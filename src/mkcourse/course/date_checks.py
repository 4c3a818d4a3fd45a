"""Finds typed dates that do not fit each other, or the course's `term_start`, breaks and zone."""

import datetime
from collections.abc import Collection, Iterator
from dataclasses import replace

from mkcourse.course.dates import SemesterDay, TypedDate
from mkcourse.course.model import Page
from mkcourse.course.project import Project
from mkcourse.course.semester import LAST_WEEK, WORKING_DAYS, Semester, day_of, later
from mkcourse.course.settings import locate_setting
from mkcourse.findings import Finding, Rule

NO_TERM_START = Rule("no-term-start", "error", "A date counts weeks, but the term has no start.")
NO_TIMEZONE = Rule("no-timezone", "note", "A date has a time of day, but no time zone.")
OTHER_TERM = Rule("other-term", "error", "The first week's typed date is not `term_start`.")
CLOCK_CHANGE = Rule(
    "clock-change", "warning", "The clocks skip or repeat a class's or deadline's time."
)
CLASS_IN_BREAK = Rule("class-in-break", "warning", "A lesson or deck is dated in a break.")
EARLY_BREAK = Rule("early-break", "warning", "A break is over before the term starts.")
SPLIT_BREAK = Rule("split-break", "note", "A week's break lies across two weeks of the term.")
DATE_ORDER = Rule(
    "date-order", "error", "An assignment is due before it is out, or after its solutions are."
)


def date_findings(project: Project, pages: Collection[Page], term: Semester) -> Iterator[Finding]:
    yield from _unfit_for_term(pages, term)
    yield from _unfit_breaks(project, term)
    for page in pages:
        yield from _clock_changes(page)
        yield from _class_in_break(page, term)
        yield from _out_of_order(page, term)


def _unfit_for_term(pages: Collection[Page], semester: Semester) -> Iterator[Finding]:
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
            if typed.time and not (typed.time.tzinfo or semester.timezone):
                message = f"`{typed}` is read as UTC-12, the last zone to reach that time."
                hint = "Set `extra.course.timezone` to your own, such as `Europe/Berlin`."
                yield NO_TIMEZONE.at(at, message, hint)


def _unfit_breaks(project: Project, term: Semester) -> Iterator[Finding]:
    for each in term.breaks:
        if term.start and (term.start - each.last).days > 7:  # week 0 may have one
            message = f"`{each.name}` ends on {each.last}, but `term_start` is {term.start}."
            hint = "Give it this term's dates, or remove it."
            yield EARLY_BREAK.at(locate_setting(project, "breaks"), message, hint)
        working = [day for day in each.days if day.weekday() < WORKING_DAYS]
        if len(working) >= WORKING_DAYS and all((term.week_of(day) or 0) > 0 for day in working):
            message = f"No week is all `{each.name}`, so the weeks are counted through it."
            hint = f"Weeks begin on {term.start:%A}s, as `term_start` does. Is that right?"
            yield SPLIT_BREAK.at(locate_setting(project, "breaks"), message, hint)


def _clock_changes(page: Page) -> Iterator[Finding]:
    """A release can safely take the later reading, but people have to keep these times."""
    for key, when in {"date": page.date, "due": page.deadline}.items():
        if isinstance(when, datetime.datetime):
            first, second = (when.replace(fold=fold).timestamp() for fold in (0, 1))
            if first != second:
                verb = "skip" if first > second else "repeat"
                message = f"The clocks {verb} {when:%H:%M} on {when.date()} in {when.tzinfo}."
                hint = "Choose another time, or add its offset, such as `+01:00`."
                yield CLOCK_CHANGE.at(page.locate(key), message, hint)


def _class_in_break(page: Page, term: Semester) -> Iterator[Finding]:
    for each in term.breaks:
        if page.traits.is_class and page.date and each.first <= day_of(page.date) <= each.last:
            message = f"{day_of(page.date)} is in `{each.name}`, when there are no classes."
            yield CLASS_IN_BREAK.at(page.locate("date"), message, "Move it to another day.")


def _out_of_order(page: Page, term: Semester) -> Iterator[Finding]:
    if not page.deadline:
        return
    due, end = page.front.deadline, term.end(page.deadline)
    if (out := page.handed_out) and term.timestamp(out) >= end:
        message = f"This is due by `{due}`, but is not out until {day_of(out)}."
        yield DATE_ORDER.at(page.locate("due"), message, "Correct one of the two dates.")
    if page.solutions and term.timestamp(page.solutions) < end:
        message = f"Solutions from `{page.front.solutions}` come before the deadline, `{due}`."
        hint = "Make it later. With no time, `solutions` is a day's start and `due` is its end."
        yield DATE_ORDER.at(page.locate("solutions"), message, hint)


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
