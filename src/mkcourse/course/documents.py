"""One source file, read: its front matter, and its text ready to render."""

from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property

from mkcourse.cache import digest
from mkcourse.course.front_matter import FrontMatter, read_front_matter, split_front_matter
from mkcourse.course.includes import PAGE_MEGABYTES, Expansion, expand_includes
from mkcourse.course.project import Project
from mkcourse.course.prose_regions import with_solution_blocks
from mkcourse.course.settings import Settings
from mkcourse.course.source import PageSource, SourceSpan
from mkcourse.files import read_text
from mkcourse.findings import Finding, InputError

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")


@dataclass(frozen=True)
class Document:
    uri: str  # its place in the site, as if it were in the docs folder
    front: FrontMatter
    page_source: PageSource
    includes: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()

    @property
    def path(self) -> str:
        return self.page_source.path

    @property
    def is_read(self) -> bool:
        """False of the stand-in for a file that could not be."""
        return bool(self.page_source.body)

    @cached_property
    def fingerprint(self) -> str:
        return digest(repr(self.page_source))


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def unreadable_document(path: str, uri: str, kind: str | None, finding: Finding) -> Document:
    """Keeps the page's place, so that one fault is not reported again at each link to it."""
    return Document(uri, FrontMatter(kind), PageSource(path, kind, ()), findings=(finding,))


def read_document(project: Project, settings: Settings, path: str, uri: str) -> Document:
    try:
        text = read_text(project.root, path, PAGE_MEGABYTES)
    except InputError as error:
        return unreadable_document(path, uri, None, error.finding)
    return parse_document(project, settings, path, uri, text)


def parse_document(
    project: Project, settings: Settings, path: str, uri: str, text: str
) -> Document:
    kind = next((kind for glob, kind in settings.kinds.items() if fnmatch(uri, glob)), None)
    try:
        head, body = split_front_matter(text, path)
    except InputError as error:
        return unreadable_document(path, uri, kind, error.finding)
    front = read_front_matter(head, kind)
    if project.is_draft(uri):
        front = replace(front, status="draft")
    expansion = prepare_markdown(body, project, is_page=True)
    options = head if front.kind == "deck" else None
    page_source = PageSource(path, front.kind, (expansion.span,), front.spans(), options)
    return Document(uri, front, page_source, expansion.files, front.findings + expansion.findings)


def prepare_markdown(span: SourceSpan, project: Project, *, is_page: bool = False) -> Expansion:
    """The passage as the renderer takes it, with its includes and its solution regions."""
    expansion = expand_includes(span, project, is_page=is_page)
    span, findings = with_solution_blocks(expansion.span)
    return Expansion(span, expansion.files, (*expansion.findings, *findings))
