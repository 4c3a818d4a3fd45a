"""Writes a page for learners, with glossary links and the ids under which answers are stored."""

from functools import cached_property

from markupsafe import Markup

from mkcourse.course.model import Page
from mkcourse.markup import nodes
from mkcourse.views.learner.exercises import ExerciseWriter
from mkcourse.views.learner.glossary import NODE, Glossary, GlossaryEntry, flattened, unflattened
from mkcourse.views.learner.lessons import lessons
from mkcourse.views.learner.questions import Questions, stored_name
from mkcourse.views.learner.review import review_page
from mkcourse.views.practice import Practice, practice_after
from mkcourse.views.writers.quoting import PreviewWriter


class LearnerWriter(ExerciseWriter):
    def body(self) -> Markup:
        """The page's own text, in which the first use of each term leads to the glossary."""
        body = self.site.rendered[self.page.path].body
        uses = self.site.derived(Glossary).first_uses(self.page)
        if not uses:
            return self.write(body)
        html, pieces, done = flattened(body), [], 0
        for start, end, entry in uses:
            pieces += [html[done:start], self._term_link(entry, Markup(html[start:end]))]
            done = end
        texts = "".join([*pieces, html[done:]]).split(NODE)
        return self.write(unflattened(body, iter(texts), self._with_terms))

    @cached_property
    def _with_terms(self) -> dict[nodes.Statement, nodes.Parts]:
        return {}

    def statement_body(self, node: nodes.Statement) -> Markup:
        return self.write(self._with_terms.get(node, node.body))

    def _term_link(self, entry: GlossaryEntry, text: Markup) -> str:
        brief, term = PreviewWriter(self.site, self.page), entry.term
        name, definition = brief.write(term.names[0]), brief.write(term.definition)
        href = self.href(entry.glossary, term.id)
        return str(
            self.site.templates.macros("learner/glossary.html").use(href, text, name, definition)
        )

    @property
    def lessons(self) -> list[Page]:
        return self.site.derived(lessons)

    @property
    def practices(self) -> dict[Page, Practice]:
        return self.site.derived(practice_after)

    @property
    def review(self) -> Page | None:
        return self.site.derived(review_page)

    @property
    def has_answers(self) -> bool:
        private = self.site.visible_nodes(self.page, nodes.Private)
        solutions = (node for node in private if node.visibility == "solution")
        has_solutions = "solution" in self.site.readers_see(self.page) and any(solutions)
        return bool(self.site.visible_nodes(self.page, nodes.Question) or has_solutions)

    def write_question(self, node: nodes.Question) -> str:
        name = stored_name(node)
        is_shared = self.site.derived(Questions).key(node) == name
        return str(
            self.site.templates.macros("question.html").question(self, node, name, is_shared)
        )

    def write_glossary_term(self, node: nodes.GlossaryTerm) -> str:
        using = self.site.derived(Glossary).lessons_using.get(node, [])
        return str(self.site.templates.macros("learner/glossary.html").entry(self, node, using))
