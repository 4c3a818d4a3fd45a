"""Finds pictures that are far wider than they are shown."""

from collections.abc import Iterator

from mkcourse.checks import Checks
from mkcourse.course.model import Page
from mkcourse.findings import Finding, Rule
from mkcourse.linking.site import Site
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup.nodes import Url

LARGE_PICTURE = Rule("large-picture", "note", "A picture is far larger than it is shown.")

COLUMN_PIXELS, SLIDE_PIXELS = 800, 1280
TIMES_TOO_WIDE = 3  # twice is right for sharp screens


def sizes(site: Site, page: Page) -> Iterator[Finding]:
    for link, _ in site.nodes(page, Url):
        target = site.urls.resolve(link) if link.shown_width is not None else None
        if not isinstance(target, InternalUrl) or not target.path or target.path.endswith(".svg"):
            continue
        import imagesize

        shown = link.shown_width or (SLIDE_PIXELS if page.kind == "deck" else COLUMN_PIXELS)
        try:
            width = imagesize.get(site.project.root / target.path)[0]
        except ValueError:
            continue  # a format that it does not know
        if width > TIMES_TOO_WIDE * shown:
            message = f"This picture is {width} pixels wide, and is shown at {shown} or fewer."
            yield LARGE_PICTURE.at(link.location, message, f"Scale it to {2 * shown} pixels.")


CHECKS = Checks(page=[sizes])
