"""The dialog in which a figure is enlarged."""

import re

from markupsafe import Markup

from mkcourse.views.writers.base import Writer

# A review card may bring a picture. KaTeX draws root signs in em, and icons are 24 units wide.
_PICTURE = re.compile(r'<img|<course-review |<svg(?![^<>]*(?:em"|viewBox="0 0 24 24"))')


def zoom_dialog(writer: Writer, html: Markup) -> Markup:
    """The dialog, if the page's `html` has a use for it."""
    return writer.render("learner/zoom.html") if _PICTURE.search(html) else Markup()
