"""Writes a page's nodes for the book."""

import re
from collections.abc import Mapping
from string import ascii_lowercase

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup import nodes
from mkcourse.views.learner.writer import LearnerWriter
from mkcourse.views.writers.base import TextWriter, View, join_url

_MATHML = re.compile(r'<span class="katex"><span class="katex-mathml">.*?</math></span>', re.DOTALL)
_WEB_ONLY = ("bibliography", "contents", "full_bibliography", "map", "review", "roadmap")


class BookWriter(LearnerWriter):
    """Its URLs are from the site's root. `anchors.py` turns them into places in the book."""

    def __init__(self, site: Site, page: Page, directives: Mapping[str, View]) -> None:
        super().__init__(site, page, directives)
        self._pieces = site.templates.macros("book/pieces.html")
        self._questions = 0

    def url(self, url: str, anchor: str = "", query: str = "") -> str:
        is_here = url == self.page.url and anchor and not query
        return join_url("" if is_here else f"/{url}", query, anchor)

    def link_to(self, page: Page, text: str = "", anchor: str = "") -> Markup:
        """A page's title is in italics, since on paper nothing else sets it off in a sentence."""
        link = super().link_to(page, text, anchor)
        return link if text or page.label else Markup(self._pieces.cited_title(link))

    def write_formula(self, node: nodes.Formula) -> str:
        """With words in place of its MathML, which a PDF's tags cannot hold."""
        text = TextWriter(self.site, self.page).write_formula(node)
        opening = f'<span class="katex" role="img" aria-label="{text}">'
        return _MATHML.sub(lambda _: opening, super().write_formula(node))

    def write_directive(self, node: nodes.Directive) -> str:
        if node.name in _WEB_ONLY:
            return str(self._pieces.left_out(node.name))
        return super().write_directive(node)

    def write_task(self, node: nodes.Task) -> str:
        return str(self._pieces.task(node, self.write(node.text)))

    def write_question(self, node: nodes.Question) -> str:
        """With its answer below it, from where `answers.py` takes that to the back."""
        self._questions += 1
        number, prompt = self._questions, self.write(node.prompt)
        choices = [
            (_letter(n), choice.correct, self.write(choice.text), self.write(choice.feedback))
            for n, choice in enumerate(node.choices)
        ]
        return str(self._pieces.question(node.id, number, prompt, choices, self.write(node.answer)))


def _letter(index: int) -> str:
    rounds, place = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[place] * (rounds + 1)
