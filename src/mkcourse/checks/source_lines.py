"""The lines that findings point at."""

from functools import cache

from mkcourse.files import read_text
from mkcourse.findings import InputError, Location
from mkcourse.linking.site import Site

_LARGEST_MEGABYTES = 20


class SourceLines:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._lines = cache(self._read)

    def up_to(self, at: Location, count: int) -> list[str]:
        """The last `count` lines that end with the one at `at`; none if there is no such line."""
        lines = self._lines(at.path, at.cell)
        return lines[max(at.line - count, 0) : at.line] if at.line and at.line <= len(lines) else []

    def _read(self, path: str, cell: int | None) -> list[str]:
        if cell and path in self._site.documents:
            cells = self._site.documents[path].cells
            return next((c.source.split("\n") for c in cells if c.number == cell), [])
        try:
            return read_text(self._site.project.root, path, _LARGEST_MEGABYTES).split("\n")
        except InputError:
            return []
