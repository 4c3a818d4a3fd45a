"""The review page. It holds no questions: its script takes each from the page that has it."""

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Directive
from mkcourse.views.downloads.anki import ANKI_DECK, has_anki_deck
from mkcourse.views.learner.questions import INDEX_FOLDER, Questions
from mkcourse.views.writers.base import Writer


def review(writer: Writer) -> Markup:
    pieces = writer.site.derived(Questions).pieces
    index = writer.url(f"{INDEX_FOLDER}/")
    deck = writer.url(ANKI_DECK) if has_anki_deck(writer.site) else None
    return writer.render("learner/review.html", index=index, pieces=pieces, deck=deck)


def review_count(writer: Writer) -> Markup:
    """A link to the review page, which its script shows when questions are due."""
    page, pieces = writer.site.derived(review_page), writer.site.derived(Questions).pieces
    if not page or not pieces or page is writer.page:
        return Markup()
    index, href = writer.url(f"{INDEX_FOLDER}/"), writer.href(page)
    return writer.render("learner/review_count.html", index=index, pieces=pieces, href=href)


def review_page(site: Site) -> Page | None:
    """The first page that has the `<!-- review -->` directive."""
    placing = (
        p for p in site.pages for n in site.own_visible_nodes(p, Directive) if n.name == "review"
    )
    return next(placing, None)
