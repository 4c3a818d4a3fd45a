"""Puts documents in order and derives their ids, numbers, titles, dates and states."""

import datetime
import math
import posixpath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice, takewhile
from time import time

from mkcourse.course import outline
from mkcourse.course.date_checks import date_findings
from mkcourse.course.dates import SemesterDay, TypedDate
from mkcourse.course.documents import Document, is_markdown
from mkcourse.course.kinds import KINDS, ORDINARY
from mkcourse.course.listing import file_order, is_index
from mkcourse.course.model import GENERATED, Course, Page
from mkcourse.course.numbering import TypedNaming, name_pages
from mkcourse.course.outline import NavEntry, page_entries
from mkcourse.course.project import Project
from mkcourse.course.semester import Semester
from mkcourse.course.settings import Settings
from mkcourse.course.states import States
from mkcourse.findings import Finding


def assemble(
    project: Project,
    settings: Settings,
    words: Mapping[str, str],
    documents: Mapping[str, Document],
    headings: Mapping[str, str],
    files: Collection[str],
    placed: tuple[NavEntry, ...] | None = None,
) -> Course:
    """The course as of now.

    `headings` has each page's first heading, and `files` the site's other files. `placed` is an
    outline that a plugin has made, in place of the one from `nav:` or the folders.
    """
    findings: list[Finding] = []
    typed = _typed_outline(project, documents, files, findings)
    entries = _completed(typed if placed is None else placed, project, words, documents)
    nav_titles = {entry.path: entry.title for entry in page_entries(entries)}
    unlisted = sorted(documents.keys() - nav_titles, key=lambda p: file_order(documents[p].uri))
    ordered = [documents[path] for path in [*nav_titles, *unlisted]]

    indexes = {_folder(d.uri): d for d in ordered if is_index(d.uri)}
    around = {document.path: _indexes_around(document, indexes) for document in ordered}
    for module, path in _section_members(entries, documents):
        if not around[path]:
            around[path] = [module, *around[module.path]]
    term = settings.semester
    now = time()
    states = States(project, term, now)
    publications = {d.path: states.of(d.front, [m.front for m in around[d.path]]) for d in ordered}
    namings = name_pages(
        {
            d.path: TypedNaming(d.front, headings.get(d.path, ""), nav_titles.get(d.path, ""))
            for d in ordered
        },
        {path for path, publication in publications.items() if publication.state == "draft"},
        words,
    )

    weeks = {namings[d.path].number: d.front.date for d in ordered if d.front.kind == "week"}
    before_term = _with_start(term, weeks.get(1))

    pages: dict[str, Page] = {}
    for position, document in enumerate(ordered):
        front, path = document.front, document.path
        named, (state, release) = namings[path], publications[path]
        date = front.date or _default_date(document, named.number)
        counted_in = before_term if front.kind == "week" and named.number == 0 else term
        solutions = states.moment(front.solutions)
        pages[path] = Page(
            path=path,
            uri=document.uri,
            url=project.url_of(document.uri),
            id=front.id or _default_id(document),
            kind=front.kind,
            position=position,
            number=named.number,
            label=named.label,
            title=named.title or outline.title_from_name(_name(document.uri)) or words["home"],
            nav_title=named.nav_title,
            state=state,
            date=counted_in.resolve(date) if date else None,
            release=release,
            deadline=term.resolve(front.deadline) if front.deadline else None,
            solutions=solutions,
            publishes_solutions=(
                not states.is_ahead(solutions) if solutions else settings.publish_solutions
            ),
            module=None,
            front=front,
        )
    for notebook in _awaiting_solutions(Course(pages, entries, (), now, math.inf)):
        pages[notebook.path] = replace(notebook, publishes_solutions=False)
    for path, page in pages.items():
        if page.traits.in_module and around[path]:
            pages[path] = replace(page, module=pages[around[path][0].path])
    findings += states.unknown_statuses(document.front for document in ordered)
    findings += date_findings(project, pages.values(), term)
    moments = (when for page in pages.values() for when in (page.release, page.solutions) if when)
    next_release = min(map(term.timestamp, filter(states.is_ahead, moments)), default=math.inf)
    return Course(pages, entries, tuple(findings), now, next_release)


def _awaiting_solutions(course: Course) -> list[Page]:
    """A page's `notebook` waits for that page's solutions, unless it has a date of its own."""
    waiting = (p for p in course.pages.values() if p.solutions and not p.publishes_solutions)
    return [each for page in waiting for each in course.notebooks_of(page) if not each.solutions]


def _typed_outline(
    project: Project,
    documents: Mapping[str, Document],
    files: Collection[str],
    findings: list[Finding],
) -> tuple[NavEntry, ...]:
    paths = {document.uri: path for path, document in documents.items()}
    if project.nav is not None:
        return outline.from_nav(project, paths, files, findings)
    own = (uri for uri, path in paths.items() if path == project.in_docs(uri))
    return outline.from_folders({uri: paths[uri] for uri in own if not project.is_unlisted(uri)})


def _completed(
    entries: tuple[NavEntry, ...],
    project: Project,
    words: Mapping[str, str],
    documents: Mapping[str, Document],
) -> tuple[NavEntry, ...]:
    """Notebooks and generated pages that the author has not placed go at the end."""
    paths = {document.uri: path for path, document in documents.items()}
    generated = {uri: path for uri, path in paths.items() if path.startswith(GENERATED)}
    notebooks = {uri: path for uri, path in paths.items() if uri == path and project.docs != "."}
    placed = {entry.path for entry in page_entries(entries)}
    left = {uri.split("/", 1)[1]: path for uri, path in notebooks.items() if path not in placed}
    if left:
        named = [documents[e.path].front.notebook for e in page_entries(entries)]
        rank = {n.text: i for i, names in reversed(list(enumerate(named))) for n in names}
        children = sorted(
            outline.from_folders(left),
            key=lambda e: rank.get(posixpath.basename(e.path), len(named)),
        )
        entries += (NavEntry(words["notebooks"], children=tuple(children)),)
    return entries + outline.from_folders({u: p for u, p in generated.items() if p not in placed})


def _section_members(
    entries: tuple[NavEntry, ...], documents: Mapping[str, Document]
) -> Iterator[tuple[Document, str]]:
    """Each module that opens a section of the outline, with the lessons and decks after it."""
    for section in entries:
        yield from _section_members(section.children, documents)
        first = documents.get(section.children[0].path) if section.children else None
        if first and first.front.kind == "module":
            pages = (documents[entry.path] for entry in page_entries(section.children))
            for page in takewhile(lambda page: page.front.kind != "module", islice(pages, 1, None)):
                if KINDS.get(page.front.kind or "", ORDINARY).in_module:
                    yield first, page.path


def _folder(uri: str) -> str:
    return posixpath.dirname(uri)


def _name(uri: str) -> str:
    return posixpath.basename(_folder(uri) if is_index(uri) else posixpath.splitext(uri)[0])


def _default_id(document: Document) -> str:
    """A file's name less its number. Any suffix but Markdown's stays, as in `dpo.ipynb`."""
    if not is_markdown(document.uri):
        return outline.without_number(posixpath.basename(document.uri))
    return outline.without_number(_name(document.uri)) or "index"


def _default_date(document: Document, number: int | None) -> TypedDate | None:
    is_week = document.front.kind == "week"
    return TypedDate(SemesterDay(number)) if is_week and number is not None else None


def _with_start(term: Semester, first_week: TypedDate | None) -> Semester:
    """With no `term_start`, week 0 is counted back from the date that is typed in week 1."""
    day = first_week and first_week.day
    return replace(term, start=day) if not term.start and isinstance(day, datetime.date) else term


def _folders_above(uri: str) -> Iterator[str]:
    while uri:
        uri = _folder(uri)
        yield uri


def _indexes_around(document: Document, indexes: Mapping[str, Document]) -> list[Document]:
    """The index pages that this page waits for, nearest first.

    A module holds all pages in its folder, and any other index page those that have no kind. A
    module that is the home page holds only modules and their members.
    """
    kind = document.front.kind or ""
    is_content = kind == "module" or KINDS.get(kind, ORDINARY).in_module
    folders = (folder for folder in _folders_above(document.uri) if folder or is_content)
    around = (indexes[f] for f in folders if f in indexes and indexes[f] is not document)
    return [index for index in around if index.front.kind == "module" or not kind]
