"""Writes rendered parts as the HTML of one page, for this build's audience."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote, urlunsplit

from markupsafe import Markup, escape

from mkcourse.bibliography import Cluster
from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.linking.targets import Target, reference_anchor, targets_of
from mkcourse.linking.urls import InternalUrl
from mkcourse.markup import nodes
from mkcourse.markup.math.plain import DRAWN
from mkcourse.markup.nodes import Node, strip_tags
from mkcourse.markup.slides.nodes import Deck

View = Callable[["Writer"], Markup]


def join_url(path: str, query: str, anchor: str) -> str:
    """A URL from its path, query and anchor."""
    return urlunsplit(("", "", path, query, quote(anchor, safe="/:~=,")))


@cache
def _method(class_name: str) -> str:
    """The name of the method that writes a class of node: `write_glossary_term`."""
    return "write" + re.sub("(?=[A-Z])", "_", class_name).lower()


class Writer:
    """Each kind of node is written by its `write_…` method. Subclasses write other forms."""

    links_citations = True  # to this page's reference list

    def __init__(
        self, site: Site, page: Page, directives: Mapping[str, View] | None = None
    ) -> None:
        self.site, self.page, self.words = site, page, site.words
        self.html = site.templates.macros("nodes.html")
        self._directives = directives or {}
        self._folder = posixpath.dirname(page.url)
        self._open_headings: list[nodes.Heading] = []

    def write(self, parts: Iterable[str | Node]) -> Markup:
        pieces = (
            part if isinstance(part, str) else getattr(self, _method(type(part).__name__))(part)
            for part in parts
        )
        return Markup("".join(pieces))

    def render(self, template: str, /, **values: Any) -> Markup:
        return self.site.templates.render(template, w=self, **values)

    def url(self, url: str, anchor: str = "", query: str = "") -> str:
        """The relative URL from this page to `url`, which is from the site's root."""
        if url == self.page.url and anchor and not query:
            return join_url("", "", anchor)
        here, there = self._folder.split("/") if self._folder else [], url.split("/")
        while here and len(there) > 1 and here[0] == there[0]:
            del here[0], there[0]
        path = "../" * len(here) + "/".join(there) or "./"
        return join_url(path, query, anchor)

    def href(self, page: Page, anchor: str = "") -> str | None:
        """The relative URL of a page, or None if this build does not publish it."""
        is_shown = self.site.privacy.is_shown(page)
        return self.url(page.url, self._anchor(page, anchor)) if is_shown else None

    def _anchor(self, page: Page | None, typed: str) -> str:
        target = targets_of(self.site, page).find(typed) if page and typed else None
        return target.id if target else typed

    def link_to(self, page: Page, text: str = "", anchor: str = "") -> Markup:
        """A link with a preview; plain text if this build does not have the page."""
        text = text or page.short_title
        if not (href := self.href(page, anchor)):
            return escape(text)
        title = "" if page is self.page else page.full_title
        if (target := targets_of(self.site, page).labelled(anchor)) and target.id == anchor:
            return Markup(self.html.target_link(href, text, title))
        preview = title and (self._slide_name(page, anchor) or strip_tags(self.summary(page)))
        return Markup(self.html.page_link(href, text, title, preview, text == page.label))

    def _slide_name(self, page: Page, anchor: str) -> str:
        """As in "Slide 4. Its title"; in an appendix, only the title."""
        found = anchor and targets_of(self.site, page).slide_of(self._anchor(page, anchor))
        if not found:
            return ""
        number, slide = found
        headings = (part.text for part in slide.head if isinstance(part, nodes.Heading))
        title = TextWriter(self.site, page).write(next(headings, ())).striptags()
        name = "" if slide.is_appendix else self.words["slide"].format(number=number)
        return ". ".join(filter(None, (name, title)))

    def field(self, name: str) -> Markup:
        """The HTML of a front-matter field that holds Markdown."""
        return Markup().join(self.items(name))

    def items(self, name: str, page: Page | None = None) -> list[Markup]:
        """The HTML of each item of a front-matter field that holds a list of Markdown."""
        fields = self.site.rendered[(page or self.page).path].fields
        return list(map(self.write, fields.get(name, ())))

    def summary(self, page: Page) -> Markup:
        """A page's summary without links, for a card or a preview."""
        if not self.site.privacy.is_described(page):
            return Markup()
        fields = self.site.rendered[page.path].fields
        # A notebook's lead is its opening sentence.
        parts = next(filter(None, fields.get("summary", ()) + fields.get("lead", ())), ())
        return TextWriter(self.site, page).write(parts) if parts else Markup()

    def cite(self, cluster: Cluster) -> Markup:
        """A formatted citation."""
        pieces = self.site.citations.style.cite(cluster) if cluster else ()
        if not self.links_citations:
            return Markup("".join(piece.html for piece in pieces))
        anchors = [
            piece.key and self.url(self.page.url, reference_anchor(piece.key)) for piece in pieces
        ]
        return Markup(
            self.html.citation(zip((Markup(p.html) for p in pieces), anchors, strict=True))
        )

    def write_formula(self, node: nodes.Formula) -> str:
        if not node.slots:
            return node.html
        text = TextWriter(self.site, self.page)
        mathml, mark, drawn = node.html.partition(DRAWN)
        ids = (self._id(row) for row in node.slots if isinstance(row, nodes.Equation))
        opening, end, rest = node.filled(mathml, text.write_slot).partition(">")
        anchors = self.html.anchors(filter(None, ids))
        return f"{opening}{end}{anchors}{rest}{mark}{node.filled(drawn, self.write_slot)}"

    def write_slot(self, node: nodes.Equation | nodes.CrossReference) -> str:
        """What stands in a formula: a row's number, or a reference."""
        if isinstance(node, nodes.CrossReference):
            return self.write_cross_reference(node)
        number = self.target(node).number
        return escape(number and f"({number})")

    def target(self, node: nodes.Numbered) -> Target:
        """Its number and id, from the page where it was typed, which may not be this one."""
        page = self.site.course.pages.get(node.base, self.page)
        return targets_of(self.site, page).of(node)

    def _id(self, node: nodes.Numbered) -> str:
        return self.target(node).id if node.base == self.page.path else ""

    def write_url(self, node: nodes.Url) -> str:
        return escape(self._resolved(node) or "")

    def _resolved(self, node: nodes.Url) -> str | None:
        """The `href` to write for a URL, or None if its page is not published."""
        target = self.site.urls.resolve(node)
        if not isinstance(target, InternalUrl):
            return node.url
        if target.page and not self.site.privacy.is_shown(target.page):
            return None
        anchor = self._anchor(target.page, target.anchor)
        return node.url if node.url == "#" else self.url(target.url, anchor, target.query)

    def write_link(self, node: nodes.Link) -> str:
        href, text = self._resolved(node.address), self.link_text(node)
        return text if href is None else str(self.html.link(href, node.attributes, text))

    def link_text(self, node: nodes.Link) -> Markup:
        """An empty link, `[](#loss)`, reads as the number or heading that it leads to."""
        address = None if node.text else self.site.urls.resolve(node.address)
        if not isinstance(address, InternalUrl) or not (page := address.page):
            return self.write(node.text)
        target = targets_of(self.site, page).labelled(address.anchor)
        if target and self.site.privacy.is_listed(page):
            return self._name(page, target, "name")
        return Markup() if node.attributes else self._heading_text(page, address.anchor)

    def _heading_text(self, page: Page, anchor: str) -> Markup:
        heading = targets_of(self.site, page).heading(anchor)
        if not heading or heading in self._open_headings:  # it may refer to itself
            return Markup()
        self._open_headings.append(heading)
        text = self.write(heading.text)
        self._open_headings.pop()
        return text

    def _name(self, page: Page, target: Target, form: nodes.ReferenceForm) -> Markup:
        forms = {"name": target.name, "number": target.number, "bracketed": f"({target.number})"}
        if page is self.page:
            return escape(forms[form])
        return escape(self.words["on_another_page"].format(name=forms[form], page=page.short_title))

    def write_cross_reference(self, node: nodes.CrossReference) -> str:
        page, text = self.site.page_of(node), self.write(node.text)
        if not page or not self.site.privacy.is_listed(page):  # even a draft's title is private
            return text or escape(node.name)
        if target := targets_of(self.site, page).labelled(node.anchor):
            return self.link_to(page, text or self._name(page, target, node.form), target.id)
        if not text and not node.name:
            text = self._heading_text(page, node.anchor)
        return self.link_to(page, text, node.anchor)

    def write_embed(self, node: nodes.Embed) -> str:
        found = self.site.embedded(node, self.page)
        if not found or not self.site.may_show(found):
            return str(self.html.value(Markup("…"), node.alone))
        content, kind = self.write(found.content), found.source.kind
        if kind == "value":
            return str(self.html.value(content, node.alone))
        target, caption = targets_of(self.site, self.page).of(node), self.write(found.caption)
        has_cell = targets_of(self.site, found.notebook).find(node.label)
        code = self.href(found.notebook, node.label if has_cell else "")
        return str(self.html.figure(kind, target.id, target.name, content, caption, code))

    def write_figure(self, node: nodes.Figure) -> str:
        name, layout = self.target(node).name, (node.attributes, node.is_caption_above)
        content, caption = self.write(node.content), self.write(node.caption)
        return str(self.html.figure(node.kind, self._id(node), name, content, caption, "", *layout))

    def write_statement(self, node: nodes.Statement) -> str:
        head, body = self.statement_head(node), self.statement_body(node)
        return str(self.html.statement(node, self._id(node), head, body))

    def statement_body(self, node: nodes.Statement) -> Markup:
        return self.write(node.body)

    def statement_head(self, node: nodes.Statement) -> Markup:
        """As in "Theorem 1 (Title)". A title such as "Proof of Lemma 2" stands by itself."""
        target, title = self.target(node), self.write(node.title)
        is_whole = not target.number and title.casefold().startswith(target.name.casefold())
        return Markup(
            self.html.statement_head(*((title, "") if is_whole else (target.name, title)))
        )

    def write_code_cell(self, node: nodes.CodeCell) -> str:
        return self.write(node.content)

    def write_citation(self, node: nodes.Citation) -> str:
        cluster = self.site.citations.cluster(node)
        return self.cite(cluster) if cluster else escape(node.typed)

    def write_mention(self, node: nodes.Mention) -> str:
        return ""

    def write_directive(self, node: nodes.Directive) -> str:
        view = self._directives.get(node.name)
        return view(self) if view else ""

    def write_heading(self, node: nodes.Heading) -> str:
        if node is self.site.rendered[self.page.path].title and self.page.kind != "deck":
            return ""  # the header has it
        return str(self.html.heading(node, self.write(node.text), self.page.kind != "deck"))

    def write_deck(self, node: Deck) -> str:
        """Only the slides' text. `slides/deck.py` writes them as slides."""
        return self.write(part for slide in node.slides for part in slide.head + slide.body)

    def write_question(self, node: nodes.Question) -> str:
        return str(self.site.templates.macros("question.html").question(self, node))

    def write_task(self, node: nodes.Task) -> str:
        return str(self.site.templates.macros("question.html").task(self, node))

    def write_glossary_term(self, node: nodes.GlossaryTerm) -> str:
        return str(self.site.templates.macros("learner/glossary.html").entry(self, node))

    def write_private(self, node: nodes.Private) -> str:
        if node.visibility not in self.site.readers_see(self.page):
            return ""
        is_published = node.visibility in self.site.learners_see(self.page)
        if not node.is_folded:
            return self.write(node.body)
        word = "deck_notes" if node.visibility == "notes" else "solution"
        title = self.write(node.title) or self.words[word]
        return str(self.html.solution(title, self.write(node.body), is_published))


class TextWriter(Writer):
    """Writes for search, contents and previews: no links, no answers, and formulas as text."""

    links_citations = False

    def link_to(self, page: Page, text: str = "", anchor: str = "") -> Markup:
        return escape(text or page.short_title)

    def write_formula(self, node: nodes.Formula) -> str:
        return node.filled(str(escape(node.text or node.tex)), self.write_slot)

    def write_url(self, node: nodes.Url) -> str:
        return ""

    def write_link(self, node: nodes.Link) -> str:
        return self.link_text(node)

    def write_embed(self, node: nodes.Embed) -> str:
        found = self.site.embedded(node, self.page)
        return super().write_embed(node) if found and found.source.kind == "value" else ""

    def write_heading(self, node: nodes.Heading) -> str:
        is_title = node is self.site.rendered[self.page.path].title
        return "" if is_title else str(self.html.heading(node, self.write(node.text), False))

    def write_question(self, node: nodes.Question) -> str:
        return str(self.html.value(self.write(node.prompt), True))

    def write_task(self, node: nodes.Task) -> str:
        return self.write(node.text)

    def write_glossary_term(self, node: nodes.GlossaryTerm) -> str:
        heading = nodes.Heading(2, node.id, {}, node.names[0])
        return self.write((heading, *node.definition))

    def write_private(self, node: nodes.Private) -> str:
        return ""
