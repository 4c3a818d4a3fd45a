"""Reads the `breaks` setting: the holidays and reading weeks of a term."""

import datetime
from dataclasses import dataclass
from typing import Any

from mkcourse.course.dates import read_day

LONGEST_DAYS = 366
_FORM = "Write each as `{name: Reading week, from: 2027-02-08, to: 2027-02-14}`."


@dataclass(frozen=True, slots=True)
class Break:
    name: str
    first: datetime.date
    last: datetime.date

    @property
    def days(self) -> list[datetime.date]:
        ordinals = range(self.first.toordinal(), self.last.toordinal() + 1)
        return list(map(datetime.date.fromordinal, ordinals))


def read_breaks(value: Any) -> tuple[Break, ...]:
    """In the order of their first days. Raises `ValueError`, with a message for the author."""
    breaks = map(_read_break, value if isinstance(value, list) else [value])
    return tuple(sorted(breaks, key=lambda each: each.first))


def _read_break(value: Any) -> Break:
    if not isinstance(value, dict):
        raise ValueError(f"`{value}` is not a break. {_FORM}")
    if any(isinstance(text, bool) for text in value.values()):
        raise ValueError('YAML reads a word such as `Off` as true or false. Put it in "quotes".')
    typed = {str(key).lower(): str(text or "").strip() for key, text in value.items()}
    if unknown := sorted(typed.keys() - {"name", "from", "to"}):
        raise ValueError(f"`{unknown[0]}` means nothing in a break. {_FORM}")
    if missing := [key for key in ("name", "from") if not typed.get(key)]:
        raise ValueError(f"A break has no `{missing[0]}`. {_FORM}")
    name, first, last = typed["name"], _day(typed["from"]), _day(typed.get("to") or typed["from"])
    if last < first:
        raise ValueError(f"`{name}` ends on {last}, before it begins on {first}.")
    if (last - first).days >= LONGEST_DAYS:
        raise ValueError(f"`{name}` lasts over a year, from {first} to {last}.")
    return Break(name, first, last)


def _day(text: str) -> datetime.date:
    if "week" in text.lower():
        raise ValueError(f"Weeks are counted around breaks, so write a date for `{text}`.")
    return read_day(text)
