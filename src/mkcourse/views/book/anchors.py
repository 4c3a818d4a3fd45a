"""Gives the ids of many pages new ones that are unique in the book, and makes links follow."""

import re
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborNode

from mkcourse.course.model import Page
from mkcourse.linking.site import Site

Place = tuple[Page | None, str]
"""An anchor of a page, or its top for "". The bibliography's anchors belong to no page."""

_NAME_IDS = ("aria-labelledby", "aria-describedby", "for", "headers")
_IN_SVG = re.compile(r"""(?<=^#).+|(?<=url\(#)[^)]+|(?<=url\(["']#)[^"']+""")
_IN_CSS = re.compile(r"(?<=#)[\w-]+")


class Anchors:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._pages = {page.file: page for page in site.pages}
        self._ids: dict[Place, str] = {}
        self._numbers = count(1)
        self._trees: list[tuple[Page | None, LexborNode]] = []

    def new_id(self, *places: Place) -> str:
        """An id for the element that links to these places should lead to."""
        new = f"book-{next(self._numbers)}"
        for place in places:
            self._ids.setdefault(place, new)
        return new

    def add(self, page: Page | None, root: LexborNode) -> None:
        """Renames the ids of some of a page's HTML."""
        for element in root.css("a[name]:not([id])"):
            element.attrs["id"] = element.attrs["name"] or ""
        for element in root.css("[id]"):
            place = page, element.id or ""
            element.attrs["id"] = self._ids.get(place) or self.new_id(place)
        self._trees.append((page, root))

    def linked(self) -> set[Place]:
        """The places that the HTML so far links to."""
        return {place for _, _, place in self._links() if place}

    def resolve(self) -> None:
        """Leads each link into the book; failing that to the site, if it has an address."""
        for link, url, place in list(self._links()):
            page, anchor = place or (None, "")
            nearest = [(page, anchor), (None, anchor), (page, "")] if place else []
            if found := next(filter(None, map(self._ids.get, nearest)), None):
                link.attrs["href"] = f"#{found}"
            elif outside := self._site.project.absolute(url[1:]):
                link.attrs["href"] = outside
            else:
                del link.attrs["href"]
        for page, root in self._trees:
            self._follow_ids(page, root)

    def _links(self) -> Iterator[tuple[LexborNode, str, Place | None]]:
        """Each link within the site, its URL from the root, and its place if that is in a page."""
        for page, root in self._trees:
            for link in root.css("a[href]"):
                href = link.attrs["href"] or ""
                if re.match(r"\s*(//|[a-zA-Z][\w+.-]*:)", href):
                    continue
                url = urljoin(f"/{page.url if page else ''}", href)
                parts = urlsplit(url)
                path = unquote(parts.path)[1:]
                there = self._pages.get(path) or self._pages.get(f"{path}index.html")
                yield link, url, (there, unquote(parts.fragment)) if there else None

    def _follow_ids(self, page: Page | None, root: LexborNode) -> None:
        """Renames ids in the styles and attributes that name them, such as an SVG's `clip-path`."""

        def renamed(old: str) -> str:
            return self._ids.get((page, old), old)

        for name in _NAME_IDS:
            for element in root.css(f"[{name}]"):
                element.attrs[name] = " ".join(map(renamed, (element.attrs[name] or "").split()))
        for sheet in (text for style in root.css("style") if (text := style.first_child)):
            sheet.replace_with(_IN_CSS.sub(lambda old: renamed(old[0]), sheet.text()))
        for element in root.css("svg :not(a)"):
            for name, value in element.attributes.items():
                if value and (name.endswith("href") or "url(" in value):
                    element.attrs[name] = _IN_SVG.sub(lambda old: renamed(old[0]), value)
