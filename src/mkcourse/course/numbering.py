"""Numbers the pages of each kind, and keeps a typed number out of their titles."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mkcourse.course.front_matter import FrontMatter
from mkcourse.course.kinds import NUMBERED_KINDS


class TypedNaming(NamedTuple):
    """A page's title and number as typed: in its front matter, its heading and `nav:`."""

    front: FrontMatter
    heading: str
    nav_title: str

    @property
    def titles(self) -> tuple[str, str, str]:
        return self.front.title, self.heading, self.nav_title


class Naming(NamedTuple):
    """A page's derived number, label and titles, as in `Page`. The title may be empty."""

    number: int | None
    label: str
    title: str
    nav_title: str


def name_pages(
    pages: Mapping[str, TypedNaming], drafts: set[str], words: Mapping[str, str]
) -> dict[str, Naming]:
    """Numbers and titles for `pages`, which are by path and in reading order.

    Drafts are not counted, so that the preview's numbers are the published ones.
    """
    numbers: dict[str, int | None] = {}
    for kind in NUMBERED_KINDS:
        typed = {
            path: _typed_number(page, words[kind])
            for path, page in pages.items()
            if page.front.kind == kind and page.front.is_numbered and path not in drafts
        }
        numbers.update(zip(typed, fill_numbers(list(typed.values())), strict=True))
    return {path: _naming(page, numbers.get(path), words) for path, page in pages.items()}


def fill_numbers(typed: Sequence[int | None]) -> Iterator[int | None]:
    """Numbers a sequence: a typed number stays, and each None gets the next free number.

    A None stays None if a later page has typed that number.
    """
    reserved, used, last = set(typed), set(), 0
    for number in typed:
        if number is None:
            number = last + 1
            while number in used:
                number += 1
            if number in reserved:
                yield None
                continue
        used.add(last := number)
        yield number


def split_label(title: str, label: str) -> tuple[int | None, str]:
    """Splits "Module 16. Reward" into (16, "Reward"); (None, title) if it has no such label."""
    typed = re.match(rf"{re.escape(label)}\s+([0-9]{{1,6}})(?!\.?\w)[\s.:–—-]*", title, re.I)
    return (int(typed[1]), title[typed.end() :]) if typed else (None, title)


def _typed_number(page: TypedNaming, word: str) -> int | None:
    numbers = [page.front.number, *(split_label(title, word)[0] for title in page.titles)]
    return next((number for number in numbers if number is not None), None)


def _naming(page: TypedNaming, number: int | None, words: Mapping[str, str]) -> Naming:
    kind, as_typed = page.front.kind or "", next(filter(None, page.titles), "")
    if kind not in NUMBERED_KINDS or not page.front.is_numbered:
        return Naming(None, "", as_typed, page.nav_title)
    titles = [split_label(title, words[kind])[1] for title in page.titles]
    title = next(filter(None, titles), "")
    if number is None:
        return Naming(None, "", title, page.nav_title)
    label = words["numbered"].format(label=words[kind], number=number)
    return Naming(number, label, title or (label if as_typed else ""), titles[-1])
