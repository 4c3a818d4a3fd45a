"""Pages that a course gets without writing them: threads, the review page and the map."""

from collections.abc import Iterator, Mapping

from mkcourse.course.documents import Document
from mkcourse.course.front_matter import FrontMatter
from mkcourse.course.model import GENERATED, Course, thread_path
from mkcourse.course.outline import title_from_name
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.findings import Location
from mkcourse.markup.nodes import Directive, Question
from mkcourse.markup.rendered_page import RenderedPage
from mkcourse.notebooks.model import Notebook

FALLBACK_IDS = {"review": "review-questions", "map": "prerequisite-map"}  # if a page has the id


def generated_pages(
    course: Course, rendered: Mapping[str, RenderedPage], words: Mapping[str, str]
) -> dict[str, Document]:
    """The generated documents, by path."""
    documents: dict[str, Document] = {}
    for document in (*_thread_pages(course), *_learner_pages(course, rendered, words)):
        documents.setdefault(document.path, document)
    return documents


def _thread_pages(course: Course) -> Iterator[Document]:
    """A page for each thread that the author has not written one for."""
    for page in course.pages.values():
        for name in page.front.threads if page.state == "published" else ():
            if not course.thread(name.text):
                path = thread_path(name.text)
                # A lesson may have this id, and references to it must stay unambiguous.
                page_id = path if course.candidates(name.text) else name.text
                title = title_from_name(name.text)
                yield _document(path, FrontMatter("thread", title, page_id))


def _learner_pages(
    course: Course, rendered: Mapping[str, RenderedPage], words: Mapping[str, str]
) -> Iterator[Document]:
    """The review page and the map, if the course needs them and no page has their directive."""
    published = (rendered[p.path] for p in course.pages.values() if p.state == "published")
    directives = (node for page in published for node, _ in page.by_type.get(Directive, ()))
    placed = {node.name for node in directives if isinstance(node, Directive)}
    is_needed = {
        "review": any(Question in page.by_type for page in rendered.values()),
        "map": any(page.front.prerequisites for page in course.pages.values()),
    }
    for view, other in FALLBACK_IDS.items():
        if is_needed[view] and view not in placed:
            name = other if course.candidates(view) else view
            at = Location(f"{GENERATED}{name}.md")
            summary = SourceSpan(words[f"{view}_summary"], at, "inline")
            yield _document(name, FrontMatter(title=words[view], summary=summary), view)


def _document(name: str, front: FrontMatter, view: str = "") -> Document:
    path = f"{GENERATED}{name}.md"
    body = SourceSpan(view, Location(path, 1), "view" if view else "markdown")
    source = PageSource(path, front.kind, (body,), front.spans())
    return Document(f"{name}.md", front, Notebook(path, ()), source)
