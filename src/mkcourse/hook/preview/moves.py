"""Where a renamed page has gone, so that a browser that shows it can follow."""

from typing import NamedTuple

from mkcourse.course.model import Page
from mkcourse.linking.site import Site


class _Traits(NamedTuple):
    """What a page may keep when it is renamed, the most telling first."""

    text: str
    title: str
    id: str


class Moves:
    """A rename may arrive as a deletion and a creation, in either order and far apart."""

    def __init__(self) -> None:
        self._gone: dict[str, tuple[_Traits, frozenset[str]]] = {}  # with the pages then beside it

    def note(self, before: Site, after: Site) -> None:
        then, now = (frozenset(page.file for page in site.pages) for site in (before, after))
        for page in before.pages:
            if page.file not in now:
                self._gone[page.file] = _traits(before, page), then

    def destination(self, site: Site, uri: str) -> str | None:
        """The address, from the site's root, of the page that was written at `uri`."""
        if uri not in self._gone:
            return None
        old, neighbours = self._gone[uri]

        def likeness(page: Page) -> tuple[bool, ...]:
            new, is_new = _traits(site, page), page.file not in neighbours
            is_copy = bool(old.text) and (new.text, new.title) == (old.text, old.title)
            return (is_copy, *(is_new and a == b != "" for a, b in zip(old, new, strict=True)))

        best = max(site.pages, key=likeness, default=None)
        return best.url if best and best.file != uri and any(likeness(best)) else None


def _traits(site: Site, page: Page) -> _Traits:
    text = "".join(span.text for span in site.documents[page.path].page_source.body)
    return _Traits(text.strip(), page.title, page.id)
