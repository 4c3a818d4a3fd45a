"""A deck's page: its slides in order, with their numbers and footers."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Parts
from mkcourse.markup.slides.nodes import ZONES, Deck, Slide
from mkcourse.views import assets
from mkcourse.views.downloads.offer import notebook_offer
from mkcourse.views.downloads.pdfs import deck_pdf_url
from mkcourse.views.learner.exercises import ExerciseWriter
from mkcourse.views.slides import derived
from mkcourse.views.writers.base import View, Writer

TEMPLATE = "deck.html"  # of the theme
ON_SLIDES = {"contents": derived.contents, "roadmap": derived.roadmap}  # directives that differ


def write_deck(site: Site, page: Page, directives: Mapping[str, View]) -> Markup:
    writer = ExerciseWriter(site, page, {**directives, **ON_SLIDES})
    deck = next(iter(site.visible_nodes(page, Deck)), Deck((), {}, {}, "", ()))
    slides, total = ordered_slides(site, page, deck)

    def framed(number: int, slide: Slide) -> tuple[Slide, str, str, list[Markup]]:
        is_composed = "colloquium-title-" in str(slide.body)  # by its author, piece by piece
        opens = number == 1 and slide.layout.startswith("title") and not is_composed
        eyebrow = writer.write(slide.eyebrow) or (page.label if opens else "")
        byline = deck.author if opens and deck.author not in slide.plain() else ""
        zones = {**deck.footer, **(deck.section_footer if slide.layout == "section-break" else {})}
        return slide, eyebrow, byline, _footer(writer, zones, number, total)

    back = page.module if page.module and site.privacy.is_shown(page.module) else None
    return writer.render(
        "deck/slides.html",
        deck=deck,
        slides=[framed(number, slide) for number, slide in enumerate(slides, 1)],
        offer=notebook_offer(writer),
        styles=_style_sheets(writer),
        pdf=deck_pdf_url(writer),
        back_href=writer.url(back.url if back else site.project.url_of("index.md")),
        back_title=back.full_title if back else site.project.name,
    )


def ordered_slides(site: Site, page: Page, deck: Deck) -> tuple[list[Slide], int]:
    """All slides in order (main, references, appendix), and their count without the appendix."""
    counted = [slide for slide in deck.slides if not slide.is_appendix]
    counted += derived.reference_slides(site, page)
    return [*counted, *(slide for slide in deck.slides if slide.is_appendix)], len(counted)


def _style_sheets(writer: Writer) -> list[str]:
    ours = (
        assets.STYLE_SHEET,
        f"{assets.ASSETS_FOLDER}/vendor/reveal/reveal.css",
        assets.DECK_STYLE_SHEET,
    )
    sheets = dict.fromkeys([*ours, *writer.site.project.extra_css])
    return [url if urlsplit(url).netloc or url[:1] == "/" else writer.url(url) for url in sheets]


def _footer(writer: Writer, zones: Mapping[str, Parts], number: int, total: int) -> list[Markup]:
    texts = (writer.write(zones.get(name, ())) for name in ZONES)
    return [text.replace("{n}", str(number)).replace("{N}", str(total)) for text in texts]
