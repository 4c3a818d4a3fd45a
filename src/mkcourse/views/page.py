"""Writes one page's content and metadata, for the theme to put its frame around."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.views import assets, search
from mkcourse.views.directives import DIRECTIVES
from mkcourse.views.downloads.pdfs import book_offer
from mkcourse.views.layout.contents import Section, sections
from mkcourse.views.layout.header import foot, header
from mkcourse.views.layout.metadata import metadata
from mkcourse.views.learner.review import review_count
from mkcourse.views.learner.writer import LearnerWriter
from mkcourse.views.learner.zoom import zoom_dialog
from mkcourse.views.schedule.due_next import due_next
from mkcourse.views.schedule.table import week_days
from mkcourse.views.slides import deck
from mkcourse.views.writers.base import TextWriter


@dataclass(frozen=True)
class WebPage:
    title: str  # plain text
    html: Markup
    searchable: Markup  # what search may find
    sections: list[Section]
    meta: Mapping[str, Any]  # for the theme


def write_page(site: Site, page: Page) -> WebPage:
    writer, text = LearnerWriter(site, page, DIRECTIVES), TextWriter(site, page)
    meta = metadata(text) | search.ranking(site, page)
    if page.kind == "deck":
        html, meta = deck.write_deck(site, page, DIRECTIVES), {"template": deck.TEMPLATE, **meta}
    else:
        html = header(writer, up_next=book_offer(writer) + _up_next(writer)) + week_days(writer)
        html += writer.body() + foot(writer)
        html += writer.render("learner/page_wide.html", html=html)
    return WebPage(
        title=page.full_title,
        html=assets.with_assets(writer, html + zoom_dialog(writer, html)),
        searchable=search.searchable(site, page),
        sections=sections(site, page),
        meta=meta,
    )


def _up_next(writer: LearnerWriter) -> Markup:
    """On the home page: what is due next, and how many questions wait to be reviewed."""
    if writer.page.file != "index.html":
        return Markup()
    return writer.render(
        "up_next.html", due_next=due_next(writer), review_count=review_count(writer)
    )
