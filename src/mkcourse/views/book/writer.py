"""Writes a page for the book, and keeps its answers and solutions for the back."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from string import ascii_lowercase

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.linking.site import Site
from mkcourse.markup import nodes
from mkcourse.views.learner.writer import LearnerWriter
from mkcourse.views.writers.base import TextWriter, View, join_url

_MATHML = re.compile(r'<span class="katex"><span class="katex-mathml">.*?</math></span>', re.DOTALL)
_WEB_ONLY = ("bibliography", "contents", "full_bibliography", "map", "review", "roadmap")


@dataclass
class Answer:
    """An entry at the back of the book: the answer to a question, or a solution."""

    source: str  # the id of its place in the chapter
    label: str
    is_solution: bool = False
    html: str = ""

    @property
    def id(self) -> str:
        return f"{self.source}-answer"


class BookWriter(LearnerWriter):
    """Its URLs are from the site's root. `anchors.py` turns them into places in the book."""

    def __init__(self, site: Site, page: Page, directives: Mapping[str, View]) -> None:
        super().__init__(site, page, directives)
        self.answers: list[Answer] = []
        self._pieces = site.templates.macros("book/pieces.html")
        self._questions = 0
        self._topic = ""  # what a solution that came next would be the solution to
        self._is_at_back = False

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

    def write_heading(self, node: nodes.Heading) -> str:
        self._topic = node.plain() if node is not self.site.rendered[self.page.path].title else ""
        return super().write_heading(node)

    def write_statement(self, node: nodes.Statement) -> str:
        if node.kind not in ("hint", "proof"):
            self._topic = self.target(node).name
        return super().write_statement(node)

    def write_directive(self, node: nodes.Directive) -> str:
        if node.name in _WEB_ONLY:
            return str(self._pieces.left_out(node.name))
        return super().write_directive(node)

    def write_task(self, node: nodes.Task) -> str:
        return str(self._pieces.task(node, self.write(node.text)))

    def write_question(self, node: nodes.Question) -> str:
        self._questions += 1
        answer = Answer(node.id, str(self._questions))
        prompt = self.write(node.prompt)
        choices = [
            (ascii_lowercase[n % 26] * (n // 26 + 1), self.write(choice.text), choice)
            for n, choice in enumerate(node.choices)
        ]
        if choices or any(not isinstance(part, str) or part.strip() for part in node.answer):
            with self._at_back(answer):
                answer.html = self._pieces.answer(self, choices, self.write(node.answer))
        return str(self._pieces.question(answer, prompt, choices))

    def write_private(self, node: nodes.Private) -> str:
        if node.visibility not in self.site.readers_see(self.page):
            return ""
        if not node.is_folded or self._is_at_back:
            return super().write_private(node)
        title = self.write(node.title) or self.words["solution"]
        is_published = node.visibility in self.site.learners_see(self.page)
        return self._solution(title, lambda: self.write(node.body), is_published)

    def _solution(self, title: str, write_body: Callable[[], str], is_published: bool) -> str:
        """Puts a solution at the back, and gives the line that says where it is."""
        answer = Answer(f"book-solution-{len(self.answers)}", self._topic, is_solution=True)
        with self._at_back(answer):
            answer.html = self._pieces.solution(answer, title, Markup(write_body()), is_published)
        return str(self._pieces.solution_pointer(answer, title))

    @contextmanager
    def _at_back(self, answer: Answer) -> Iterator[None]:
        self.answers.append(answer)
        before, self._is_at_back = (self._is_at_back, self._topic), True
        yield
        self._is_at_back, self._topic = before
