"""How long a page takes. A module that does not say takes as long as its lessons."""

import re
from collections.abc import Iterable, Mapping

from mkcourse.course.model import Page
from mkcourse.linking.site import Site

_AMOUNT = r"([0-9]{1,4}(?:[.,][0-9]{1,2})?)"
_DURATION = re.compile(
    rf"(?:{_AMOUNT} ?(?:h|hrs?|hours?)\.?,? ?)?(?:{_AMOUNT} ?(?:m|mins?|minutes?)\.?)?", re.I
)


def listed_lessons(site: Site, pages: Iterable[Page]) -> list[Page]:
    return [page for page in pages if page.traits.is_lesson and site.privacy.is_listed(page)]


def time_of(site: Site, page: Page) -> str:
    """A page's study time as text: its `time`, or for a module the total of its lessons."""
    if not site.privacy.is_described(page):
        return ""
    if page.front.time or page.kind != "module":
        return page.front.time
    total = minutes_of(site, page)
    return _in_words(total, site.words) if total else ""


def minutes_of(site: Site, page: Page) -> int:
    """A page's study time in minutes; 0 if it is unknown, or if any lesson's in a module is."""
    if not site.privacy.is_described(page):
        return 0
    if page.front.time or page.kind != "module":
        found = _DURATION.fullmatch(" ".join(page.front.time.split()))
        hours, minutes = (
            (float(n.replace(",", ".")) for n in found.groups("0")) if found else (0, 0)
        )
        return round(60 * hours + minutes)
    each = [minutes_of(site, page) for page in listed_lessons(site, site.course.members(page))]
    return sum(each) if all(each) else 0


def _in_words(total: int, words: Mapping[str, str]) -> str:
    amounts = zip(("hours", "minutes"), divmod(total, 60), strict=True)
    return " ".join(words[unit].format(count=count) for unit, count in amounts if count)
