"""The PDFs that a site offers. Each is cached with a digest of every file that it was made from."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.course.project import BOOK_PDF
from mkcourse.export.book import Printed, print_book
from mkcourse.export.chromium import Viewer, file_at, viewer
from mkcourse.export.decks import deck_html, print_deck
from mkcourse.linking.book_parts import book_parts
from mkcourse.linking.site import Site
from mkcourse.views.book.document import write_book
from mkcourse.views.downloads.pdfs import deck_pdfs


def pdf_downloads(site: Site, only: str = "") -> Iterator[tuple[str, Printed]]:
    """Each PDF, or `only` one, with its path in the site. An author's file at that path wins.

    Raises `CannotRun` if one has to be printed and there is no browser.
    """
    decks = site.derived(deck_pdfs)
    makers = {uri: partial(_deck, page=page) for page, uri in decks.items()}
    if site.settings.pdf_downloads:  # even with no chapter yet, since a page may link to it
        makers[BOOK_PDF] = partial(_book)
    with viewer(site.handed_out, online=True) as chromium:
        for uri, make in makers.items():
            if only in ("", uri) and site.project.in_docs(uri) not in site.files:
                yield uri, make(chromium)


def _book(chromium: Viewer) -> Printed:
    site = chromium.site
    html = write_book(site, site.derived(book_parts), site.settings.paper)
    return _cached(chromium, html, lambda: print_book(chromium, html))


def _deck(chromium: Viewer, page: Page) -> Printed:
    source = page.url + deck_html(chromium.site, page)
    return _cached(chromium, source, lambda: Printed(print_deck(chromium, page), []))


def _cached(chromium: Viewer, source: str, print_it: Callable[[], Printed]) -> Printed:
    site = chromium.site
    key = digest("pdf", site.project.site_url, source)
    known: tuple[dict[str, str | None], Printed] | None = site.cache.get(key)
    if known and known[0] == _digests(site, known[0]):
        return known[1]
    printed = print_it()
    if not chromium.asked_elsewhere:  # nothing tells us when another host's picture changes
        site.cache.put(key, (_digests(site, chromium.requested), printed))
    return printed


def _digests(site: Site, uris: Iterable[str]) -> dict[str, str | None]:
    files = ((uri, file_at(site, uri)) for uri in uris)
    return {uri: None if data is None else digest(data) for uri, data in files}
