"""A page's reference list, and the full bibliography."""

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.views.writers.base import Writer, reference_anchor

ANCHOR = "course-references"


def are_placed(site: Site, page: Page) -> bool:
    """Whether the author has said where they go."""
    return site.has_directive(page, "bibliography", "full_bibliography")


def page_references(writer: Writer, heading: str | None = None) -> Markup:
    citing = writer.site.citing
    references = citing.style.references(citing.keys_on(writer.page))
    rows = [(reference_anchor(r.key), r.label, Markup(r.html), ()) for r in references]
    return writer.render("references.html", rows=rows, heading=heading) if rows else Markup()


def full_bibliography(writer: Writer) -> Markup:
    citing = writer.site.citing
    rows = [
        (reference_anchor(r.key), r.label, Markup(r.html), citing.pages_citing.get(r.key, []))
        for r in citing.style.references(citing.listed_keys)
    ]
    return writer.render("references.html", rows=rows, heading=None)


def closing_references(writer: Writer) -> Markup:
    """The list at the foot."""
    return Markup() if are_placed(writer.site, writer.page) else page_references(writer, ANCHOR)
