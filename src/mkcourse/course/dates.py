"""Reads a date as an author types it: `2027-05-10`, `10 May 2027 9am` or `week 4 Fri 17:00`."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass

HINT = "Write it as `2027-05-10`, `2027-05-10 17:00`, `week 4` or `week 4 Fri 17:00`."
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_NUMBERED_WEEK = r"(?:week|wk\.?) ?(?P<number>[0-9]{1,3})"
_WEEK_FIRST = re.compile(rf"{_NUMBERED_WEEK}(?:[ ,:]+(?:on )?(?P<weekday>[a-z]+)\.?)?", re.I)
_WEEKDAY_FIRST = re.compile(rf"(?P<weekday>[a-z]+)\.?[ ,]+(?:of |in )?{_NUMBERED_WEEK}", re.I)
_NOON = re.compile(r"(?:(?<= )(?<!week )(?<!wk )12(?::00)? ?|\b)(?:noon|midday)\b", re.I)
_MIDNIGHT = re.compile(r"\bmidnight\b|(?<![0-9:])24:00", re.I)
_TIME = re.compile(
    r"(?:,? at |, ?| |(?<=\d)T)(?P<hour>[0-9]{1,2})(?=:(?! )| ?[ap]\.?m)"
    r"(?::(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:\.[0-9]+)?)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>.*)",
    re.I,
)
_OFFSET = re.compile(r"(?:Z|UTC|GMT)?(?: ?([+-])([01]?[0-9])(?::?([0-5][0-9]))?)?", re.I)
_DAY, _YEAR = r"[0-9]{1,2}(?:st|nd|rd|th|\.)?", r",? [0-9]{4}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ONE_DAY = re.compile(
    rf".*{_NUMBERED_WEEK}.*|(?:(?:{'|'.join(day[:3] for day in WEEKDAYS)})[a-z]*,? )?"
    rf"(?:[0-9]+(?:[-/.][0-9]+){{2}}|(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}){_YEAR})",
    re.I,
)


@dataclass(frozen=True, slots=True)
class SemesterDay:
    """A day given by its week of the semester, as in `week 4 Fri`."""

    week: int
    weekday: int | None = None  # Monday is 0; None is the week's first day

    def __str__(self) -> str:
        name = "" if self.weekday is None else f" {WEEKDAYS[self.weekday][:3].title()}"
        return f"week {self.week}{name}"


@dataclass(frozen=True, slots=True)
class TypedDate:
    """A date as the author typed it. `Semester.resolve` turns it into a calendar date."""

    day: datetime.date | SemesterDay
    time: datetime.time | None = None  # it has a zone only if an offset was typed

    def __str__(self) -> str:
        return f"{self.day} {self.time:%H:%M%z}" if self.time else str(self.day)


NEVER = TypedDate(datetime.date.max)


def read_date(text: str) -> TypedDate:
    """Parses a day and an optional time. Raises `ValueError`, with a message for the author."""
    text, time = _NOON.sub("12:00", " ".join(text.split())), None
    if found := _MIDNIGHT.search(text):
        raise ValueError(
            f"`{found[0]}` is not a time of one day. A day begins at `00:00` and ends at `23:59`."
        )
    if found := _TIME.search(text):
        text, time = text[: found.start()], _time(found)
    counts_weeks = re.search("week|wk", text, re.I)
    return TypedDate(_term_day(text) if counts_weeks else read_day(text), time)


def names_a_day(text: str) -> bool:
    """Whether `text` is meant as one day, right or wrong, unlike "Spring 2027" or "3-5 May"."""
    return bool(_ONE_DAY.fullmatch(_TIME.sub("", " ".join(text.split()))))


def read_day(text: str) -> datetime.date:
    """A day of the calendar, with no time. Raises `ValueError`, with a message for the author."""
    with suppress(ValueError):
        return datetime.date.fromisoformat(text)

    from dateutil.parser import parse, parserinfo

    if parserinfo().weekday(text) is not None:
        raise ValueError(f"`{text}` does not say which week.")

    year_first = bool(re.match(r"\D*\d{4}", text))
    try:
        # Read both ways round, and against two defaults to see which parts were typed.
        first, second = (
            parse(text, default=datetime.datetime(n, n, n, n), ignoretz=True) for n in (1, 3)
        )
        swapped = parse(text, default=first, dayfirst=not year_first, ignoretz=True).date()
    except (ValueError, OverflowError):
        raise ValueError(f"`{text}` is not a day of the calendar.") from None
    day = first.date()
    if day != second.date() or not re.search(r"\d{4}", text):
        raise ValueError(f"`{text}` needs a day, a month and a year of four digits.")
    if first.hour == second.hour:
        raise ValueError(f"`{text}` has more in it than a day.")
    if day != swapped:
        raise ValueError(f"`{text}` could be {day:%d %B} or {swapped:%d %B}.")
    if {parserinfo().weekday(word) for word in re.findall("[A-Za-z]+", text)} - {
        None,
        day.weekday(),
    }:
        raise ValueError(f"`{text}` has the wrong weekday: {day} is a {day:%A}.")
    return day


def _term_day(text: str) -> SemesterDay:
    found = _WEEK_FIRST.fullmatch(text) or _WEEKDAY_FIRST.fullmatch(text)
    if not found:
        raise ValueError(f"`{text}` is not a week's number, or that and a weekday.")
    if not (name := found["weekday"]):
        return SemesterDay(int(found["number"]))
    start = name.lower().removesuffix("s") or name.lower()  # as in "Weds"
    meant = [weekday for weekday in WEEKDAYS if weekday.startswith(start)]
    if len(meant) > 1:
        raise ValueError(f"`{name}` could be {' or '.join(map(str.title, meant))}.")
    if not meant:
        raise ValueError(f"`{name}` is not a weekday.")
    return SemesterDay(int(found["number"]), WEEKDAYS.index(meant[0]))


def _time(found: re.Match[str]) -> datetime.time:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half = (found["half"] or "").lower()
    if hour not in (range(1, 13) if half else range(24)) or max(minute, second) > 59:
        raise ValueError(f"`{found.string[found.start('hour') :]}` is not a time of day.")
    if half:
        hour = hour % 12 + 12 * (half == "p")
    return datetime.time(hour, minute, second, tzinfo=_offset(found["zone"]))


def _offset(text: str) -> datetime.timezone | None:
    """Parses a UTC offset. Abbreviations are refused: `CST` and `IST` each name three zones."""
    if not text:
        return None
    found = _OFFSET.fullmatch(text)
    if not found:
        raise ValueError(
            f"`{text}` cannot follow a time. A time is in the course's `timezone`, "
            "unless it has an offset such as `+01:00`."
        )
    sign, hours, minutes = found.groups("0")
    offset = datetime.timedelta(hours=int(hours), minutes=int(minutes))
    return datetime.timezone(-offset if sign == "-" else offset)
