"""Puts the book together: its parts and chapters, then answers, glossary and bibliography."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from unicodedata import normalize
from urllib.parse import urljoin

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from mkcourse.course.model import Page
from mkcourse.linking.book_parts import Part, book_parts
from mkcourse.linking.site import Site
from mkcourse.linking.targets import reference_anchor
from mkcourse.markup.nodes import GlossaryTerm, plain
from mkcourse.views import assets
from mkcourse.views.book.anchors import Anchors
from mkcourse.views.book.answers import take_answers
from mkcourse.views.book.files import BOOK_SCRIPT, BOOK_STYLE_SHEET, THEME_STYLE_SHEET
from mkcourse.views.book.html import inside, quoted
from mkcourse.views.book.paper import LEFT_OUT, for_paper
from mkcourse.views.book.writer import BookWriter
from mkcourse.views.directives import DIRECTIVES
from mkcourse.views.layout.header import header


@dataclass(eq=False)
class Division:
    """What starts a new page and has a line in the contents."""

    id: str
    kind: str  # "part", "chapter" or "back"
    label: str
    title: str
    trees: list[LexborNode]
    part: str = ""  # the full title of the part that holds it
    chapters: "list[Division]" = field(default_factory=list)

    @property
    def full_title(self) -> str:
        return ". ".join(dict.fromkeys(filter(None, (self.label, self.title))))

    @property
    def html(self) -> Markup:
        return Markup().join(map(inside, self.trees))

    @property
    def sections(self) -> list[tuple[str, Markup]]:
        """The id and text of each of a chapter's main headings."""
        headings = (h for tree in self.trees for h in tree.css("body > h2[id]"))
        return [(heading.id or "", quoted(heading)) for heading in headings]


def write_book(site: Site, parts: Sequence[Part], paper: str) -> Markup:
    book = _Book(site)
    for part in parts:
        book.add_part(part)
    is_whole = len(parts) == len(site.derived(book_parts))
    book.add_back_matter(is_whole)
    book.anchors.resolve()
    names = [] if is_whole else [part.full_title for part in parts]
    ours = (THEME_STYLE_SHEET, assets.STYLE_SHEET)
    theirs = (name for name in site.project.extra_css if name not in ours)
    return site.templates.render(
        "book/book.html",
        project=site.project,
        paper=paper,
        title=" – ".join([site.project.name, *names]),
        names=names,
        divisions=book.divisions,
        site_styles=[f"/{name}" for name in ours],
        book_styles=[urljoin("/", name) for name in (BOOK_STYLE_SHEET, *theirs)],
        script=f"/{BOOK_SCRIPT}",
        with_assets=partial(assets.with_assets, BookWriter(site, site.pages[0], {})),
    )


class _Book:
    def __init__(self, site: Site) -> None:
        self.site, self.anchors = site, Anchors(site)
        self.divisions: list[Division] = []
        self._pieces = site.templates.macros("book/pieces.html")
        self._answers: list[LexborNode] = []
        self._chapters: list[Page] = []

    def add_part(self, part: Part) -> None:
        if not part.title:
            self.divisions += [self._chapter(page, "") for page in part.chapters]
            return
        opening, closing, answers = self._opening(part)
        self._answers += [] if closing else answers
        opening.chapters = [self._chapter(page, part.full_title) for page in part.chapters]
        if closing:
            opening.chapters.append(closing)
            self._answers += answers
        self.divisions += [opening, *opening.chapters]

    def _opening(self, part: Part) -> tuple[Division, Division | None, list[LexborNode]]:
        """A part's first page, what follows its chapters if anything does, and their answers."""
        if not (page := part.opening):
            tree = self._tree(None, self._pieces.heading(part.label, part.title), 1)
            return Division(self.anchors.new_id(), "part", part.label, part.title, [tree]), None, []
        anchor, closing = self.anchors.new_id((page, "")), None
        tree, answers = self._write(page, 1)
        if part.chapters and (rest := _after_roadmap(tree)):
            title = self.site.words["book_closing"]
            trees = [self._tree(page, self._pieces.heading(part.label, title) + rest, 2)]
            closing = Division(self.anchors.new_id(), "chapter", "", title, trees, part.full_title)
        self.anchors.add(page, tree)
        return Division(anchor, "part", part.label, part.title, [tree]), closing, answers

    def _chapter(self, page: Page, part: str) -> Division:
        anchor = self.anchors.new_id((page, ""))
        tree, answers = self._write(page, 2 if part else 1)
        self.anchors.add(page, tree)
        self._answers += answers
        return Division(anchor, "chapter", page.label, page.nav_title or page.title, [tree], part)

    def _write(self, page: Page, level: int) -> tuple[LexborNode, list[LexborNode]]:
        """A page's text, whose ids are still its own, and its answers if it has any."""
        writer = BookWriter(self.site, page, DIRECTIVES)
        tree = for_paper(header(writer, plainly=True) + writer.body(), self._pieces, level)
        self._chapters.append(page)
        taken = take_answers(tree, self._pieces)
        answers = self._pieces.answers(page.full_title, taken)
        return tree, [self._tree(page, answers, 1)] if taken else []

    def _tree(self, page: Page | None, html: str, level: int) -> LexborNode:
        tree = for_paper(html, self._pieces, level)
        self.anchors.add(page, tree)
        return tree

    def add_back_matter(self, is_whole: bool) -> None:
        site = self.site
        self._add_back("book_answers", self._answers, [])
        glossaries = [page for page in site.pages if page.kind == "glossary"]
        glossaries = [page for page in glossaries if page.front.book is not False]
        self._add_back("book_glossary", self._terms(glossaries, is_whole), glossaries)
        lists = [page for page in site.pages if site.has_directive(page, "full_bibliography")]
        self._add_back("book_bibliography", list(self._references()), lists)

    def _add_back(self, word: str, trees: list[LexborNode], replaced: list[Page]) -> None:
        """Links to the site's pages that it has `replaced` lead to it."""
        if trees:
            title = self.site.words[word]
            heading = self._tree(None, self._pieces.heading("", title), 1)
            anchor = self.anchors.new_id(*((page, "") for page in replaced))
            self.divisions.append(Division(anchor, "back", "", title, [heading, *trees]))

    def _terms(self, glossaries: list[Page], is_whole: bool) -> list[LexborNode]:
        """The entries of all glossaries in one order. Part of a course gets those that it uses."""
        site, written = self.site, dict[GlossaryTerm, LexborNode]()
        terms = {t: page for page in glossaries for t in site.visible_nodes(page, GlossaryTerm)}
        while len(written) < len(terms):  # a definition may link to another term
            linked = self.anchors.linked()
            wanted = (t for t, page in terms.items() if is_whole or (page, t.id) in linked)
            if not (new := [term for term in wanted if term not in written]):
                break
            for term in new:
                html = self._pieces.term(BookWriter(site, terms[term], {}), term)
                written[term] = self._tree(terms[term], html, 1)
        return [written[term] for term in sorted(written, key=_alphabetical)]

    def _references(self) -> Iterator[LexborNode]:
        """One list of the works that the book cites, if there are any."""
        site, citations = self.site, self.site.citations
        linked = {anchor for _, anchor in self.anchors.linked()}
        keys = [key for key in citations.pages_citing if reference_anchor(key) in linked]
        chapters = set(self._chapters)
        rows = [
            (
                reference_anchor(each.key),
                each,
                site.bibliography.entries[each.key],
                [page for page in citations.pages_citing[each.key] if page in chapters],
            )
            for each in (citations.style.references(keys) if keys else ())
        ]
        if rows:
            yield self._tree(None, self._pieces.references(rows), 1)


def _after_roadmap(tree: LexborNode) -> Markup:
    """Takes out the sections that a module's page has below its list of lessons."""
    children = list(tree.iter(include_text=True))
    marks = [n for n, child in enumerate(children) if child.css_matches(f"[{LEFT_OUT}=roadmap]")]
    later = range(marks[0], len(children)) if marks else ()
    start = next((n for n in later if children[n].tag == "h2"), len(children))
    html = Markup("".join(child.html or "" for child in children[start:]))
    for child in children[start:]:
        child.decompose()
    return html


def _alphabetical(term: GlossaryTerm) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", plain(term.names[0])))).casefold()
