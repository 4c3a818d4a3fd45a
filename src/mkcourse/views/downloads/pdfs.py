"""The names of the book's and the decks' PDF files, and their places in a site that has them."""

import re
from itertools import count
from urllib.parse import quote

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.course.project import BOOK_PDF
from mkcourse.linking.book_parts import book_parts
from mkcourse.linking.site import Site
from mkcourse.views.writers.base import Writer

_DECKS_FOLDER = "course-slides"
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')


def file_name(text: str) -> str:
    return _NOT_IN_FILE_NAMES.sub("-", text).strip("-. ")


def deck_file_names(site: Site) -> dict[Page, str]:
    """A file name for each published deck, without a suffix, and unique even ignoring case."""
    names: dict[Page, str] = {}
    taken: set[str] = set()
    for page in filter(site.privacy.is_shown, site.course.of_kind("deck")):
        stem = file_name(site.course.key(page)) or "deck"
        numbered = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        names[page] = next(name for name in numbered if name.casefold() not in taken)
        taken.add(names[page].casefold())
    return names


def deck_pdfs(site: Site) -> dict[Page, str]:
    """The path in the site of each deck's PDF, if the site offers them."""
    if not site.settings.pdf_downloads:
        return {}
    names = site.handed_out.derived(deck_file_names)
    return {page: f"{_DECKS_FOLDER}/{name}.pdf" for page, name in names.items()}


def deck_pdf_url(writer: Writer) -> str:
    uri = writer.site.derived(deck_pdfs).get(writer.page)
    return writer.url(quote(uri)) if uri else ""


def book_offer(writer: Writer) -> Markup:
    """A link to the book, for the home page and each module's page."""
    site, page = writer.site, writer.page
    is_offered = site.settings.pdf_downloads and (
        page.kind == "module" or page.file == "index.html"
    )
    if not is_offered or not site.handed_out.derived(book_parts):
        return Markup()
    name = f"{file_name(site.project.name)}.pdf"
    return writer.render("downloads/book.html", href=writer.url(BOOK_PDF), name=name)
