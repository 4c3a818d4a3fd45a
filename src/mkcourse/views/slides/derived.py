"""Generated slide content: the references, the contents and the roadmap."""

from collections.abc import Iterator, Sequence
from math import ceil

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.linking.targets import reference_anchor
from mkcourse.markup.nodes import Heading, strip_tags
from mkcourse.markup.slides.nodes import Slide
from mkcourse.views.layout import references
from mkcourse.views.layout.roadmap import top_level_pages
from mkcourse.views.writers.base import TextWriter, Writer

# What a slide of references holds, at the type size that the style sheet gives it.
LINE_LETTERS, SLIDE_LINES, LINES_BETWEEN = 122, 20.5, 0.45
MAX_STOPS = 8  # in one list of a roadmap


def reference_slides(site: Site, page: Page) -> Iterator[Slide]:
    """The deck's reference list, split into as many slides as it needs."""
    if references.are_placed(site, page):
        return
    pages: list[list[tuple[str, str, Markup]]] = []
    room = 0.0
    for entry in site.citations.style.references(site.citations.keys_on(page)):
        lines = ceil(len(strip_tags(entry.label + entry.html)) / LINE_LETTERS) + LINES_BETWEEN
        if lines > room:
            pages.append([])
            room = SLIDE_LINES
        pages[-1].append((reference_anchor(entry.key), entry.label, Markup(entry.html)))
        room -= lines
    first = site.words["references"]
    for number, rows in enumerate(pages, 1):
        title = first if number == 1 else site.words["deck_continued"].format(title=first)
        anchor = references.ANCHOR if number == 1 else f"{references.ANCHOR}-{number}"
        head = Heading(2, anchor, {}, (Markup.escape(title),))
        body = site.templates.macros("deck/derived.html").references(rows)
        yield Slide(page.locate("kind"), "references", (head,), (body,))


def contents(writer: Writer) -> Markup:
    """A list of the section breaks' titles; in a deck that has none, of every slide's title."""
    slides = writer.site.visible_nodes(writer.page, Slide)
    parts = [slide for slide in slides if slide.layout == "section-break"]
    heads = (slide.head for slide in parts or slides if not slide.layout.startswith("title"))
    text = TextWriter(writer.site, writer.page)
    titles = [(h.id, text.write(h.text)) for head in heads for h in head if isinstance(h, Heading)]
    return Markup(writer.site.templates.macros("deck/derived.html").contents(titles))


def roadmap(writer: Writer) -> Markup:
    """Lists of the nearby modules and of this one's lessons; outside a module, of nearby pages."""
    site, page = writer.site, writer.page
    if page.module:
        lists = [(site.derived(_modules), page.module), (site.course.members(page.module), page)]
    else:
        lists = [(site.derived(top_level_pages), page)]
    near = [(_around(site, pages, current), current) for pages, current in lists]
    return Markup(site.templates.macros("deck/derived.html").roadmap(writer, near))


def _modules(site: Site) -> list[Page]:
    return site.course.of_kind("module")


def _around(site: Site, pages: Sequence[Page], current: Page) -> list[Page]:
    """The few listed pages that lead up to `current` and just past it."""
    listed = list(filter(site.privacy.is_listed, pages))
    before = sum(page.position < current.position for page in listed)
    start = max(0, min(before + 3, len(listed)) - MAX_STOPS)
    return listed[start : start + MAX_STOPS]
