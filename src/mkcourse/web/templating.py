"""Jinja templates. A course replaces `templates/NAME` with its own `overrides/mkcourse/NAME`."""

import datetime
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import (
    BytecodeCache,
    Environment,
    FileSystemLoader,
    MemcachedBytecodeCache,
    StrictUndefined,
)
from markupsafe import Markup

from mkcourse.cache import Cache, digest

FOLDER = Path(__file__).parent


def bytecode_cache(folder: Path) -> BytecodeCache:
    """A disk cache of compiled templates: compiling is much of a build with no changes."""
    return MemcachedBytecodeCache(_CompiledTemplates(folder))  # type: ignore[arg-type]


def _time_of_day(when: datetime.date) -> str:
    """As in "17:00 CET"; empty for a whole day."""
    if not isinstance(when, datetime.datetime):
        return ""
    zone = when.tzname() or ""  # many zones have no name but their offset, such as "-03"
    return f"{when:%H:%M} {'UTC' * zone.startswith(('+', '-'))}{zone}"


class _CompiledTemplates(Cache):
    """A `Cache` with the interface of memcached. Jinja itself checks for a changed source."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, version=lambda: jinja2.__version__)

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        self.put(key, value)


class Templates:
    """Our templates under the course's overrides, with escaping on and `words` as a global."""

    def __init__(
        self, overrides: Path | None, words: Mapping[str, str], compiled: Path | None = None
    ) -> None:
        self.words = words
        self.folders = [*([overrides] if overrides else []), FOLDER / "templates"]
        self._environment = Environment(
            loader=FileSystemLoader(self.folders, encoding="utf-8-sig"),
            bytecode_cache=bytecode_cache(compiled) if compiled else None,
            autoescape=True,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=StrictUndefined,
        )
        self._environment.globals["words"] = words
        self._environment.filters |= {
            "date": self._date,
            "day": self._day,
            "weekday": self._weekday,
            "time_of_day": _time_of_day,
        }

    def render(self, template: str, /, **values: Any) -> Markup:
        return Markup(self._environment.get_template(template).render(values))

    def macros(self, template: str) -> Any:
        """A template's macros, as functions. Calling one is much quicker than `render`."""
        return self._environment.get_template(template).module

    def _date(self, when: datetime.date) -> str:
        """As in "12 February 2027, 17:00 CET"."""
        day = self.words["date"].format(day=when.day, month=self._month(when), year=when.year)
        return ", ".join(filter(None, [day, _time_of_day(when)]))

    def _day(self, when: datetime.date) -> str:
        """As in "Fri 12 February"."""
        weekday, month = self._weekday(when), self._month(when)
        return self.words["day"].format(weekday=weekday, day=when.day, month=month)

    def _month(self, when: datetime.date) -> str:
        return self.words["months"].split()[when.month - 1]

    def _weekday(self, when: datetime.date) -> str:
        return self.words["weekdays"].split()[when.weekday()]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all templates and words, for the key of a cached result that holds HTML."""
        files = [file for folder in self.folders for file in sorted(folder.rglob("*"))]
        return digest(repr(self.words), *map(Path.read_bytes, filter(Path.is_file, files)))
