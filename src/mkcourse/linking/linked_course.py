"""A course as loaded, with where its links and embeds lead, before any of it is withheld."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mkcourse.bibliography import Bibliography
from mkcourse.cache import Cache
from mkcourse.course.documents import Document
from mkcourse.course.model import Course, Page
from mkcourse.course.project import Project
from mkcourse.course.settings import Settings
from mkcourse.course.source import Visibility
from mkcourse.findings import Finding
from mkcourse.linking.urls import UrlResolver
from mkcourse.markup.nodes import CrossReference, Embed, Node, Parts, walk
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.notebooks.display import Embeddable
from mkcourse.notebooks.model import Notebook
from mkcourse.notebooks.private_code import public_inputs
from mkcourse.web.templating import Templates

N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Embedded:
    notebook: Page
    source: Embeddable
    content: Parts
    caption: Parts
    visibility: Visibility  # of its cell


_PUBLIC = frozenset[Visibility](["public"])
_WITH_SOLUTIONS = frozenset[Visibility](["public", "solution"])
_WITH_NOTES = frozenset[Visibility](["public", "solution", "notes"])


def learners_see(publishes_solutions: bool) -> frozenset[Visibility]:
    return _WITH_SOLUTIONS if publishes_solutions else _PUBLIC


@dataclass(frozen=True, eq=False)
class LinkedCourse:
    """The mappings are by path from the root."""

    project: Project
    settings: Settings
    templates: Templates
    cache: Cache
    course: Course
    documents: Mapping[str, Document]
    rendered: Mapping[str, RenderedPage]
    waiting: Mapping[str, Notebook]  # those that have yet to run as they now are
    bibliography: Bibliography
    files: Mapping[str, str]  # the author's other files, and their places in the site
    generated_uris: frozenset[str]  # places in the site that the build or the theme fills
    findings: tuple[Finding, ...]  # of loading, apart from those in documents and renderings

    @property
    def words(self) -> Mapping[str, str]:
        return self.templates.words

    @cached_property
    def figures(self) -> dict[str, bytes | Path]:
        """What cells drew or have attached, and their charts' scripts, by place in the site."""
        displays = (each.display for each in self.documents.values())
        return {uri: data for display in displays for uri, data in display.files.items()}

    @cached_property
    def paired(self) -> dict[str, str]:
        """Each script that jupytext keeps in step with a notebook, and that notebook."""
        return {
            script: path
            for path, each in self.documents.items()
            for suffix in each.notebook.paired_suffixes
            if (script := f"{posixpath.splitext(path)[0]}.{suffix}") in self.files
        }

    @cached_property
    def urls(self) -> UrlResolver:
        return UrlResolver(self.project, self.course, self.files, self.generated_uris, self.paired)

    def learners_see(self, page: Page) -> frozenset[Visibility]:
        """Which parts of a page learners get, once the page itself is published."""
        return learners_see(page.publishes_solutions)

    def readers_see(self, page: Page) -> frozenset[Visibility]:
        """The same, for this build's audience."""
        return self.learners_see(page) if self.project.audience == "learner" else _WITH_NOTES

    def inputs(self, document: Document, visible: Collection[Visibility]) -> frozenset[str]:
        """The files that its code reads, less those that only hidden cells need."""
        return public_inputs(document.notebook, document.run, self.project.root, visible)

    def nodes(self, page: Page, kind: type[N]) -> Iterator[tuple[N, Visibility]]:
        """The page's own nodes of one kind, whoever may see them."""
        return iter(self.rendered[page.path].by_type.get(kind, ()))  # type: ignore[arg-type]

    def nodes_with_embeds(
        self, page: Page, kind: type[N], follows: Callable[[Embedded], bool] = bool
    ) -> Iterator[tuple[N, Visibility]]:
        if Embed not in self.rendered[page.path].by_type:
            yield from self.nodes(page, kind)
            return
        for node, visibility in self.rendered[page.path].all_nodes:
            if isinstance(node, kind):
                yield node, visibility
            if isinstance(node, Embed) and (found := self.embedded(node, page)) and follows(found):
                inside = walk(found.content + found.caption, visibility)
                yield from ((part, hidden) for part, hidden in inside if isinstance(part, kind))

    def page_of(self, reference: CrossReference) -> Page | None:
        """The page that it names, or else the one that it was typed on."""
        course = self.course
        return course.find(reference.name) if reference.name else course.pages.get(reference.base)

    def notebook_of(self, embed: Embed, page: Page) -> Page | None:
        """The page whose output it shows: the notebook or page that it names, or else its own."""
        if not embed.notebook:
            return page if self.documents[page.path].has_code else None
        found = self.course.notebook_candidates(embed.notebook) or [
            p for p in self.course.candidates(embed.notebook) if self.documents[p.path].has_code
        ]
        return found[0] if len(found) == 1 else None

    def embedded(self, embed: Embed, page: Page) -> Embedded | None:
        if not (notebook := self.notebook_of(embed, page)):
            return None
        document = self.documents[notebook.path]
        if not (source := document.display.embeds.get(embed.label)):
            return None
        cell = next(cell for cell in document.cells if cell.number == source.cell)
        content, caption = self.rendered[notebook.path].embeds[embed.label]
        return Embedded(notebook, source, content, caption, cell.visibility)
