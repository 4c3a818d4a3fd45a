"""The course's questions as an Anki deck."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from mkcourse.cache import digest
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup.nodes import Parts, Private, Question
from mkcourse.views.writers.portable import AnkiWriter, WrittenChoice

ANKI_DECK = "questions.apkg"


class _Card(NamedTuple):
    """The content of one Anki note. It is quick to compute, so it serves as the cache's key."""

    id: str
    prompt: Markup
    choices: Sequence[WrittenChoice]
    answer: Markup
    page: str
    href: str
    tag: str


def has_anki_deck(site: Site) -> bool:
    return any(_questions(site, page) for page in site.pages)


def anki_deck(site: Site) -> bytes:
    cards: list[_Card] = []
    pictures: dict[str, bytes] = {}
    for page in site.pages:
        if questions := _questions(site, page):
            writer = AnkiWriter(site, page)
            cards += _cards(writer, questions)
            pictures |= writer.pictures
    key = digest(ANKI_DECK, site.project.name, site.templates.fingerprint, repr(cards))
    return site.cache.remember(key, lambda: _package(site, cards, pictures))


def _questions(site: Site, page: Page) -> list[Question]:
    """The page's questions that have an answer which this audience may see."""

    def says_something(parts: Parts) -> bool:
        return any(
            part.visibility in site.readers_see(page)
            if isinstance(part, Private)
            else str(part).strip()
            for part in parts
        )

    return [
        q for q in site.own_visible_nodes(page, Question) if q.choices or says_something(q.answer)
    ]


def _cards(writer: AnkiWriter, questions: list[Question]) -> Iterator[_Card]:
    site, page = writer.site, writer.page
    key = site.course.key(page)
    page_url = writer.url(page.url)
    for question in questions:
        yield _Card(
            id=f"{key}#{question.id}",
            prompt=writer.write(question.prompt),
            choices=writer.choices(question.choices),
            answer=writer.write(question.answer),
            page=page.full_title,
            href=page_url and f"{page_url}#{question.id}",
            tag="_".join(key.split()),
        )


def _package(site: Site, cards: list[_Card], pictures: dict[str, bytes]) -> bytes:
    from mkcourse.views.downloads.anki_package import Note, package

    html = site.templates.macros("downloads/portable.html")

    def note(card: _Card) -> Note:
        front = html.asked(card.prompt, card.choices)
        source = html.link(card.href, {}, card.page) if card.href else escape(card.page)
        return Note(card.id, (front, html.answered(card.choices, card.answer), source), card.tag)

    return package(site.project.name, list(map(note, cards)), pictures, site.templates)
