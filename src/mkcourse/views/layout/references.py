"""A page's reference list, and the full bibliography."""

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.linking.targets import reference_anchor
from mkcourse.views.writers.base import Writer

ANCHOR = "course-references"


def are_placed(site: Site, page: Page) -> bool:
    """Whether the page has a directive that says where its references go."""
    return site.has_directive(page, "bibliography", "full_bibliography")


def page_references(writer: Writer, heading: str | None = None) -> Markup:
    citations = writer.site.citations
    references = citations.style.references(citations.keys_on(writer.page))
    rows = [(reference_anchor(r.key), r.label, Markup(r.html), ()) for r in references]
    return writer.render("references.html", rows=rows, heading=heading) if rows else Markup()


def full_bibliography(writer: Writer) -> Markup:
    citations = writer.site.citations
    rows = [
        (reference_anchor(r.key), r.label, Markup(r.html), citations.pages_citing.get(r.key, []))
        for r in citations.style.references(citations.listed_keys)
    ]
    return writer.render("references.html", rows=rows, heading=None)


def closing_references(writer: Writer) -> Markup:
    """The reference list at the end of a page, unless a directive has put it elsewhere."""
    return Markup() if are_placed(writer.site, writer.page) else page_references(writer, ANCHOR)
