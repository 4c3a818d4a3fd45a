"""Decks as PDF files, with a page for each slide."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from mkcourse.course.model import Page
from mkcourse.export.chromium import deck_viewer
from mkcourse.findings import CannotRun, did_you_mean
from mkcourse.linking.site import Site

if TYPE_CHECKING:
    from playwright.sync_api import Page as Tab

_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')
# On paper, a link to another page needs the site's real address; without one it is plain text.
_PUBLISH_LINKS = """(site) => {
  for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
    if (link.origin !== location.origin) continue;
    if (site) link.href = site + link.href.slice(link.origin.length);
    else link.removeAttribute("href");
  }
}"""
_PDF_DATE = re.compile(rb"/(?:CreationDate|ModDate) \(D:[^)]*\)")
_BLANKED_DATES = re.compile(rb"/Producer \(Skia/PDF[^)]*\)\s+ {30}")


def decks_named(site: Site, ids: Sequence[str]) -> list[Page]:
    """The decks with these ids, or all published decks if there are none. Raises `CannotRun`."""
    decks = [_deck_named(site, name) for name in ids] or [*site.derived(_file_names)]
    if not decks:
        raise CannotRun("There is no published page with `kind: deck`.")
    return list(dict.fromkeys(decks))


def _deck_named(site: Site, name: str) -> Page:
    """The deck with this id or, since decks may share an id, with this name of a PDF file."""
    names = site.derived(_file_names)
    found = [page for page in site.course.candidates(name) if page in names]
    if len(found) == 1:
        return found[0]
    if deck := next((page for page in names if names[page].casefold() == name.casefold()), None):
        return deck
    if found:
        choices = "`, `".join(names[page] for page in found)
        raise CannotRun(f"`{name}` is the id of several decks. Use one of: `{choices}`.")
    hint = did_you_mean(name, names.values(), "Is it a draft, or unreleased?")
    raise CannotRun(f"There is no published deck `{name}`. {hint}")


def _file_names(site: Site) -> dict[Page, str]:
    """A file name for each published deck, without a suffix, and unique even ignoring case."""
    names: dict[Page, str] = {}
    taken: set[str] = set()
    for page in filter(site.privacy.is_shown, site.course.of_kind("deck")):
        stem = _NOT_IN_FILE_NAMES.sub("-", site.course.key(page)).strip("-. ") or "deck"
        numbered = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        names[page] = next(name for name in numbered if name.casefold() not in taken)
        taken.add(names[page].casefold())
    return names


def write_pdfs(site: Site, decks: Sequence[Page], folder: Path) -> Iterator[Path]:
    """Writes and yields each deck's PDF. Writes none if any would replace an author's own file."""
    files = {page: folder / f"{site.derived(_file_names)[page]}.pdf" for page in decks}
    if others := [str(f) for f in files.values() if os.path.lexists(f) and not _is_exported(f)]:
        raise CannotRun(
            f"This would overwrite {', '.join(others)}, which mkcourse did not write, or which "
            "was edited since. Move it, or name another folder with `--output`."
        )
    with deck_viewer(site, online=True) as show:
        for page, file in files.items():
            _write_atomically(file, _as_pdf(show(page), site.project.site_url))
            yield file


def _is_exported(file: Path) -> bool:
    """Whether `_as_pdf` wrote this file and no editor has rewritten or appended to it since."""
    try:
        data = file.read_bytes()
    except OSError:
        return False
    return bool(_BLANKED_DATES.search(data)) and data.count(b"\nstartxref") == 1


def _write_atomically(file: Path, data: bytes) -> None:
    """Writes a file through a temporary one, so that a failure leaves it as it was."""
    real = file.resolve()
    partial = real.with_name(f".{real.name}.partial")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(real)
    except OSError as error:
        raise CannotRun(f"{file} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _as_pdf(tab: "Tab", site_url: str) -> bytes:
    tab.evaluate(_PUBLISH_LINKS, site_url.rstrip("/"))
    pdf = tab.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
    # Blanks of the same length keep the file's offsets right, and its bytes the same each time.
    return _PDF_DATE.sub(lambda date: b" " * len(date[0]), pdf)
