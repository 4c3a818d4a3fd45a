"""Starts the browser, and answers its requests straight from the `Site`."""

import mimetypes
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.findings import CannotRun
from mkcourse.linking.site import Site
from mkcourse.views.outputs import Source, output_at
from mkcourse.views.page import write_page

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright, Route
    from playwright.sync_api import Page as Tab

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_ORIGIN = "http://course.invalid/"  # no such host can exist; we answer its requests ourselves
_DOCUMENT = '<!doctype html><meta charset="utf-8"><title>{}</title><body>{}'
_WAIT_FOR_PICTURES_AND_FONTS = """async () => {
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  await document.fonts.ready;
}"""


@contextmanager
def deck_viewer(site: Site, *, online: bool) -> Iterator[Callable[[Page], "Tab"]]:
    """Yields a function that opens a deck in a browser tab, with every slide at full size.

    Pictures from other hosts are fetched only if `online`, and nothing else ever is.
    """
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise CannotRun("This needs Playwright. Run `pip install playwright`.") from None
    decks: dict[str, bytes] = {}

    def answer(route: "Route") -> None:
        request = route.request
        path = unquote(urlsplit(request.url).path)[1:]
        if not request.url.startswith(_ORIGIN):
            route.continue_() if online and request.resource_type == "image" else route.abort()
        elif (source := decks.get(path) or _source(site, path)) is None:
            route.fulfill(status=404)
        else:
            kind = "text/javascript" if path.endswith("js") else mimetypes.guess_type(path)[0]
            body = source if isinstance(source, bytes) else source.read_bytes()
            route.fulfill(body=body, content_type=kind or "text/html")

    def show(page: Page) -> "Tab":
        html = Markup(_DOCUMENT).format(page.full_title, write_page(site, page).html)
        decks[unquote(page.url)] = html.encode()
        tab.goto(f"{_ORIGIN}{page.url}?view=sheets")
        tab.wait_for_selector("course-deck[ready]:not(:has(course-slider:not([ready])))")
        tab.evaluate(_WAIT_FOR_PICTURES_AND_FONTS)
        return tab

    try:
        with sync_playwright() as playwright, _launch(playwright) as browser:
            tab = browser.new_page(viewport={"width": 1400, "height": 900})
            tab.route("**/*", answer)
            yield show
    except Error as error:
        raise CannotRun(f"Chromium failed: {error.message.splitlines()[0]}") from None


def _launch(playwright: "Playwright") -> "Browser":
    own = playwright.chromium.executable_path
    path = own if Path(own).exists() else next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        raise CannotRun("This needs Chromium. Install it, or run `playwright install chromium`.")
    return playwright.chromium.launch(executable_path=path)


def _source(site: Site, uri: str) -> Source | None:
    """The file at a path of the site: one of our outputs, or else one of the theme's overrides."""
    source = output_at(site, uri)
    return site.derived(_override_files).get(uri) if source is None else source


def _override_files(site: Site) -> dict[str, Path]:
    folder = site.project.overrides
    return {f.relative_to(folder).as_posix(): f for f in folder.rglob("*") if f.is_file()}
