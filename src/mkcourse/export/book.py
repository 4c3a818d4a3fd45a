"""Prints the book. A first, blank print tells which page everything is on."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mkcourse.export.chromium import Viewer
from mkcourse.export.pdf import as_pdf
from mkcourse.findings import CannotRun
from mkcourse.linking.book_parts import Part
from mkcourse.linking.site import Site
from mkcourse.views.book.files import BOOK_SCRIPT
from mkcourse.views.downloads.pdfs import file_name

if TYPE_CHECKING:
    from playwright.sync_api import Page as Tab

MAX_PRINTS = 4  # filling in the numbers can move a line, in a book of over 999 pages

_READY = "main:not([hidden])"
_CALL = f"async ([name, ...values]) => (await import('/{BOOK_SCRIPT}'))[name](...values)"


class Printed(NamedTuple):
    pdf: bytes
    warnings: list[str]


class Pagination(NamedTuple):
    pages: dict[str, int]  # by an element's id, from 1
    length: int


def show_book(chromium: Viewer, html: str) -> "Tab":
    return chromium.open("", html, _READY, on_paper=True)


def print_book(chromium: Viewer, html: str) -> Printed:
    tab = show_book(chromium, html)
    fitted = tab.evaluate(_CALL, ["fit"])
    tab.evaluate(_CALL, ["showInk", False])
    expected = _pagination(tab.pdf(prefer_css_page_size=True), fitted["ids"])
    tab.evaluate(_CALL, ["showInk", True])
    for _ in range(MAX_PRINTS):
        tab.evaluate(_CALL, ["number", *expected])
        pdf = as_pdf(tab)
        if (found := _pagination(pdf, fitted["ids"])) == expected:
            missing = dict.fromkeys(fitted["missing"])
            return Printed(pdf, [f"The book lacks the picture {url}." for url in missing])
        expected = found
    raise CannotRun("The book's page numbers change each time that they are filled in.")


def default_file(site: Site, parts: Sequence[Part]) -> Path:
    """An instructor's book, and one of some `parts`, never take the whole book's name."""
    edition = ["instructor"] if site.project.audience == "instructor" else []
    name = "-".join(["book", *(part.names[0] for part in parts), *edition])
    return Path("pdf", f"{file_name(name)}.pdf")


def refuse_to_publish(site: Site, file: Path) -> None:
    """Raises `CannotRun` if an instructor's book would be among the files that a build copies."""
    project = site.project
    docs = (project.root / project.docs).resolve()
    if project.audience == "instructor" and file.resolve().is_relative_to(docs):
        uri = file.resolve().relative_to(docs).as_posix()
        if not project.is_excluded(uri):
            raise CannotRun(
                f"{file} is in the docs folder, so the next build would publish the instructor's "
                "book. Name another place with `--output`, or list it under `exclude_docs`."
            )


def _pagination(pdf: bytes, ids: Iterable[str]) -> Pagination:
    """Chromium writes a named destination for each id that a link leads to."""
    from pypdfium2 import PdfDocument, raw

    with closing(PdfDocument(pdf)) as document:
        places = {name: raw.FPDF_GetNamedDestByName(document, name.encode()) for name in ids}
        pages = {
            n: raw.FPDFDest_GetDestPageIndex(document, at) + 1 for n, at in places.items() if at
        }
        return Pagination(pages, len(document))
